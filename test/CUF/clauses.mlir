// RUN: gpuopt %s | FileCheck %s

// The optional parts of ops, which Flang emits only for rare constructs or flags.

!box = !fir.box<!fir.array<?x?xf32>>

// CHECK-LABEL: @control(
func.func @control(%n: index, %sum: !fir.ref<f32>, %flag: i1) {
  // CHECK: fir.do_loop {{.*}} unordered reduce(#fir.reduce_attr<add> -> %arg1 : !fir.ref<f32>) {
  fir.do_loop %i = %n to %n step %n unordered reduce(#fir.reduce_attr<add> -> %sum : !fir.ref<f32>) {
  }
  // CHECK: fir.do_loop {{.*}} step %arg0 -> index {
  %last = fir.do_loop %i = %n to %n step %n -> index {
    fir.result %i : index
  }
  // CHECK: fir.if %arg2 weights([3, 1]) {
  fir.if %flag weights([3, 1]) {
  }
  return
}

// CHECK-LABEL: @packing(
func.func @packing(%array: !box) {
  // CHECK: fir.pack_array %arg0 stack innermost no_copy constraints {max_size = 64 : ui64, min_stride = 8 : ui64}
  %0 = fir.pack_array %array stack innermost no_copy constraints {min_stride = 8 : ui64, max_size = 64 : ui64} : (!box) -> !box
  return
}

// CHECK-LABEL: @defined_assignment(
func.func @defined_assignment(%to: !fir.ref<f32>, %from: i32) {
  // CHECK: } user_defined_assign (%{{.*}}: i32) to (%{{.*}}: !fir.ref<f32>) {
  hlfir.region_assign {
    hlfir.yield %from : i32
  } to {
    hlfir.yield %to : !fir.ref<f32>
  } user_defined_assign (%rhs: i32) to (%lhs: !fir.ref<f32>) {
    %real = fir.convert %rhs : (i32) -> f32
    fir.store %real to %lhs : !fir.ref<f32>
  }
  return
}
