// RUN: gpuopt %s -split-input-file -transform-interpreter -test-transform-dialect-erase-schedule | FileCheck %s

// A contraction as outer products, and those as fused multiplies.
// CHECK-LABEL: func.func @contraction_outer_products(
// CHECK-COUNT-6: vector.fma
func.func @contraction_outer_products(%a: vector<2x3xf32>, %b: vector<3x4xf32>, %c: vector<2x4xf32>) -> vector<2x4xf32> {
  %r = vector.contract {indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>, affine_map<(i, j, k) -> (i, j)>],
      iterator_types = ["parallel", "parallel", "reduction"]} %a, %b, %c : vector<2x3xf32>, vector<3x4xf32> into vector<2x4xf32>
  return %r : vector<2x4xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.vector.lower_contraction
      transform.apply_patterns.vector.lower_outerproduct
    } : !op
    transform.yield
  }
}

// -----

// A contraction as dot products.
// CHECK-LABEL: func.func @contraction_dot_products(
// CHECK-COUNT-8: vector.reduction
func.func @contraction_dot_products(%a: vector<2x3xf32>, %b: vector<3x4xf32>, %c: vector<2x4xf32>) -> vector<2x4xf32> {
  %r = vector.contract {indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>, affine_map<(i, j, k) -> (i, j)>],
      iterator_types = ["parallel", "parallel", "reduction"]} %a, %b, %c : vector<2x3xf32>, vector<3x4xf32> into vector<2x4xf32>
  return %r : vector<2x4xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.vector.lower_contraction lowering_strategy = "dot"
    } : !op
    transform.yield
  }
}

// -----

// Reductions of rows.
// CHECK-LABEL: func.func @reductions_rows(
// CHECK-COUNT-2: vector.reduction
func.func @reductions_rows(%a: vector<2x3xf32>, %c: vector<2xf32>) -> vector<2xf32> {
  %r = vector.multi_reduction <add>, %a, %c [1] : vector<2x3xf32> to vector<2xf32>
  return %r : vector<2xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.vector.lower_multi_reduction lowering_strategy = "innerreduction"
    } : !op
    transform.yield
  }
}

// -----

// Rows are combined.
// CHECK-LABEL: func.func @rows_combined(
// CHECK-COUNT-3: arith.mulf
func.func @rows_combined(%a: vector<2x3xf32>, %c: vector<2xf32>) -> vector<2xf32> {
  %r = vector.multi_reduction <mul>, %a, %c [1] : vector<2x3xf32> to vector<2xf32>
  return %r : vector<2xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.vector.lower_multi_reduction
    } : !op
    transform.yield
  }
}

// -----

// A transpose as a shuffle.
// CHECK-LABEL: func.func @transpose_shuffle(
// CHECK: vector.shuffle {{.*}} [0, 3, 1, 4, 2, 5]
func.func @transpose_shuffle(%a: vector<2x3xf32>) -> vector<3x2xf32> {
  %r = vector.transpose %a, [1, 0] : vector<2x3xf32> to vector<3x2xf32>
  return %r : vector<3x2xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.vector.lower_transpose lowering_strategy = "shuffle_1d"
    } : !op
    transform.yield
  }
}

// -----

// A bitcast by rows.
// CHECK-LABEL: func.func @bitcast_rows(
// CHECK-COUNT-2: vector.bitcast {{.*}} to vector<4xi16>
func.func @bitcast_rows(%a: vector<2x2xi32>) -> vector<2x4xi16> {
  %r = vector.bitcast %a : vector<2x2xi32> to vector<2x4xi16>
  return %r : vector<2x4xi16>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.vector.lower_bitcast
    } : !op
    transform.yield
  }
}

// -----

// A broadcast by rows.
// CHECK-LABEL: func.func @broadcast_rows(
// CHECK-COUNT-2: vector.insert
func.func @broadcast_rows(%a: vector<3xf32>) -> vector<2x3xf32> {
  %r = vector.broadcast %a : vector<3xf32> to vector<2x3xf32>
  return %r : vector<2x3xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.vector.lower_broadcast
    } : !op
    transform.yield
  }
}

