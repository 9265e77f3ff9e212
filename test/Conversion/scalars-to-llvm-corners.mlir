// RUN: gpuopt %s -convert-arith-to-llvm -convert-math-to-llvm 2>/dev/null | FileCheck %s
// RUN: gpuopt %s -convert-arith-to-llvm -convert-math-to-llvm 2>&1 >/dev/null | FileCheck %s --check-prefix=HINT
// DIFFERS: mlir-opt makes invalid IR of all but the last, and a wrong constant there.

// CHECK-LABEL: @left_with_a_hint
// CHECK: arith.sitofp
// CHECK: math.fpowi
// HINT: warning: 'arith.sitofp' was not lowered: LLVM has no arithmetic on 'f8E5M2'
// HINT: warning: 'math.fpowi' was not lowered: LLVM's powi takes one exponent
func.func @left_with_a_hint(%i: i32, %f: vector<2xf32>, %n: vector<2xi32>) {
  %0 = arith.sitofp %i : i32 to f8E5M2
  %1 = math.fpowi %f, %n : vector<2xf32>, vector<2xi32>
  return
}

// CHECK-LABEL: @carry_of_indices
// CHECK: "llvm.intr.uadd.with.overflow"{{.*}} -> !llvm.struct<(i64, i1)>
func.func @carry_of_indices(%x: index) {
  %0:2 = arith.addui_extended %x, %x : index, i1
  return
}

// CHECK-LABEL: @wide_floor_division
// CHECK: llvm.mlir.constant(-1 : i128)
func.func @wide_floor_division(%x: i128, %y: i128) {
  %0 = arith.floordivsi %x, %y : i128
  return
}
