// RUN: gpuopt %s -split-input-file -transform-interpreter -test-transform-dialect-erase-schedule | FileCheck %s

// A named op becomes generic, and is named again.
// CHECK-LABEL: func.func @named_op_becomes(
// CHECK: linalg.matmul
func.func @named_op_becomes(%a: tensor<6x8xf32>, %b: tensor<8x10xf32>, %c: tensor<6x10xf32>) -> tensor<6x10xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<6x8xf32>, tensor<8x10xf32>) outs(%c : tensor<6x10xf32>) -> tensor<6x10xf32>
  return %r : tensor<6x10xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %generic = transform.structured.generalize %op : (!op) -> !op
    %new = transform.structured.specialize %generic : (!op) -> !op
    transform.yield
  }
}

// -----

// Interchanged loops keep what linalg.index means.
// CHECK: affine_map<(d0, d1, d2) -> (d2, d0, d1)>
// CHECK-LABEL: func.func @interchanged_loops_keep(
// CHECK: linalg.index 2
func.func @interchanged_loops_keep(%c: tensor<2x3x4xindex>) -> tensor<2x3x4xindex> {
  %r = linalg.generic {indexing_maps = [affine_map<(i, j, k) -> (i, j, k)>],
      iterator_types = ["parallel", "parallel", "parallel"]} outs(%c : tensor<2x3x4xindex>) {
  ^bb0(%o: index):
    %n = linalg.index 0 : index
    linalg.yield %n : index
  } -> tensor<2x3x4xindex>
  return %r : tensor<2x3x4xindex>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %new = transform.structured.interchange %op iterator_interchange = [1, 2, 0] : (!op) -> !op
    transform.yield
  }
}

// -----

// Only the dynamic loop is scalarized.
// CHECK-LABEL: func.func @only_dynamic_loop(
// CHECK: scf.for
// CHECK-NOT: scf.for
// CHECK: linalg.matmul ins({{.*}} : tensor<1x8xf32>, tensor<8x4xf32>)
func.func @only_dynamic_loop(%a: tensor<?x8xf32>, %b: tensor<8x4xf32>, %c: tensor<?x4xf32>) -> tensor<?x4xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<?x8xf32>, tensor<8x4xf32>) outs(%c : tensor<?x4xf32>) -> tensor<?x4xf32>
  return %r : tensor<?x4xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %new = transform.structured.scalarize %op : (!op) -> !op
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_cse to %f : !op
    transform.yield
  }
}

// -----

// An op is replaced by the one in the region.
// NOT SIMULATED
// CHECK-LABEL: func.func @op_replaced_one(
// CHECK: %[[TWO:.*]] = arith.constant 2
// CHECK: return %[[TWO]]
func.func @op_replaced_one() -> i32 {
  %r = arith.constant 1 : i32
  return %r : i32
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match ops{["arith.constant"]} in %root : (!op) -> !op
    %new = transform.structured.replace %op {
      arith.constant 2 : i32
    } : (!op) -> !op
    transform.yield
  }
}

// -----

// An op on buffers becomes loops.
// CHECK-LABEL: func.func @op_on_buffers(
// CHECK: scf.for
// CHECK: scf.for
// CHECK: arith.mulf
// CHECK: memref.store
func.func @op_on_buffers(%a: memref<3x4xf32>, %b: memref<4xf32>, %c: memref<3xf32>) {
  linalg.matvec ins(%a, %b : memref<3x4xf32>, memref<4xf32>) outs(%c : memref<3xf32>)
  return
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %new = transform.structured.convert_to_loops %op : (!op) -> !op
    transform.yield
  }
}

// -----

// A convolution of one row is 1-D.
// CHECK-LABEL: func.func @convolution_one_row(
// CHECK: linalg.conv_1d_nwc_wcf {{.*}}strides = dense<2>
// CHECK: tensor.insert_slice
func.func @convolution_one_row(%a: tensor<1x1x9x2xf32>, %b: tensor<1x3x2x4xf32>, %c: tensor<1x1x4x4xf32>) -> tensor<1x1x4x4xf32> {
  %r = linalg.conv_2d_nhwc_hwcf {strides = dense<2> : tensor<2xi64>, dilations = dense<1> : tensor<2xi64>} ins(%a, %b : tensor<1x1x9x2xf32>, tensor<1x3x2x4xf32>) outs(%c : tensor<1x1x4x4xf32>) -> tensor<1x1x4x4xf32>
  return %r : tensor<1x1x4x4xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %new = transform.structured.decompose %op : (!op) -> !op
    transform.yield
  }
}