// -----

// A mask by rows.
// CHECK-LABEL: func.func @mask_rows(
// CHECK: vector.create_mask %arg0 : vector<3xi1>
// CHECK: arith.select
func.func @mask_rows(%n: index) -> vector<2x3xi1> {
  %r = vector.create_mask %n, %n : vector<2x3xi1>
  return %r : vector<2x3xi1>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.vector.lower_create_mask
    } : !op
    transform.yield
  }
}

// -----

// A constant mask as constants.
// CHECK-LABEL: func.func @constant_mask_constants(
// CHECK: dense<[true, true, false]>
func.func @constant_mask_constants() -> vector<3xi1> {
  %r = vector.constant_mask [2] : vector<3xi1>
  return %r : vector<3xi1>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.vector.lower_masks
    } : !op
    transform.yield
  }
}

// -----

// Bounds checks as comparisons.
// CHECK-LABEL: func.func @bounds_checks_comparisons(
// CHECK: arith.subi
// CHECK: arith.cmpi
// CHECK: in_bounds = [true]
func.func @bounds_checks_comparisons(%a: memref<?xf32>, %n: index) -> vector<8xf32> {
  %zero = arith.constant 0.0 : f32
  %r = vector.transfer_read %a[%n], %zero : memref<?xf32>, vector<8xf32>
  return %r : vector<8xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.vector.materialize_masks
    } : !op
    transform.yield
  }
}

// -----

// A transfer takes its mask, and becomes a load.
// CHECK-LABEL: func.func @transfer_takes_mask(
// CHECK: vector.maskedload
func.func @transfer_takes_mask(%a: memref<8xf32>, %m: vector<4xi1>) -> vector<4xf32> {
  %zero = arith.constant 0.0 : f32
  %c0 = arith.constant 0 : index
  %r = vector.mask %m { vector.transfer_read %a[%c0], %zero {in_bounds = [true]} : memref<8xf32>, vector<4xf32> } : vector<4xi1> -> vector<4xf32>
  return %r : vector<4xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.vector.lower_masked_transfers
      transform.apply_patterns.vector.lower_transfer
    } : !op
    transform.yield
  }
}

// -----

// A gather by rows.
// CHECK-LABEL: func.func @gather_rows(
// CHECK-COUNT-2: vector.gather
func.func @gather_rows(%a: memref<8xf32>, %m: vector<2x2xi1>, %v: vector<2x2xf32>) -> vector<2x2xf32> {
  %c0 = arith.constant 0 : index
  %at = arith.constant dense<[[3, 1], [0, 7]]> : vector<2x2xindex>
  %r = vector.gather %a[%c0] [%at], %m, %v : memref<8xf32>, vector<2x2xindex>, vector<2x2xi1>, vector<2x2xf32> into vector<2x2xf32>
  return %r : vector<2x2xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.vector.lower_gather
    } : !op
    transform.yield
  }
}

// -----

// An interleave as shuffles of rows.
// CHECK-LABEL: func.func @interleave_shuffles_rows(
// CHECK-COUNT-2: vector.shuffle {{.*}} [0, 2, 1, 3]
func.func @interleave_shuffles_rows(%a: vector<2x2xf32>, %b: vector<2x2xf32>) -> vector<2x4xf32> {
  %r = vector.interleave %a, %b : vector<2x2xf32> -> vector<2x4xf32>
  return %r : vector<2x4xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.vector.lower_interleave
      transform.apply_patterns.vector.interleave_to_shuffle
    } : !op
    transform.yield
  }
}

// -----

