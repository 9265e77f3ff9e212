// RUN: gpuopt %s -split-input-file -transform-interpreter -test-transform-dialect-erase-schedule | FileCheck %s
// DIFFERS: mlir-opt changes what each of these computes, or makes invalid IR.

// A loop carries the padded accumulator.
// CHECK-LABEL: func.func @loop_carries_padded(
// CHECK: scf.for
// CHECK: tensor.pad
// CHECK: scf.for {{.*}} tensor<4x10xf32>)
// CHECK: tensor.extract_slice %{{.*}}#2[0, 0]
func.func @loop_carries_padded(%a: tensor<6x8xf32>, %b: tensor<8x10xf32>, %c: tensor<6x10xf32>) -> tensor<6x10xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<6x8xf32>, tensor<8x10xf32>) outs(%c : tensor<6x10xf32>) -> tensor<6x10xf32>
  return %r : tensor<6x10xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %tile, %loops:2 = transform.structured.tile_using_for %op tile_sizes [4, 0, 3] : (!op) -> (!op, !op, !op)
    %padded:3 = transform.structured.pad %tile {padding_values = [0.0 : f32, 0.0 : f32, 0.0 : f32],
        padding_dimensions = [0, 1, 2], copy_back_op = "none"} : (!op) -> (!op, !op, !op)
    %pad = transform.get_producer_of_operand %padded#0[2] : (!op) -> !op
    transform.apply_licm to %loops#1 : !op
    %new = transform.structured.hoist_pad %pad by 1 loops : (!op) -> !op
    transform.yield
  }
}

// -----

// Packed loops keep what linalg.index means.
// CHECK: d0 * 3 + d1
// CHECK-LABEL: func.func @packed_loops_keep(
func.func @packed_loops_keep(%c: tensor<6xindex>) -> tensor<6xindex> {
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>],
      iterator_types = ["parallel"]} outs(%c : tensor<6xindex>) {
  ^bb0(%o: index):
    %n = linalg.index 0 : index
    linalg.yield %n : index
  } -> tensor<6xindex>
  return %r : tensor<6xindex>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %new = transform.structured.pack %op packed_sizes = [3] : (!op) -> !op
    transform.yield
  }
}

// -----

// A lane that is off does not divide by zero.
// CHECK-LABEL: func.func @lane_off_not(
// CHECK: %[[SAFE:.*]] = arith.select
// CHECK: arith.divsi %{{.*}}, %[[SAFE]]
func.func @lane_off_not(%a: tensor<?xi32>, %c: tensor<?xi32>) -> tensor<?xi32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>],
      iterator_types = ["parallel"]} ins(%a : tensor<?xi32>) outs(%c : tensor<?xi32>) {
  ^bb0(%x: i32, %o: i32):
    %one = arith.constant 1 : i32
    %odd = arith.ori %x, %one : i32
    %q = arith.divsi %o, %odd : i32
    linalg.yield %q : i32
  } -> tensor<?xi32>
  return %r : tensor<?xi32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    transform.structured.vectorize %op vector_sizes [8] : !op
    transform.yield
  }
}

// -----

// An insertion with larger vectors writes only its slice.
// CHECK-LABEL: func.func @insertion_with_larger(
// CHECK: vector.mask {{.*}} vector.transfer_write
func.func @insertion_with_larger(%a: tensor<?xf32>, %c: tensor<12xf32>, %n: index) -> tensor<12xf32> {
  %c0 = arith.constant 0 : index
  %d = tensor.dim %a, %c0 : tensor<?xf32>
  %r = tensor.insert_slice %a into %c[%n] [%d] [1] : tensor<?xf32> into tensor<12xf32>
  return %r : tensor<12xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match ops{["tensor.insert_slice"]} in %root : (!op) -> !op
    transform.structured.vectorize %op vector_sizes [8] : !op
    transform.yield
  }
}

// -----

