// RUN: gpuopt %s | FileCheck %s
// RUN: gpuopt %s --mlir-print-op-generic | gpuopt | FileCheck %s

// CHECK-LABEL: @loops
func.func @loops(%n: index, %k: i32, %x: f32, %go: i1) {
  // CHECK: scf.for unsigned %{{.*}} iter_args(%[[SUM:.*]] = %arg2) -> (f32) : i32 {
  // CHECK-NEXT: scf.yield %[[SUM]] : f32
  %0 = scf.for unsigned %i = %k to %k step %k iter_args(%sum = %x) -> f32 : i32 {
    scf.yield %sum : f32
  }
  // CHECK: scf.while (%[[V:.*]] = %arg2) : (f32) -> () {
  // CHECK-NEXT: scf.condition(%arg3)
  scf.while (%v = %x) : (f32) -> () {
    scf.condition(%go)
  } do {
    scf.yield %x : f32
  }
  // CHECK: scf.parallel (%{{.*}}) = (%arg0) to (%arg0) step (%arg0) {
  // CHECK-NEXT: scf.reduce
  scf.parallel (%i) = (%n) to (%n) step (%n) {}
  // CHECK: scf.forall (%{{.*}}, %{{.*}}) in (%arg0, 4) {
  scf.forall (%i, %j) = (0, 0) to (%n, 4) step (1, 1) {}
  return
}

// CHECK-LABEL: @branches
func.func @branches(%n: index, %go: i1) {
  // CHECK: scf.if %arg1 {
  // CHECK-NEXT: } else {
  scf.if %go { scf.yield } else {}
  // CHECK: scf.index_switch %arg0
  // CHECK-NEXT: case -2 {
  scf.index_switch %n case -2 { scf.yield } default {}
  // CHECK: scf.execute_region -> index no_inline {
  %0 = scf.execute_region -> index no_inline { scf.yield %n : index }
  return
}