// A scan by slices.
// CHECK-LABEL: func.func @scan_slices(
// CHECK-COUNT-2: arith.addf
func.func @scan_slices(%a: vector<3x2xf32>, %c: vector<2xf32>) -> vector<3x2xf32> {
  %r:2 = vector.scan <add>, %a, %c {inclusive = true, reduction_dim = 0} : vector<3x2xf32>, vector<2xf32>
  return %r#0 : vector<3x2xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.vector.lower_scan
    } : !op
    transform.yield
  }
}

// -----

// A shape cast by rows.
// CHECK-LABEL: func.func @shape_cast_rows(
// CHECK-COUNT-2: vector.insert_strided_slice
func.func @shape_cast_rows(%a: vector<2x3xf32>) -> vector<6xf32> {
  %r = vector.shape_cast %a : vector<2x3xf32> to vector<6xf32>
  return %r : vector<6xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.vector.lower_shape_cast
    } : !op
    transform.yield
  }
}

// -----

// Elements by rows.
// CHECK-LABEL: func.func @elements_rows(
// CHECK: vector.to_elements {{.*}} : vector<2xf32>
// CHECK: vector.insert
func.func @elements_rows(%a: vector<2x2xf32>) -> vector<2x2xf32> {
  %e:4 = vector.to_elements %a : vector<2x2xf32>
  %r = vector.from_elements %e#3, %e#0, %e#2, %e#1 : vector<2x2xf32>
  return %r : vector<2x2xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.vector.unroll_to_elements
      transform.apply_patterns.vector.unroll_from_elements
    } : !op
    transform.yield
  }
}

// -----

// A permuted read is a read and a transpose.
// CHECK-LABEL: func.func @permuted_read_read(
// CHECK: vector.transfer_read {{.*}} vector<3x2xf32>
// CHECK: vector.transpose
func.func @permuted_read_read(%a: memref<4x4xf32>) -> vector<2x3xf32> {
  %zero = arith.constant 0.0 : f32
  %c0 = arith.constant 0 : index
  %r = vector.transfer_read %a[%c0, %c0], %zero {permutation_map = affine_map<(i, j) -> (j, i)>} : memref<4x4xf32>, vector<2x3xf32>
  return %r : vector<2x3xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.vector.transfer_permutation_patterns
    } : !op
    transform.yield
  }
}

// -----

// A transfer as a loop.
// CHECK-LABEL: func.func @transfer_loop(
// CHECK: scf.for
// CHECK: vector.transfer_read {{.*}} vector<4xf32>
func.func @transfer_loop(%a: memref<?x8xf32>, %i: index, %j: index) -> vector<2x4xf32> {
  %zero = arith.constant 0.0 : f32
  %r = vector.transfer_read %a[%i, %j], %zero : memref<?x8xf32>, vector<2x4xf32>
  return %r : vector<2x4xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.vector.transfer_to_scf
    } : !op
    transform.yield
  }
}

// -----

// A transfer as its rows.
// CHECK-LABEL: func.func @transfer_rows(
// CHECK-NOT: scf.for
// CHECK-COUNT-2: vector.transfer_read
func.func @transfer_rows(%a: memref<?x8xf32>, %i: index, %j: index) -> vector<2x4xf32> {
  %zero = arith.constant 0.0 : f32
  %r = vector.transfer_read %a[%i, %j], %zero : memref<?x8xf32>, vector<2x4xf32>
  return %r : vector<2x4xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.vector.transfer_to_scf full_unroll = true
    } : !op
    transform.yield
  }
}

// -----

// A read that may leave its buffer goes through a copy.
// INDICES: 4 6
// CHECK-LABEL: func.func @read_may_leave(
// CHECK: memref.alloca
// CHECK: scf.if
// CHECK: memref.store
// CHECK: in_bounds = [true, true]
func.func @read_may_leave(%a: memref<?x8xf32>, %i: index, %j: index) -> vector<2x4xf32> {
  %zero = arith.constant 0.0 : f32
  %r = vector.transfer_read %a[%i, %j], %zero : memref<?x8xf32>, vector<2x4xf32>
  return %r : vector<2x4xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.vector.split_transfer_full_partial split_transfer_strategy = "vector-transfer"
    } : !op
    transform.yield
  }
}