// Padding that reaches other lanes is read anew.
// INDICES: 3
// CHECK-LABEL: func.func @padding_reaches_other(
// CHECK: scf.for
// CHECK: vector.transfer_read
func.func @padding_reaches_other(%c: memref<3xf32>, %n: index) {
  %zero = arith.constant 0.0 : f32
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    %x = vector.transfer_read %c[%c0], %zero : memref<3xf32>, vector<4xf32>
    %sum = vector.reduction <add>, %x : vector<4xf32> into f32
    %s = vector.broadcast %sum : f32 to vector<4xf32>
    vector.transfer_write %s, %c[%c0] : vector<4xf32>, memref<3xf32>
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

// Nothing moves past a barrier.
// NOT SIMULATED
// CHECK-LABEL: func.func @nothing_moves_past(
// CHECK: scf.for
// CHECK: vector.transfer_read
func.func @nothing_moves_past(%c: memref<8xf32>, %n: index) {
  %zero = arith.constant 0.0 : f32
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    %x = vector.transfer_read %c[%c0], %zero {in_bounds = [true]} : memref<8xf32>, vector<4xf32>
    %s = arith.addf %x, %x : vector<4xf32>
    vector.transfer_write %s, %c[%c0] {in_bounds = [true]} : vector<4xf32>, memref<8xf32>
    gpu.barrier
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

// The loop carries the row that it broadcasts.
// INDICES: 3
// CHECK-LABEL: func.func @loop_carries_row(
// CHECK: vector.extract
// CHECK: iter_args(%[[ROW:.*]] =
// CHECK: arith.addf %[[ROW]], %[[ROW]]
// CHECK: vector.broadcast
// CHECK: arith.select
func.func @loop_carries_row(%v: vector<3x4xf32>, %n: index) -> vector<3x4xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%all = %v) -> vector<3x4xf32> {
    %x = vector.extract %all[1] : vector<4xf32> from vector<3x4xf32>
    %s = arith.addf %x, %x : vector<4xf32>
    %b = vector.broadcast %s : vector<4xf32> to vector<3x4xf32>
    scf.yield %b : vector<3x4xf32>
  }
  return %r : vector<3x4xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    %new = transform.structured.hoist_redundant_vector_broadcasts %f : (!op) -> !op
    transform.yield
  }
}

// -----

// The loop carries the row that it broadcasts, and may not run.
// INDICES: 0
// CHECK-LABEL: func.func @loop_carries_row_it(
// CHECK: vector.extract
// CHECK: iter_args(%[[ROW:.*]] =
// CHECK: arith.addf %[[ROW]], %[[ROW]]
// CHECK: vector.broadcast
// CHECK: arith.select
func.func @loop_carries_row_it(%v: vector<3x4xf32>, %n: index) -> vector<3x4xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%all = %v) -> vector<3x4xf32> {
    %x = vector.extract %all[1] : vector<4xf32> from vector<3x4xf32>
    %s = arith.addf %x, %x : vector<4xf32>
    %b = vector.broadcast %s : vector<4xf32> to vector<3x4xf32>
    scf.yield %b : vector<3x4xf32>
  }
  return %r : vector<3x4xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    %new = transform.structured.hoist_redundant_vector_broadcasts %f : (!op) -> !op
    transform.yield
  }
}

// -----

// A read that starts past the end copies nothing.
// INDICES: 6 6
// CHECK-LABEL: func.func @read_starts_past(
// CHECK: linalg.fill
// CHECK: affine.max
// CHECK: memref.copy
func.func @read_starts_past(%a: memref<?x8xf32>, %i: index, %j: index) -> vector<2x4xf32> {
  %zero = arith.constant 0.0 : f32
  %r = vector.transfer_read %a[%i, %j], %zero : memref<?x8xf32>, vector<2x4xf32>
  return %r : vector<2x4xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.vector.split_transfer_full_partial split_transfer_strategy = "linalg-copy"
    } : !op
    transform.yield
  }
}

// -----

// A write is copied to its own place.
// INDICES: 4 6
// CHECK-LABEL: func.func @write_copied_own(
// CHECK: %[[PLACE:.*]] = memref.subview %arg0[%arg1, %arg2]
// CHECK: memref.copy %{{.*}}, %[[PLACE]]
func.func @write_copied_own(%a: memref<?x8xf32>, %i: index, %j: index, %v: vector<2x4xf32>) {
  vector.transfer_write %v, %a[%i, %j] : vector<2x4xf32>, memref<?x8xf32>
  return
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.vector.split_transfer_full_partial split_transfer_strategy = "linalg-copy"
    } : !op
    transform.yield
  }
}

