// RUN: gpuopt %s -convert-math-to-llvm -convert-arith-to-llvm=index-bitwidth=32 \
// RUN:   -convert-index-to-llvm=index-bitwidth=32 -convert-ub-to-llvm | FileCheck %s

// CHECK-LABEL: @flags_are_kept
// CHECK: llvm.add %arg0, %arg0 overflow<nsw> : i32
// CHECK: llvm.fmul %arg1, %arg1 {fastmathFlags = #llvm.fastmath<nnan>} : f32
// CHECK: llvm.intr.experimental.constrained.fptrunc %arg1 towardzero ignore : f32 to f16
func.func @flags_are_kept(%i: i32, %f: f32) {
  %0 = arith.addi %i, %i overflow<nsw> : i32
  %1 = arith.mulf %f, %f fastmath<nnan> : f32
  %2 = arith.truncf %f toward_zero : f32 to f16
  return
}

// CHECK-LABEL: @index_has_the_chosen_width
// CHECK: llvm.trunc %arg0 : i64 to i32
// CHECK: llvm.mlir.constant(32 : i32) : i32
func.func @index_has_the_chosen_width(%i: i64) {
  %0 = arith.index_cast %i : i64 to index
  %1 = index.sizeof
  return
}

// CHECK-LABEL: @matrix_goes_row_by_row
// CHECK: %[[ROW:.*]] = llvm.extractvalue %{{.*}}[1]
// CHECK: %[[ROOT:.*]] = llvm.intr.sqrt(%[[ROW]])
// CHECK: %[[INVERSE:.*]] = llvm.fdiv %{{.*}}, %[[ROOT]]
// CHECK: llvm.insertvalue %[[INVERSE]], %{{.*}}[1]
func.func @matrix_goes_row_by_row(%v: vector<2x4xf32>) {
  %0 = math.rsqrt %v : vector<2x4xf32>
  return
}

// CHECK-LABEL: @floor_division_corrects_the_quotient
// CHECK: %[[Q:.*]] = llvm.sdiv %arg0, %arg1
// CHECK: %[[MINUS_ONE:.*]] = llvm.mlir.constant(-1 : i32)
// CHECK: %[[LESS:.*]] = llvm.add %[[Q]], %[[MINUS_ONE]]
// CHECK: llvm.select %{{.*}}, %[[LESS]], %[[Q]]
func.func @floor_division_corrects_the_quotient(%x: i32, %y: i32) {
  %0 = arith.floordivsi %x, %y : i32
  return
}

// CHECK-LABEL: @undefined
// CHECK: llvm.mlir.poison : f32
// CHECK: llvm.unreachable
func.func @undefined() {
  %0 = ub.poison : f32
  ub.unreachable
}