// -----

// So does a write.
// INDICES: 4 6
// CHECK-LABEL: func.func @write(
// CHECK: in_bounds = [true, true]
// CHECK: scf.if
// CHECK: memref.load
// CHECK: vector.transfer_write
func.func @write(%a: memref<?x8xf32>, %i: index, %j: index, %v: vector<2x4xf32>) {
  vector.transfer_write %v, %a[%i, %j] : vector<2x4xf32>, memref<?x8xf32>
  return
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.vector.split_transfer_full_partial split_transfer_strategy = "vector-transfer"
    } : !op
    transform.yield
  }
}

// -----

// Or it is said to stay inside.
// CHECK-LABEL: func.func @or_it_said(
// CHECK-NOT: scf.if
// CHECK: in_bounds = [true, true]
func.func @or_it_said(%a: memref<?x8xf32>, %i: index, %j: index) -> vector<2x4xf32> {
  %zero = arith.constant 0.0 : f32
  %r = vector.transfer_read %a[%i, %j], %zero : memref<?x8xf32>, vector<2x4xf32>
  return %r : vector<2x4xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.vector.split_transfer_full_partial split_transfer_strategy = "force-in-bounds"
    } : !op
    transform.yield
  }
}

// -----

// A sum of products is a contraction.
// CHECK-LABEL: func.func @sum_products_contraction(
// CHECK: vector.contract {{.*}} %arg0, %arg1, %arg2
func.func @sum_products_contraction(%a: vector<3x2xf32>, %b: vector<3xf32>, %c: vector<2xf32>) -> vector<2xf32> {
  %t = vector.transpose %a, [1, 0] : vector<3x2xf32> to vector<2x3xf32>
  %w = vector.broadcast %b : vector<3xf32> to vector<2x3xf32>
  %p = arith.mulf %t, %w : vector<2x3xf32>
  %r = vector.multi_reduction <add>, %p, %c [1] : vector<2x3xf32> to vector<2xf32>
  return %r : vector<2xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.vector.reduction_to_contract
    } : !op
    transform.yield
  }
}

// -----

// A contraction absorbs the transposes of its accumulator.
// CHECK-LABEL: func.func @contraction_absorbs_transposes(
// CHECK-NOT: vector.transpose
// CHECK: vector.contract {{.*}} into vector<4x2xf32>
func.func @contraction_absorbs_transposes(%a: vector<2x3xf32>, %b: vector<3x4xf32>, %c: vector<4x2xf32>) -> vector<4x2xf32> {
  %t = vector.transpose %c, [1, 0] : vector<4x2xf32> to vector<2x4xf32>
  %p = vector.contract {indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>, affine_map<(i, j, k) -> (i, j)>],
      iterator_types = ["parallel", "parallel", "reduction"]} %a, %b, %t : vector<2x3xf32>, vector<3x4xf32> into vector<2x4xf32>
  %r = vector.transpose %p, [1, 0] : vector<2x4xf32> to vector<4x2xf32>
  return %r : vector<4x2xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.vector.reduction_to_contract
    } : !op
    transform.yield
  }
}

// -----

// A contraction absorbs extensions.
// CHECK-LABEL: func.func @contraction_absorbs_extensions(
// CHECK: vector.contract {{.*}} %arg0, %arg1, %arg2
func.func @contraction_absorbs_extensions(%a: vector<2x3xi8>, %b: vector<3x4xi8>, %c: vector<2x4xi32>) -> vector<2x4xi32> {
  %x = arith.extsi %a : vector<2x3xi8> to vector<2x3xi32>
  %y = arith.extsi %b : vector<3x4xi8> to vector<3x4xi32>
  %r = vector.contract {indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>, affine_map<(i, j, k) -> (i, j)>],
      iterator_types = ["parallel", "parallel", "reduction"]} %x, %y, %c : vector<2x3xi32>, vector<3x4xi32> into vector<2x4xi32>
  return %r : vector<2x4xi32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.vector.fold_arith_extension
    } : !op
    transform.yield
  }
}