// -----

// Unpacked bits keep their sign.
// CHECK-LABEL: func.func @unpacked_bits_keep(
// CHECK: arith.shrsi
// CHECK: arith.extsi
func.func @unpacked_bits_keep(%a: vector<5xi8>) -> vector<8xi16> {
  %t = vector.bitcast %a : vector<5xi8> to vector<8xi5>
  %r = arith.extsi %t : vector<8xi5> to vector<8xi16>
  return %r : vector<8xi16>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.vector.rewrite_narrow_types
    } : !op
    transform.yield
  }
}

// -----

// Bits are packed into elements wider than their source.
// CHECK-LABEL: func.func @bits_packed_into(
// CHECK: arith.extui
// CHECK: arith.shli {{.*}} : vector<1xi32>
func.func @bits_packed_into(%a: vector<8xi16>) -> vector<1xi32> {
  %t = arith.trunci %a : vector<8xi16> to vector<8xi4>
  %r = vector.bitcast %t : vector<8xi4> to vector<1xi32>
  return %r : vector<1xi32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.vector.rewrite_narrow_types
    } : !op
    transform.yield
  }
}

// -----

// A leading unit whose bounds are checked stays.
// INDICES: 5
// CHECK-LABEL: func.func @leading_unit_whose(
// CHECK: vector.transfer_read {{.*}} vector<1x4xf32>
func.func @leading_unit_whose(%a: memref<?x8xf32>, %n: index) -> vector<1x4xf32> {
  %zero = arith.constant 0.0 : f32
  %c0 = arith.constant 0 : index
  %r = vector.transfer_read %a[%n, %c0], %zero : memref<?x8xf32>, vector<1x4xf32>
  return %r : vector<1x4xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.vector.cast_away_vector_leading_one_dim
    } : !op
    transform.yield
  }
}

// -----

// A masked write keeps the cast of its destination.
// CHECK-LABEL: func.func @masked_write_keeps(
// CHECK: vector.mask
func.func @masked_write_keeps(%a: tensor<8xf32>, %v: vector<4xf32>, %m: vector<4xi1>) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %t = tensor.cast %a : tensor<8xf32> to tensor<?xf32>
  %r = vector.mask %m { vector.transfer_write %v, %t[%c0] {in_bounds = [true]} : vector<4xf32>, tensor<?xf32> } : vector<4xi1> -> tensor<?xf32>
  return %r : tensor<?xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.canonicalization
    } : !op
    transform.yield
  }
}

// -----

// Complex products are padded with zeros.
// CHECK-LABEL: func.func @complex_products_padded(
// CHECK: complex.constant
// CHECK: tensor.pad
func.func @complex_products_padded(%a: tensor<3xcomplex<f32>>, %c: tensor<complex<f32>>) -> tensor<complex<f32>> {
  %r = linalg.dot ins(%a, %a : tensor<3xcomplex<f32>>, tensor<3xcomplex<f32>>) outs(%c : tensor<complex<f32>>) -> tensor<complex<f32>>
  return %r : tensor<complex<f32>>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %new:3 = transform.structured.pad %op pad_to_multiple_of [4] {padding_dimensions = [0]} : (!op) -> (!op, !op, !op)
    transform.yield
  }
}

// -----

// The least integer is the start of a partial maximum.
// CHECK-LABEL: func.func @least_integer_start(
// CHECK: arith.constant -2147483648
func.func @least_integer_start(%a: tensor<?x8xi32>, %c: tensor<?xi32>) -> tensor<?xi32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>],
      iterator_types = ["parallel", "reduction"]} ins(%a : tensor<?x8xi32>) outs(%c : tensor<?xi32>) {
  ^bb0(%x: i32, %o: i32):
    %s = arith.maxsi %x, %o : i32
    linalg.yield %s : i32
  } -> tensor<?xi32>
  return %r : tensor<?xi32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %new:4 = transform.structured.split_reduction %op {split_factor = 4, insert_split_dimension = 1} : (!op) -> (!op, !op, !op, !op)
    transform.yield
  }
}
