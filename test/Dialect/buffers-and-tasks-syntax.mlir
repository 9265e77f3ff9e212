// RUN: gpuopt %s --verify-roundtrip | FileCheck %s

// CHECK-LABEL: @task_with_inputs(
// CHECK-SAME: %[[TOKEN:[^:]*]]: !async.token, %[[VALUE:[^:]*]]:
// CHECK-NEXT: async.execute [%[[TOKEN]]] (%[[VALUE]] as %[[INNER:.*]]: !async.value<f32>) -> !async.value<f32> {
// CHECK-NEXT: async.yield %[[INNER]] : f32
func.func @task_with_inputs(%token: !async.token, %value: !async.value<f32>) {
  %done, %same = async.execute [%token] (%value as %inner: !async.value<f32>) -> !async.value<f32> {
    async.yield %inner : f32
  }
  return
}

// CHECK-LABEL: @atomic_update(
// CHECK-SAME: %[[M:[^:]*]]: memref<4xf32>, %[[I:[^:]*]]:
// CHECK-NEXT: memref.generic_atomic_rmw %[[M]][%[[I]]] : memref<4xf32> {
// CHECK-NEXT: ^bb0(%[[OLD:.*]]: f32):
// CHECK-NEXT: memref.atomic_yield %[[OLD]] : f32
// CHECK-NEXT: } {note}
func.func @atomic_update(%m: memref<4xf32>, %i: index) {
  %0 = memref.generic_atomic_rmw %m[%i] : memref<4xf32> {
  ^bb0(%old: f32):
    memref.atomic_yield %old : f32
  } {note}
  return
}

// CHECK-LABEL: @prefetches(
// CHECK-SAME: %[[M:[^:]*]]: memref<4xf32>, %[[I:[^:]*]]:
// CHECK-NEXT: memref.prefetch %[[M]][%[[I]]], write, locality<0>, instr : memref<4xf32>
// CHECK-NEXT: affine.prefetch %[[M]][%[[I]] + 1], read, locality<3>, data {note} : memref<4xf32>
func.func @prefetches(%m: memref<4xf32>, %i: index) {
  memref.prefetch %m[%i], write, locality<0>, instr : memref<4xf32>
  affine.prefetch %m[%i + 1], read, locality<3>, data {note} : memref<4xf32>
  return
}