// -----

// A pooling of one column is 1-D.
// CHECK-LABEL: func.func @pooling_one_column(
// CHECK: linalg.pooling_ncw_max
func.func @pooling_one_column(%a: tensor<?x2x6x1xf32>, %b: tensor<3x1xf32>, %c: tensor<?x2x4x1xf32>) -> tensor<?x2x4x1xf32> {
  %r = linalg.pooling_nchw_max {strides = dense<1> : tensor<2xi64>, dilations = dense<1> : tensor<2xi64>} ins(%a, %b : tensor<?x2x6x1xf32>, tensor<3x1xf32>) outs(%c : tensor<?x2x4x1xf32>) -> tensor<?x2x4x1xf32>
  return %r : tensor<?x2x4x1xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %new = transform.structured.decompose %op : (!op) -> !op
    transform.yield
  }
}

// -----

// A softmax is spelled out.
// CHECK-LABEL: func.func @softmax_spelled_out(
// CHECK: arith.maxnumf
// CHECK: math.exp
// CHECK: arith.divf
func.func @softmax_spelled_out(%a: tensor<3x4xf32>, %c: tensor<3x4xf32>) -> tensor<3x4xf32> {
  %r = linalg.softmax dimension(1) ins(%a : tensor<3x4xf32>) outs(%c : tensor<3x4xf32>) -> tensor<3x4xf32>
  return %r : tensor<3x4xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match ops{["linalg.softmax"]} in %root : (!op) -> !op
    %new = transform.structured.decompose_interface %op : (!op) -> !op
    transform.yield
  }
}

// -----

// A pad gets a destination.
// CHECK-LABEL: func.func @pad_gets_destination(
// CHECK: tensor.empty
// CHECK: %[[FILL:.*]] = linalg.fill
// CHECK: tensor.insert_slice %arg0 into %[[FILL]][1, %arg2]
func.func @pad_gets_destination(%a: tensor<?x3xf32>, %v: f32, %n: index) -> tensor<?x?xf32> {
  %p = tensor.pad %a low[1, %n] high[2, 0] {
  ^bb0(%i: index, %j: index):
    tensor.yield %v : f32
  } : tensor<?x3xf32> to tensor<?x?xf32>
  return %p : tensor<?x?xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match ops{["tensor.pad"]} in %root : (!op) -> !op
    %new = transform.structured.rewrite_in_destination_passing_style %op : (!op) -> !op
    transform.yield
  }
}

// -----

// A pad that depends on the place becomes generic.
// CHECK-LABEL: func.func @pad_depends_on(
// CHECK: linalg.generic
// CHECK: linalg.index 0
// CHECK: tensor.insert_slice
func.func @pad_depends_on(%a: tensor<3xindex>) -> tensor<6xindex> {
  %p = tensor.pad %a low[1] high[2] {
  ^bb0(%i: index):
    tensor.yield %i : index
  } : tensor<3xindex> to tensor<6xindex>
  return %p : tensor<6xindex>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match ops{["tensor.pad"]} in %root : (!op) -> !op
    %new = transform.structured.rewrite_in_destination_passing_style %op : (!op) -> !op
    transform.yield
  }
}

// -----

// A nofold pad of nothing is a copy.
// CHECK-LABEL: func.func @nofold_pad_nothing(
// CHECK: bufferization.alloc_tensor
// CHECK: linalg.copy
func.func @nofold_pad_nothing(%a: tensor<3xf32>, %v: f32) -> tensor<3xf32> {
  %p = tensor.pad %a nofold low[0] high[0] {
  ^bb0(%i: index):
    tensor.yield %v : f32
  } : tensor<3xf32> to tensor<3xf32>
  return %p : tensor<3xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match ops{["tensor.pad"]} in %root : (!op) -> !op
    %new = transform.structured.rewrite_in_destination_passing_style %op : (!op) -> !op
    transform.yield
  }
}

// -----

// Elements are inserted one by one.
// CHECK-LABEL: func.func @elements_inserted_one(
// CHECK: tensor.empty
// CHECK-COUNT-4: tensor.insert
func.func @elements_inserted_one(%x: f32, %y: f32) -> tensor<2x2xf32> {
  %r = tensor.from_elements %x, %y, %y, %x : tensor<2x2xf32>
  return %r : tensor<2x2xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match ops{["tensor.from_elements"]} in %root : (!op) -> !op
    %new = transform.structured.rewrite_in_destination_passing_style %op : (!op) -> !op
    transform.yield
  }
}