// -----

// A column times a row is an outer product.
// CHECK-LABEL: func.func @column_times_row(
// CHECK: vector.outerproduct %arg0, %arg1
func.func @column_times_row(%a: vector<2xf32>, %b: vector<3xf32>) -> vector<2x3xf32> {
  %x = vector.broadcast %a : vector<2xf32> to vector<3x2xf32>
  %t = vector.transpose %x, [1, 0] : vector<3x2xf32> to vector<2x3xf32>
  %y = vector.broadcast %b : vector<3xf32> to vector<2x3xf32>
  %r = arith.mulf %t, %y : vector<2x3xf32>
  return %r : vector<2x3xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.vector.elementwise_to_vector
    } : !op
    transform.yield
  }
}

// -----

// Arithmetic is done before a broadcast.
// CHECK-LABEL: func.func @arithmetic_done_before(
// CHECK: arith.mulf {{.*}} : f32
// CHECK: vector.broadcast
func.func @arithmetic_done_before(%x: f32) -> vector<4xf32> {
  %two = arith.constant dense<2.0> : vector<4xf32>
  %b = vector.broadcast %x : f32 to vector<4xf32>
  %r = arith.mulf %b, %two : vector<4xf32>
  return %r : vector<4xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.vector.sink_ops
    } : !op
    transform.yield
  }
}

// -----

// Arithmetic is done before a transpose, and after an extract.
// CHECK-LABEL: func.func @arithmetic_done_before_transpose(
// CHECK: arith.addf %arg0, %arg1
// CHECK: arith.mulf {{.*}} : vector<3xf32>
func.func @arithmetic_done_before_transpose(%a: vector<2x3xf32>, %b: vector<2x3xf32>) -> (vector<3x2xf32>, vector<3xf32>) {
  %x = vector.transpose %a, [1, 0] : vector<2x3xf32> to vector<3x2xf32>
  %y = vector.transpose %b, [1, 0] : vector<2x3xf32> to vector<3x2xf32>
  %s = arith.addf %x, %y : vector<3x2xf32>
  %p = arith.mulf %a, %b : vector<2x3xf32>
  %e = vector.extract %p[1] : vector<3xf32> from vector<2x3xf32>
  return %s, %e : vector<3x2xf32>, vector<3xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.vector.sink_ops
    } : !op
    transform.yield
  }
}

// -----

// One element is loaded and stored.
// CHECK-LABEL: func.func @one_element_loaded(
// CHECK: memref.load
// CHECK: memref.store
func.func @one_element_loaded(%a: memref<8xf32>, %n: index) {
  %v = vector.load %a[%n] : memref<8xf32>, vector<4xf32>
  %e = vector.extract %v[2] : f32 from vector<4xf32>
  %b = vector.broadcast %e : f32 to vector<1xf32>
  vector.store %b, %a[%n] : memref<8xf32>, vector<1xf32>
  return
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.vector.sink_mem_ops
    } : !op
    transform.yield
  }
}

// -----

