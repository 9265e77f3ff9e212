// RUN: gpuopt %s | FileCheck %s
// RUN: gpuopt %s --mlir-print-op-generic | gpuopt | FileCheck %s

// CHECK-LABEL: @results_are_named_for_what_they_hold
func.func @results_are_named_for_what_they_hold(%i: i32, %f: f32) {
  // CHECK: %c-3_i8 = arith.constant -3 : i8
  %0 = arith.constant 253 : i8
  // CHECK: %c4 = arith.constant 4 : index
  %1 = arith.constant 4 : index
  // CHECK: %true = arith.constant true
  %2 = arith.constant 1 : i1
  // CHECK: %idx7 = index.constant 7
  %3 = index.constant 7
  // CHECK: %sum, %overflow = arith.addui_extended
  %4:2 = arith.addui_extended %i, %i : i32, i1
  // CHECK: %sin, %cos = math.sincos
  %5:2 = math.sincos %f : f32
  %6 = vector.vscale
  // CHECK: %c4_vscale = arith.muli
  %7 = arith.muli %6, %1 : index
  return
}

// CHECK-LABEL: @flags_are_printed_in_one_order
func.func @flags_are_printed_in_one_order(%i: i32, %f: f32) {
  // CHECK: arith.addi %{{.*}} overflow<nsw, nuw> : i32
  %0 = arith.addi %i, %i overflow<nuw, nsw> : i32
  // CHECK: arith.mulf %{{.*}} fastmath<nnan,afn> : f32
  %1 = arith.mulf %f, %f fastmath<afn, nnan> : f32
  // CHECK: arith.truncf %{{.*}} upward : f32 to f16
  %2 = arith.truncf %f upward : f32 to f16
  // CHECK: arith.shrui %{{.*}} exact : i32
  %3 = arith.shrui %i, %i exact : i32
  return
}

// CHECK-LABEL: @case_values_are_printed_unsigned
func.func @case_values_are_printed_unsigned(%i: i8) {
  // CHECK: default: ^bb2,
  // CHECK-NEXT: 255: ^bb1(%{{.*}} : i8)
  cf.switch %i : i8, [default: ^end, -1: ^case(%i : i8)]
^case(%x: i8):
  ub.unreachable
^end:
  return
}
