// RUN: gpuopt %s -convert-vector-to-llvm | FileCheck %s
// RUN: gpuopt %s -convert-vector-to-llvm='use-vector-alignment reassociate-fp-reductions vector-transpose-lowering=shuffle1d vector-contract-lowering=outerproduct' \
// RUN:   | FileCheck %s --check-prefix=OPTIONS

// CHECK: llvm.mlir.global private constant @[[TEXT:.*]](dense<[111, 107, 0]>

// CHECK-LABEL: @load_and_sum
// CHECK: %[[ROW:.*]] = llvm.load %{{.*}} {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32>
// CHECK: "llvm.intr.vector.reduce.fadd"(%arg2, %[[ROW]]) <{fastmathFlags = #llvm.fastmath<none>}>
// OPTIONS: llvm.load %{{.*}} {alignment = 16 : i64}
// OPTIONS: fastmath<reassoc>
func.func @load_and_sum(%m: memref<?xf32>, %i: index, %acc: f32) -> f32 {
  %0 = vector.load %m[%i] : memref<?xf32>, vector<4xf32>
  %1 = vector.reduction <add>, %0, %acc : vector<4xf32> into f32
  return %1 : f32
}

// CHECK-LABEL: @transpose
// CHECK-COUNT-6: llvm.insertelement
// OPTIONS-LABEL: @transpose
// OPTIONS: llvm.shufflevector %{{.*}} [0, 3, 1, 4, 2, 5]
func.func @transpose(%v: vector<2x3xi8>) -> vector<3x2xi8> {
  %0 = vector.transpose %v, [1, 0] : vector<2x3xi8> to vector<3x2xi8>
  return %0 : vector<3x2xi8>
}

// CHECK-LABEL: @matrix_times_vector
// CHECK-COUNT-2: llvm.intr.vector.reduce.fadd
// CHECK: arith.addf %{{.*}}, %arg2
// OPTIONS-LABEL: @matrix_times_vector
// OPTIONS-COUNT-3: llvm.intr.fmuladd
func.func @matrix_times_vector(%a: vector<2x3xf32>, %x: vector<3xf32>, %y: vector<2xf32>) -> vector<2xf32> {
  %0 = vector.contract {indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>],
                        iterator_types = ["parallel", "reduction"]} %a, %x, %y : vector<2x3xf32>, vector<3xf32> into vector<2xf32>
  return %0 : vector<2xf32>
}

// CHECK-LABEL: @print
// CHECK: %[[WIDE:.*]] = arith.extsi %arg0 : i8 to i64
// CHECK-NEXT: llvm.call @printI64(%[[WIDE]])
// CHECK-NEXT: llvm.call @printNewline()
// CHECK-NEXT: llvm.mlir.addressof @[[TEXT]]
// CHECK: llvm.call @printString
func.func @print(%n: i8) {
  vector.print %n : i8
  vector.print str "ok"
  return
}