// Nibbles are widened through bytes.
// CHECK-LABEL: func.func @nibbles_widened_through(
// CHECK: arith.shrsi
// CHECK: vector.interleave
// CHECK: vector.shuffle
func.func @nibbles_widened_through(%a: vector<4xi8>) -> vector<4xi8> {
  %n = vector.bitcast %a : vector<4xi8> to vector<8xi4>
  %w = arith.sitofp %n : vector<8xi4> to vector<8xf32>
  %i = arith.fptosi %w : vector<8xf32> to vector<8xi32>
  %t = arith.trunci %i : vector<8xi32> to vector<8xi4>
  %r = vector.bitcast %t : vector<8xi4> to vector<4xi8>
  return %r : vector<4xi8>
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

// Nibbles are narrowed through bytes.
// CHECK-LABEL: func.func @nibbles_narrowed_through(
// CHECK: vector.deinterleave
// CHECK: arith.shli
// CHECK: vector.bitcast
func.func @nibbles_narrowed_through(%a: vector<8xi32>) -> vector<8xi4> {
  %r = arith.trunci %a : vector<8xi32> to vector<8xi4>
  return %r : vector<8xi4>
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

// Pairs of bits are transposed as bytes.
// CHECK-LABEL: func.func @pairs_bits_transposed(
// CHECK: vector.transpose {{.*}} to vector<4x4xi8>
func.func @pairs_bits_transposed(%a: vector<4x4xi8>) -> vector<4x4xi8> {
  %t = arith.trunci %a : vector<4x4xi8> to vector<4x4xi2>
  %u = vector.transpose %t, [1, 0] : vector<4x4xi2> to vector<4x4xi2>
  %r = arith.extui %u : vector<4x4xi2> to vector<4x4xi8>
  return %r : vector<4x4xi8>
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

// Odd widths are packed by shuffles.
// CHECK-LABEL: func.func @odd_widths_packed(
// CHECK: vector.shuffle
// CHECK: arith.ori
// CHECK-NOT: vector.bitcast
// CHECK: return
func.func @odd_widths_packed(%a: vector<8xi16>) -> vector<3xi8> {
  %t = arith.trunci %a : vector<8xi16> to vector<8xi3>
  %r = vector.bitcast %t : vector<8xi3> to vector<3xi8>
  return %r : vector<3xi8>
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

// Odd widths are unpacked by shuffles.
// CHECK-LABEL: func.func @odd_widths_unpacked(
// CHECK: vector.shuffle
// CHECK: arith.ori
// CHECK: arith.extui
func.func @odd_widths_unpacked(%a: vector<5xi8>) -> vector<8xi16> {
  %t = vector.bitcast %a : vector<5xi8> to vector<8xi5>
  %r = arith.extui %t : vector<8xi5> to vector<8xi16>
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

// Transfers and arithmetic lose leading units.
// INDICES: 3
// CHECK-LABEL: func.func @transfers_arithmetic_lose(
// CHECK: vector.transfer_read {{.*}} vector<4xf32>
// CHECK: arith.addf {{.*}} : vector<4xf32>
// CHECK: vector.transfer_write {{.*}} : vector<4xf32>
func.func @transfers_arithmetic_lose(%a: memref<2x8xf32>, %n: index) {
  %zero = arith.constant 0.0 : f32
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %m = vector.create_mask %c1, %n : vector<1x4xi1>
  %x = vector.transfer_read %a[%c0, %c0], %zero, %m {in_bounds = [true, true]} : memref<2x8xf32>, vector<1x4xf32>
  %s = arith.addf %x, %x : vector<1x4xf32>
  vector.transfer_write %s, %a[%c1, %c0] {in_bounds = [true, true]} : vector<1x4xf32>, memref<2x8xf32>
  return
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

// Slices, inserts and masks lose leading units.
// CHECK-LABEL: func.func @slices_inserts_masks(
// CHECK: vector<4x4xf32> to vector<2x4xf32>
// CHECK: vector<2x4xf32> into vector<4x4xf32>
// CHECK: vector<4xf32> into vector<2x4xf32>
func.func @slices_inserts_masks(%a: vector<1x4x4xf32>, %b: vector<1x4xf32>) -> (vector<1x4x4xf32>, vector<1x2x4xf32>, vector<1x4xi1>) {
  %x = vector.extract_strided_slice %a {offsets = [0, 1], sizes = [1, 2], strides = [1, 1]} : vector<1x4x4xf32> to vector<1x2x4xf32>
  %y = vector.insert_strided_slice %x, %a {offsets = [0, 2, 0], strides = [1, 1, 1]} : vector<1x2x4xf32> into vector<1x4x4xf32>
  %e = vector.extract %b[0] : vector<4xf32> from vector<1x4xf32>
  %r = vector.insert %e, %x [0, 1] : vector<4xf32> into vector<1x2x4xf32>
  %m = vector.constant_mask [1, 2] : vector<1x4xi1>
  return %y, %r, %m : vector<1x4x4xf32>, vector<1x2x4xf32>, vector<1x4xi1>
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

// A contraction loses a leading unit.
// CHECK-LABEL: func.func @contraction_loses_leading(
// CHECK: vector.contract {{.*}} : vector<2x3xf32>, vector<3x4xf32> into vector<2x4xf32>
func.func @contraction_loses_leading(%a: vector<2x1x3xf32>, %b: vector<1x3x4xf32>, %c: vector<1x2x4xf32>) -> vector<1x2x4xf32> {
  %r = vector.contract {indexing_maps = [affine_map<(b, i, j, k) -> (i, b, k)>, affine_map<(b, i, j, k) -> (b, k, j)>, affine_map<(b, i, j, k) -> (b, i, j)>],
      iterator_types = ["parallel", "parallel", "parallel", "reduction"]} %a, %b, %c : vector<2x1x3xf32>, vector<1x3x4xf32> into vector<1x2x4xf32>
  return %r : vector<1x2x4xf32>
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

// Arithmetic, transposes and loops lose all units.
// INDICES: 2
// CHECK-LABEL: func.func @arithmetic_transposes_loops(
// CHECK: scf.for {{.*}} -> (vector<2x3xf32>)
// CHECK: arith.addf {{.*}} : vector<2x3xf32>
// CHECK: vector.transpose {{.*}} : vector<2x3xf32> to vector<3x2xf32>
func.func @arithmetic_transposes_loops(%a: vector<2x1x3xf32>, %n: index) -> vector<3x1x2xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %l = scf.for %i = %c0 to %n step %c1 iter_args(%x = %a) -> vector<2x1x3xf32> {
    %s = arith.addf %x, %a : vector<2x1x3xf32>
    scf.yield %s : vector<2x1x3xf32>
  }
  %r = vector.transpose %l, [2, 1, 0] : vector<2x1x3xf32> to vector<3x1x2xf32>
  return %r : vector<3x1x2xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.vector.drop_unit_dims_with_shape_cast
    } : !op
    transform.yield
  }
}

// -----

// Transfers work on views without units.
// CHECK-LABEL: func.func @transfers_work_on(
// CHECK: vector.transfer_read {{.*}} : memref<3x2xf32>, vector<3x2xf32>
// CHECK: vector.create_mask %arg2, %arg2
// CHECK: vector.transfer_write {{.*}} : vector<3x2xf32>, memref<3x2xf32>
func.func @transfers_work_on(%a: memref<1x3x1x2xf32>, %c: memref<3x1x2xf32>, %n: index) {
  %zero = arith.constant 0.0 : f32
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %x = vector.transfer_read %a[%c0, %c0, %c0, %c0], %zero {in_bounds = [true, true, true]} : memref<1x3x1x2xf32>, vector<3x1x2xf32>
  %m = vector.create_mask %n, %c1, %n : vector<3x1x2xi1>
  vector.transfer_write %x, %c[%c0, %c0, %c0], %m {in_bounds = [true, true, true]} : vector<3x1x2xf32>, memref<3x1x2xf32>
  return
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.vector.rank_reducing_subview_patterns
    } : !op
    transform.yield
  }
}

// -----

// So do those under a mask.
// CHECK-LABEL: func.func @those_under_mask(
// CHECK: vector.mask {{.*}} : memref<3x2xf32>, vector<3x2xf32>
// CHECK: vector.mask {{.*}} : vector<3x2xf32>, memref<3x2xf32>
func.func @those_under_mask(%a: memref<3x1x2xf32>, %c: memref<3x1x2xf32>, %m: vector<3x1x2xi1>) {
  %zero = arith.constant 0.0 : f32
  %c0 = arith.constant 0 : index
  %x = vector.mask %m {
    vector.transfer_read %a[%c0, %c0, %c0], %zero {in_bounds = [true, true, true]} : memref<3x1x2xf32>, vector<3x1x2xf32>
  } : vector<3x1x2xi1> -> vector<3x1x2xf32>
  vector.mask %m {
    vector.transfer_write %x, %c[%c0, %c0, %c0] {in_bounds = [true, true, true]} : vector<3x1x2xf32>, memref<3x1x2xf32>
  } : vector<3x1x2xi1>
  return
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.vector.rank_reducing_subview_patterns
    } : !op
    transform.yield
  }
}

// -----

// Transfers lose their inner units.
// INDICES: 2
// CHECK-LABEL: func.func @transfers_lose_their(
// CHECK: memref.subview
// CHECK: vector.transfer_read {{.*}} vector<2x4xf32>
// CHECK: vector.transfer_write {{.*}} : vector<2x4xf32>
func.func @transfers_lose_their(%a: memref<?x4x1xf32>, %n: index) {
  %zero = arith.constant 0.0 : f32
  %c0 = arith.constant 0 : index
  %x = vector.transfer_read %a[%n, %c0, %c0], %zero {in_bounds = [true, true, true]} : memref<?x4x1xf32>, vector<2x4x1xf32>
  vector.transfer_write %x, %a[%c0, %c0, %c0] {in_bounds = [true, true, true]} : vector<2x4x1xf32>, memref<?x4x1xf32>
  return
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.vector.drop_inner_most_unit_dims_from_xfer_ops
    } : !op
    transform.yield
  }
}

