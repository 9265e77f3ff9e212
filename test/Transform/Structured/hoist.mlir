// RUN: gpuopt %s -split-input-file -transform-interpreter -test-transform-dialect-erase-schedule | FileCheck %s

// The loop carries what it reads and writes back.
// INDICES: 3
// CHECK-LABEL: func.func @loop_carries_it(
// CHECK: %[[OLD:.*]] = vector.transfer_read %arg1
// CHECK: %[[NEW:.*]] = scf.for {{.*}} = %[[OLD]])
// CHECK: vector.transfer_write %[[NEW]]
func.func @loop_carries_it(%a: memref<8xf32>, %c: memref<8xf32>, %n: index) {
  %zero = arith.constant 0.0 : f32
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    %x = vector.transfer_read %a[%i], %zero {in_bounds = [true]} : memref<8xf32>, vector<4xf32>
    %y = vector.transfer_read %c[%c0], %zero {in_bounds = [true]} : memref<8xf32>, vector<4xf32>
    %s = arith.addf %x, %y : vector<4xf32>
    vector.transfer_write %s, %c[%c0] {in_bounds = [true]} : vector<4xf32>, memref<8xf32>
  }
  return
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    %new = transform.structured.hoist_redundant_vector_transfers %f : (!op) -> !op
    transform.yield
  }
}

// -----

// Parts that lie apart are carried through two loops.
// INDICES: 2
// CHECK-LABEL: func.func @parts_lie_apart(
// CHECK-COUNT-2: vector.transfer_read
// CHECK-COUNT-2: scf.for
// CHECK-COUNT-2: vector.transfer_write
func.func @parts_lie_apart(%c: memref<8xf32>, %n: index) {
  %zero = arith.constant 0.0 : f32
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    scf.for %j = %c0 to %n step %c1 {
      %c6 = arith.constant 6 : index
      %x = vector.transfer_read %c[%c0], %zero : memref<8xf32>, vector<4xf32>
      %y = vector.transfer_read %c[%c6], %zero : memref<8xf32>, vector<4xf32>
      %s = arith.addf %x, %x : vector<4xf32>
      %t = arith.addf %y, %y : vector<4xf32>
      vector.transfer_write %s, %c[%c0] : vector<4xf32>, memref<8xf32>
      vector.transfer_write %t, %c[%c6] : vector<4xf32>, memref<8xf32>
    }
  }
  return
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    %new = transform.structured.hoist_redundant_vector_transfers %f : (!op) -> !op
    transform.yield
  }
}

// -----

// Parts that overlap stay.
// INDICES: 3
// CHECK-LABEL: func.func @parts_overlap_stay(
// CHECK: scf.for
// CHECK-COUNT-2: vector.transfer_read
func.func @parts_overlap_stay(%c: memref<8xf32>, %n: index) {
  %zero = arith.constant 0.0 : f32
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    %x = vector.transfer_read %c[%c0], %zero {in_bounds = [true]} : memref<8xf32>, vector<4xf32>
    %y = vector.transfer_read %c[%c1], %zero {in_bounds = [true]} : memref<8xf32>, vector<4xf32>
    %s = arith.addf %x, %y : vector<4xf32>
    vector.transfer_write %s, %c[%c0] {in_bounds = [true]} : vector<4xf32>, memref<8xf32>
  }
  return
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    %new = transform.structured.hoist_redundant_vector_transfers %f : (!op) -> !op
    transform.yield
  }
}

// -----

// A read of what the loop does not write moves alone.
// INDICES: 3
// CHECK-LABEL: func.func @read_loop_not(
// CHECK: vector.transfer_read
// CHECK: scf.for
func.func @read_loop_not(%a: memref<8xf32>, %c: memref<8xf32>, %n: index) {
  %zero = arith.constant 0.0 : f32
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    %x = vector.transfer_read %a[%c0], %zero {in_bounds = [true]} : memref<8xf32>, vector<4xf32>
    vector.transfer_write %x, %c[%i] {in_bounds = [true]} : vector<4xf32>, memref<8xf32>
  }
  return
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    %new = transform.structured.hoist_redundant_vector_transfers %f : (!op) -> !op
    transform.yield
  }
}

// -----

// On request, not out of a loop that may not run.
// CHECK-LABEL: func.func @on_request_not(
// CHECK: scf.for
// CHECK: vector.transfer_read
func.func @on_request_not(%a: memref<8xf32>, %c: memref<8xf32>, %n: index) {
  %zero = arith.constant 0.0 : f32
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    %x = vector.transfer_read %a[%c0], %zero {in_bounds = [true]} : memref<8xf32>, vector<4xf32>
    vector.transfer_write %x, %c[%i] {in_bounds = [true]} : vector<4xf32>, memref<8xf32>
  }
  return
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    %new = transform.structured.hoist_redundant_vector_transfers %f {verify_non_zero_trip} : (!op) -> !op
    transform.yield
  }
}

// -----

// A masked accumulator of a contraction is carried.
// INDICES: 2
// CHECK-LABEL: func.func @masked_accumulator_contraction(
// CHECK: vector.transfer_read
// CHECK: scf.for
// CHECK: vector.contract
// CHECK: scf.yield
func.func @masked_accumulator_contraction(%a: vector<4x2xf32>, %b: vector<2xf32>, %c: memref<8xf32>, %m: vector<4xi1>, %n: index) {
  %zero = arith.constant 0.0 : f32
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    %x = vector.transfer_read %c[%c0], %zero, %m : memref<8xf32>, vector<4xf32>
    %s = vector.contract {indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>],
        iterator_types = ["parallel", "reduction"]} %a, %b, %x : vector<4x2xf32>, vector<2xf32> into vector<4xf32>
    vector.transfer_write %s, %c[%c0], %m : vector<4xf32>, memref<8xf32>
  }
  return
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    %new = transform.structured.hoist_redundant_vector_transfers %f : (!op) -> !op
    transform.yield
  }
}

// -----

// On request, out of a loop that is sure to run.
// CHECK-LABEL: func.func @on_request_out(
// CHECK: vector.transfer_read
// CHECK: scf.for
func.func @on_request_out(%a: memref<8xf32>, %c: memref<8xf32>) {
  %c3 = arith.constant 3 : index
  %zero = arith.constant 0.0 : f32
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %c3 step %c1 {
    %x = vector.transfer_read %a[%c0], %zero {in_bounds = [true]} : memref<8xf32>, vector<4xf32>
    vector.transfer_write %x, %c[%i] {in_bounds = [true]} : vector<4xf32>, memref<8xf32>
  }
  return
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    %new = transform.structured.hoist_redundant_vector_transfers %f {verify_non_zero_trip} : (!op) -> !op
    transform.yield
  }
}