// -----

// A generated tensor is a generic op.
// CHECK-LABEL: func.func @generated_tensor_generic(
// CHECK: tensor.empty(%arg0)
// CHECK: linalg.generic
// CHECK: arith.addi
func.func @generated_tensor_generic(%n: index) -> tensor<?x3xindex> {
  %r = tensor.generate %n {
  ^bb0(%i: index, %j: index):
    %s = arith.addi %i, %j : index
    tensor.yield %s : index
  } : tensor<?x3xindex>
  return %r : tensor<?x3xindex>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match ops{["tensor.generate"]} in %root : (!op) -> !op
    %new = transform.structured.rewrite_in_destination_passing_style %op : (!op) -> !op
    transform.yield
  }
}

// -----

// An input is computed in the init that is overwritten.
// CHECK-LABEL: func.func @input_computed_init(
// CHECK: %[[FILL:.*]] = linalg.fill ins(%arg0 : f32) outs(%arg1
// CHECK: outs(%[[FILL]]
func.func @input_computed_init(%v: f32, %c: tensor<4xf32>) -> tensor<4xf32> {
  %e = tensor.empty() : tensor<4xf32>
  %a = linalg.fill ins(%v : f32) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>],
      iterator_types = ["parallel"]} ins(%a : tensor<4xf32>) outs(%c : tensor<4xf32>) {
  ^bb0(%x: f32, %o: f32):
    %s = arith.mulf %x, %x : f32
    linalg.yield %s : f32
  } -> tensor<4xf32>
  return %r : tensor<4xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.structured.eliminate_empty_tensors %f : !op
    transform.yield
  }
}

// -----

// An elementwise op on tensors gets one loop.
// CHECK-LABEL: func.func @elementwise_op_on(
// CHECK: iterator_types = ["parallel"]
// CHECK: tensor.expand_shape
func.func @elementwise_op_on(%a: tensor<?x3xf32>, %c: tensor<?x3xf32>) -> tensor<?x3xf32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>],
      iterator_types = ["parallel", "parallel"]} ins(%a : tensor<?x3xf32>) outs(%c : tensor<?x3xf32>) {
  ^bb0(%x: f32, %o: f32):
    %s = arith.addf %x, %o : f32
    linalg.yield %s : f32
  } -> tensor<?x3xf32>
  return %r : tensor<?x3xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %new = transform.structured.flatten_elementwise %op : (!op) -> !op
    transform.yield
  }
}

// -----

// Flattened loops keep what linalg.index means.
// CHECK-LABEL: func.func @flattened_loops_keep(
// CHECK: memref.collapse_shape
// CHECK: arith.remsi
// CHECK: arith.divsi
func.func @flattened_loops_keep(%c: memref<2x3xindex>) {
  linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>],
      iterator_types = ["parallel", "parallel"]} outs(%c : memref<2x3xindex>) {
  ^bb0(%o: index):
    %i = linalg.index 0 : index
    %j = linalg.index 1 : index
    %s = arith.subi %i, %j : index
    linalg.yield %s : index
  }
  return
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %new = transform.structured.flatten_elementwise %op : (!op) -> !op
    transform.yield
  }
}

// -----

// A copy of buffers is a memref.copy.
// CHECK-LABEL: func.func @copy_buffers_memref(
// CHECK: memref.copy %arg0, %arg1
func.func @copy_buffers_memref(%a: memref<3x4xf32>, %c: memref<3x4xf32>) {
  linalg.copy ins(%a : memref<3x4xf32>) outs(%c : memref<3x4xf32>)
  return
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %new = transform.structured.linalg_copy_to_memref %op : (!op) -> !op
    transform.yield
  }
}

// -----

// An insertion gets a copy.
// CHECK-LABEL: func.func @insertion_gets_copy(
// CHECK: tensor.extract_slice %arg1[3]
// CHECK: %[[COPY:.*]] = linalg.copy
// CHECK: tensor.insert_slice %[[COPY]]
func.func @insertion_gets_copy(%a: tensor<2xf32>, %c: tensor<8xf32>) -> tensor<8xf32> {
  %r = tensor.insert_slice %a into %c[3] [2] [1] : tensor<2xf32> into tensor<8xf32>
  return %r : tensor<8xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match ops{["tensor.insert_slice"]} in %root : (!op) -> !op
    %new = transform.structured.insert_slice_to_copy %op : (!op) -> !op
    transform.yield
  }
}