// -----

// A masked contraction absorbs a broadcast.
// CHECK-LABEL: func.func @masked_contraction_absorbs(
// CHECK-NOT: vector.broadcast
// CHECK: vector.contract
func.func @masked_contraction_absorbs(%a: vector<3xf32>, %b: vector<1x4x3xf32>, %c: vector<4xf32>, %m: vector<1x4x3xi1>) -> vector<4xf32> {
  %w = vector.broadcast %a : vector<3xf32> to vector<1x3xf32>
  %r = vector.mask %m {
    vector.contract {indexing_maps = [affine_map<(b, i, k) -> (b, k)>, affine_map<(b, i, k) -> (b, i, k)>, affine_map<(b, i, k) -> (i)>],
      iterator_types = ["reduction", "parallel", "reduction"]} %w, %b, %c : vector<1x3xf32>, vector<1x4x3xf32> into vector<4xf32>
  } : vector<1x4x3xi1> -> vector<4xf32>
  return %r : vector<4xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.vector.reduction_to_contract
    } : !op
    transform.yield
  }
}

// -----

// A constant is transposed for the arithmetic before a transpose.
// CHECK-LABEL: func.func @constant_transposed_for(
// CHECK: arith.addf %arg0
func.func @constant_transposed_for(%a: vector<2x3xf32>) -> vector<3x2xf32> {
  %one = arith.constant dense<1.0> : vector<3x2xf32>
  %x = vector.transpose %a, [1, 0] : vector<2x3xf32> to vector<3x2xf32>
  %r = arith.addf %x, %one : vector<3x2xf32>
  return %r : vector<3x2xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.vector.sink_ops
    } : !op
    transform.yield
  }
}

// -----

// A read in another memory space and layout goes through a copy.
// INDICES: 6
// CHECK-LABEL: func.func @read_another_memory(
// CHECK: memref.memory_space_cast
// CHECK: memref.cast
func.func @read_another_memory(%a: memref<7x8xf32, strided<[?, 1], offset: ?>, 1>, %i: index) -> vector<2x4xf32> {
  %zero = arith.constant 0.0 : f32
  %r = vector.transfer_read %a[%i, %i], %zero : memref<7x8xf32, strided<[?, 1], offset: ?>, 1>, vector<2x4xf32>
  return %r : vector<2x4xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.vector.split_transfer_full_partial split_transfer_strategy = "vector-transfer"
    } : !op
    transform.yield
  }
}
