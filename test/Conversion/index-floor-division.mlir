// RUN: gpuopt %s -convert-index-to-llvm | FileCheck %s
// RUN: gpuopt-run %s | FileCheck %s --check-prefix=OUT --match-full-lines
// RUN: %if mlir-runner %{ gpuopt %s -convert-index-to-llvm -convert-gpu-to-llvm | %runner | FileCheck %s --check-prefix=OUT --match-full-lines %}
// DIFFERS: mlir-opt's code overflows for the first pair.

// CHECK-LABEL: @round_down
// CHECK: %[[STEP:.*]] = llvm.mlir.constant(-1 : i64)
// CHECK: %[[QUOTIENT:.*]] = llvm.sdiv
// CHECK-NOT: llvm.sdiv
// CHECK: %[[LOWER:.*]] = llvm.add %[[QUOTIENT]], %[[STEP]]
// CHECK: llvm.select %{{.*}}, %[[LOWER]], %[[QUOTIENT]]
func.func @round_down(%n: index, %m: index) {
  %0 = index.floordivs %n, %m
  %1 = index.casts %0 : index to i64
  vector.print %1 : i64
  return
}

// OUT: 9223372036854775807
// OUT-NEXT: -4611686018427387904
// OUT-NEXT: -4
// OUT-NEXT: -4
// OUT-NEXT: 3
// OUT-NEXT: -3
// OUT-NEXT: 0
memref.global "private" @pairs : memref<7x2xindex>
  = dense<[[-9223372036854775807, -1], [-9223372036854775807, 2], [-7, 2], [7, -2], [-7, -2], [-6, 2], [0, -2]]>
func.func @main() {
  %pairs = memref.get_global @pairs : memref<7x2xindex>
  affine.for %i = 0 to 7 {
    %n = affine.load %pairs[%i, 0] : memref<7x2xindex>
    %m = affine.load %pairs[%i, 1] : memref<7x2xindex>
    func.call @round_down(%n, %m) : (index, index) -> ()
  }
  return
}