// -----

// A filter is transposed.
// CHECK-LABEL: func.func @filter_transposed(
// CHECK: permutation = [1, 2, 3, 0]
// CHECK: linalg.conv_2d_nhwc_hwcf
func.func @filter_transposed(%a: tensor<1x4x4x2xf32>, %b: tensor<3x2x2x2xf32>, %c: tensor<1x3x3x3xf32>) -> tensor<1x3x3x3xf32> {
  %r = linalg.conv_2d_nhwc_fhwc {strides = dense<1> : tensor<2xi64>, dilations = dense<1> : tensor<2xi64>} ins(%a, %b : tensor<1x4x4x2xf32>, tensor<3x2x2x2xf32>) outs(%c : tensor<1x3x3x3xf32>) -> tensor<1x3x3x3xf32>
  return %r : tensor<1x3x3x3xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %new = transform.structured.transpose_conv2d %op : (!op) -> !op
    transform.yield
  }
}

// -----

// The left factor is transposed.
// CHECK-LABEL: func.func @left_factor_transposed(
// CHECK: linalg.transpose ins(%arg0
// CHECK: linalg.matmul indexing_maps
func.func @left_factor_transposed(%a: tensor<?x8xf32>, %b: tensor<8x4xf32>, %c: tensor<?x4xf32>) -> tensor<?x4xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<?x8xf32>, tensor<8x4xf32>) outs(%c : tensor<?x4xf32>) -> tensor<?x4xf32>
  return %r : tensor<?x4xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %new = transform.structured.transpose_matmul %op : (!op) -> !op
    transform.yield
  }
}

// -----

// The right factor of a batch is transposed.
// CHECK-LABEL: func.func @right_factor_batch(
// CHECK: linalg.transpose ins(%arg1
// CHECK: linalg.batch_matmul indexing_maps
func.func @right_factor_batch(%a: tensor<2x3x4xf32>, %b: tensor<2x4x5xf32>, %c: tensor<2x3x5xf32>) -> tensor<2x3x5xf32> {
  %r = linalg.batch_matmul ins(%a, %b : tensor<2x3x4xf32>, tensor<2x4x5xf32>) outs(%c : tensor<2x3x5xf32>) -> tensor<2x3x5xf32>
  return %r : tensor<2x3x5xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %new = transform.structured.transpose_matmul %op <rhs> : (!op) -> !op
    transform.yield
  }
}

// -----

// A named elementwise op is flattened.
// CHECK-LABEL: func.func @named_elementwise_op(
// CHECK: linalg.abs ins({{.*}} : memref<6xf32>)
func.func @named_elementwise_op(%a: memref<2x3xf32>, %c: memref<2x3xf32>) {
  linalg.abs ins(%a : memref<2x3xf32>) outs(%c : memref<2x3xf32>)
  return
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %new = transform.structured.flatten_elementwise %op : (!op) -> !op
    transform.yield
  }
}

// -----

// A fill is flattened.
// CHECK-LABEL: func.func @fill_flattened(
// CHECK: outs({{.*}} : memref<6xf32>)
func.func @fill_flattened(%v: f32, %c: memref<2x3xf32>) {
  linalg.fill ins(%v : f32) outs(%c : memref<2x3xf32>)
  return
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %new = transform.structured.flatten_elementwise %op : (!op) -> !op
    transform.yield
  }
}

// -----

// A filter in a buffer is transposed.
// CHECK-LABEL: func.func @filter_buffer_transposed(
// CHECK: memref.alloc
// CHECK: linalg.conv_2d_nhwc_hwcf
func.func @filter_buffer_transposed(%a: memref<1x4x4x2xf32>, %b: memref<3x2x2x2xf32>, %c: memref<1x3x3x3xf32>) {
  linalg.conv_2d_nhwc_fhwc {strides = dense<1> : tensor<2xi64>, dilations = dense<1> : tensor<2xi64>} ins(%a, %b : memref<1x4x4x2xf32>, memref<3x2x2x2xf32>) outs(%c : memref<1x3x3x3xf32>)
  return
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %new = transform.structured.transpose_conv2d %op : (!op) -> !op
    transform.yield
  }
}
