// RUN: gpuopt %s -split-input-file -transform-interpreter -test-transform-dialect-erase-schedule | FileCheck %s

// A static matmul.
// CHECK-LABEL: func.func @static_matmul(
// CHECK: arith.mulf {{.*}} : vector<6x10x8xf32>
// CHECK: vector.multi_reduction <add>, {{.*}} [2]
func.func @static_matmul(%a: tensor<6x8xf32>, %b: tensor<8x10xf32>, %c: tensor<6x10xf32>) -> tensor<6x10xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<6x8xf32>, tensor<8x10xf32>) outs(%c : tensor<6x10xf32>) -> tensor<6x10xf32>
  return %r : tensor<6x10xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    transform.structured.vectorize %op : !op
    transform.yield
  }
}

// -----

// Dynamic loops are masked.
// CHECK-LABEL: func.func @dynamic_loops_masked(
// CHECK: vector.create_mask {{.*}} : vector<8x6xi1>
// CHECK: vector.mask {{.*}} vector.multi_reduction
// CHECK: vector.mask {{.*}} vector.transfer_write
func.func @dynamic_loops_masked(%a: tensor<?x?xf32>, %b: tensor<?x?xf32>, %c: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<?x?xf32>, tensor<?x?xf32>) outs(%c : tensor<?x?xf32>) -> tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    transform.structured.vectorize %op vector_sizes [8, 8, 6] : !op
    transform.yield
  }
}

// -----

// Dynamic loops that are said to fill their vectors are not.
// CHECK-LABEL: func.func @dynamic_loops_said(
// CHECK-NOT: vector.mask
// CHECK: vector.multi_reduction
func.func @dynamic_loops_said(%a: memref<?x?xf32>, %c: memref<?xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>],
      iterator_types = ["parallel", "reduction"]} ins(%a : memref<?x?xf32>) outs(%c : memref<?xf32>) {
  ^bb0(%x: f32, %o: f32):
    %s = arith.addf %x, %o : f32
    linalg.yield %s : f32
  }
  return
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    transform.structured.vectorize %op vector_sizes [5, 5] {assume_dynamic_dims_match_vec_sizes} : !op
    transform.yield
  }
}

// -----

// A scalable size.
// NOT SIMULATED
// CHECK-LABEL: func.func @scalable_size(
// CHECK: math.absf {{.*}} : vector<[8]xf32>
func.func @scalable_size(%a: tensor<?xf32>, %c: tensor<?xf32>) -> tensor<?xf32> {
  %r = linalg.abs ins(%a : tensor<?xf32>) outs(%c : tensor<?xf32>) -> tensor<?xf32>
  return %r : tensor<?xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    transform.structured.vectorize %op vector_sizes [[8]] : !op
    transform.yield
  }
}

// -----

// A named contraction.
// CHECK-LABEL: func.func @named_contraction(
// CHECK: vector.mask {{.*}} vector.contract
func.func @named_contraction(%a: tensor<?x?xf32>, %b: tensor<?x?xf32>, %c: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<?x?xf32>, tensor<?x?xf32>) outs(%c : tensor<?x?xf32>) -> tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    transform.structured.vectorize %op vector_sizes [8, 8, 6] {create_named_contraction} : !op
    transform.yield
  }
}

// -----

// A reduction to a scalar.
// CHECK-LABEL: func.func @reduction_scalar(
// CHECK: vector.multi_reduction <add>, {{.*}} vector<8xf32> to f32
func.func @reduction_scalar(%a: tensor<5xf32>, %b: tensor<5xf32>, %c: tensor<f32>) -> tensor<f32> {
  %r = linalg.dot ins(%a, %b : tensor<5xf32>, tensor<5xf32>) outs(%c : tensor<f32>) -> tensor<f32>
  return %r : tensor<f32>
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

// Loop counters are steps.
// CHECK-LABEL: func.func @loop_counters_steps(
// CHECK: vector.step : vector<4xindex>
// CHECK: vector.transpose
// CHECK: arith.muli
func.func @loop_counters_steps(%c: tensor<3x4xindex>) -> tensor<3x4xindex> {
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (j, i)>],
      iterator_types = ["parallel", "parallel"]} outs(%c : tensor<3x4xindex>) {
  ^bb0(%o: index):
    %i = linalg.index 0 : index
    %j = linalg.index 1 : index
    %n = affine.apply affine_map<(i, j) -> (i * 10 + j)>(%i, %j)
    linalg.yield %n : index
  } -> tensor<3x4xindex>
  return %r : tensor<3x4xindex>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    transform.structured.vectorize %op : !op
    transform.yield
  }
}

// -----

// Elements from anywhere are gathered.
// CHECK-LABEL: func.func @elements_from_anywhere(
// CHECK: vector.gather
func.func @elements_from_anywhere(%t: tensor<6x8xf32>, %n: index, %c: tensor<3x4xf32>) -> tensor<3x4xf32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>],
      iterator_types = ["parallel", "parallel"]} outs(%c : tensor<3x4xf32>) {
  ^bb0(%o: f32):
    %i = linalg.index 0 : index
    %j = linalg.index 1 : index
    %e = tensor.extract %t[%j, %i] : tensor<6x8xf32>
    linalg.yield %e : f32
  } -> tensor<3x4xf32>
  return %r : tensor<3x4xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    transform.structured.vectorize %op {vectorize_nd_extract} : !op
    transform.yield
  }
}

// -----

// Elements in a row are read together.
// CHECK-LABEL: func.func @elements_row_read(
// CHECK-NOT: vector.gather
// CHECK: vector.transfer_read %arg0
func.func @elements_row_read(%t: tensor<6x8xf32>, %n: index, %c: tensor<1x4xf32>) -> tensor<1x4xf32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>],
      iterator_types = ["parallel", "parallel"]} outs(%c : tensor<1x4xf32>) {
  ^bb0(%o: f32):
    %i = linalg.index 0 : index
    %j = linalg.index 1 : index
    %k = arith.addi %j, %n : index
    %e = tensor.extract %t[%n, %k] : tensor<6x8xf32>
    linalg.yield %e : f32
  } -> tensor<1x4xf32>
  return %r : tensor<1x4xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    transform.structured.vectorize %op {vectorize_nd_extract} : !op
    transform.yield
  }
}

// -----

// One element is read for all lanes.
// CHECK-LABEL: func.func @one_element_read(
// CHECK-NOT: vector.gather
// CHECK: vector.transfer_read %arg0
func.func @one_element_read(%t: tensor<6x8xf32>, %n: index, %c: tensor<1x4xf32>) -> tensor<1x4xf32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>],
      iterator_types = ["parallel", "parallel"]} outs(%c : tensor<1x4xf32>) {
  ^bb0(%o: f32):
    %i = linalg.index 0 : index
    %j = linalg.index 1 : index
    %e = tensor.extract %t[%n, %n] : tensor<6x8xf32>
    linalg.yield %e : f32
  } -> tensor<1x4xf32>
  return %r : tensor<1x4xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    transform.structured.vectorize %op {vectorize_nd_extract} : !op
    transform.yield
  }
}

// -----

// A gather is masked.
// CHECK-LABEL: func.func @gather_masked(
// CHECK: vector.mask {{.*}} vector.gather
func.func @gather_masked(%t: tensor<6x8xf32>, %n: index, %c: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>],
      iterator_types = ["parallel", "parallel"]} outs(%c : tensor<?x?xf32>) {
  ^bb0(%o: f32):
    %i = linalg.index 0 : index
    %j = linalg.index 1 : index
    %e = tensor.extract %t[%j, %i] : tensor<6x8xf32>
    linalg.yield %e : f32
  } -> tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    transform.structured.vectorize %op vector_sizes [8, 8] {vectorize_nd_extract} : !op
    transform.yield
  }
}

// -----

// A convolution is a contraction for each tap.
// CHECK-LABEL: func.func @convolution_contraction_for(
// CHECK-COUNT-2: vector.contract
func.func @convolution_contraction_for(%a: tensor<2x6x3xf32>, %b: tensor<2x3x4xf32>, %c: tensor<2x5x4xf32>) -> tensor<2x5x4xf32> {
  %r = linalg.conv_1d_nwc_wcf {strides = dense<1> : tensor<1xi64>, dilations = dense<1> : tensor<1xi64>} ins(%a, %b : tensor<2x6x3xf32>, tensor<2x3x4xf32>) outs(%c : tensor<2x5x4xf32>) -> tensor<2x5x4xf32>
  return %r : tensor<2x5x4xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    transform.structured.vectorize %op : !op
    transform.yield
  }
}

// -----

// A strided convolution with channels first.
// CHECK-LABEL: func.func @strided_convolution_with(
// CHECK: vector.transpose
// CHECK-COUNT-6: vector.contract
func.func @strided_convolution_with(%a: memref<1x2x7xf32>, %b: memref<3x2x2xf32>, %c: memref<1x3x3xf32>) {
  linalg.conv_1d_ncw_fcw {strides = dense<2> : tensor<1xi64>, dilations = dense<2> : tensor<1xi64>} ins(%a, %b : memref<1x2x7xf32>, memref<3x2x2xf32>) outs(%c : memref<1x3x3xf32>)
  return
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    transform.structured.vectorize %op : !op
    transform.yield
  }
}

// -----

// A convolution without channels.
// CHECK-LABEL: func.func @convolution_without_channels(
// CHECK-COUNT-3: vector.outerproduct
func.func @convolution_without_channels(%a: tensor<7xf32>, %b: tensor<3xf32>, %c: tensor<5xf32>) -> tensor<5xf32> {
  %r = linalg.conv_1d ins(%a, %b : tensor<7xf32>, tensor<3xf32>) outs(%c : tensor<5xf32>) -> tensor<5xf32>
  return %r : tensor<5xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    transform.structured.vectorize %op : !op
    transform.yield
  }
}

// -----

// A depthwise convolution.
// CHECK-LABEL: func.func @depthwise_convolution(
// CHECK-COUNT-2: vector.fma
func.func @depthwise_convolution(%a: tensor<2x5x3xf32>, %b: tensor<2x3xf32>, %c: tensor<2x4x3xf32>) -> tensor<2x4x3xf32> {
  %r = linalg.depthwise_conv_1d_nwc_wc {strides = dense<1> : tensor<1xi64>, dilations = dense<1> : tensor<1xi64>} ins(%a, %b : tensor<2x5x3xf32>, tensor<2x3xf32>) outs(%c : tensor<2x4x3xf32>) -> tensor<2x4x3xf32>
  return %r : tensor<2x4x3xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    transform.structured.vectorize %op : !op
    transform.yield
  }
}

// -----

// A depthwise convolution of narrow integers.
// CHECK-LABEL: func.func @depthwise_convolution_narrow(
// CHECK: arith.extsi
// CHECK: arith.muli
// CHECK: arith.addi
func.func @depthwise_convolution_narrow(%a: tensor<1x5x2xi8>, %b: tensor<2x2xi8>, %c: tensor<1x2x2xi32>) -> tensor<1x2x2xi32> {
  %r = linalg.depthwise_conv_1d_nwc_wc {strides = dense<2> : tensor<1xi64>, dilations = dense<1> : tensor<1xi64>} ins(%a, %b : tensor<1x5x2xi8>, tensor<2x2xi8>) outs(%c : tensor<1x2x2xi32>) -> tensor<1x2x2xi32>
  return %r : tensor<1x2x2xi32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    transform.structured.vectorize %op : !op
    transform.yield
  }
}

// -----

// A pooling.
// CHECK-LABEL: func.func @pooling(
// CHECK-COUNT-3: arith.maximumf
func.func @pooling(%a: tensor<1x6x2xf32>, %b: tensor<3xf32>, %c: tensor<1x4x2xf32>) -> tensor<1x4x2xf32> {
  %r = linalg.pooling_nwc_max {strides = dense<1> : tensor<1xi64>, dilations = dense<1> : tensor<1xi64>} ins(%a, %b : tensor<1x6x2xf32>, tensor<3xf32>) outs(%c : tensor<1x4x2xf32>) -> tensor<1x4x2xf32>
  return %r : tensor<1x4x2xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    transform.structured.vectorize %op : !op
    transform.yield
  }
}

// -----

// A pooling with channels first.
// CHECK-LABEL: func.func @pooling_with_channels(
// CHECK: vector.transpose
// CHECK: arith.addf
func.func @pooling_with_channels(%a: tensor<1x2x6xf32>, %b: tensor<2xf32>, %c: tensor<1x2x3xf32>) -> tensor<1x2x3xf32> {
  %r = linalg.pooling_ncw_sum {strides = dense<2> : tensor<1xi64>, dilations = dense<1> : tensor<1xi64>} ins(%a, %b : tensor<1x2x6xf32>, tensor<2xf32>) outs(%c : tensor<1x2x3xf32>) -> tensor<1x2x3xf32>
  return %r : tensor<1x2x3xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    transform.structured.vectorize %op : !op
    transform.yield
  }
}

// -----

// Dynamic channels of a depthwise convolution are masked.
// CHECK-LABEL: func.func @dynamic_channels_depthwise(
// CHECK: vector.mask
// CHECK: vector.fma
func.func @dynamic_channels_depthwise(%a: tensor<1x5x?xf32>, %b: tensor<2x?xf32>, %c: tensor<1x4x?xf32>) -> tensor<1x4x?xf32> {
  %r = linalg.depthwise_conv_1d_nwc_wc {strides = dense<1> : tensor<1xi64>, dilations = dense<1> : tensor<1xi64>} ins(%a, %b : tensor<1x5x?xf32>, tensor<2x?xf32>) outs(%c : tensor<1x4x?xf32>) -> tensor<1x4x?xf32>
  return %r : tensor<1x4x?xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    transform.structured.vectorize %op vector_sizes [1, 4, 8, 2] : !op
    transform.yield
  }
}

// -----

// A pad is a masked read.
// CHECK-LABEL: func.func @pad_masked_read(
// CHECK: vector.mask {{.*}} vector.transfer_read %arg0[{{.*}}], %arg1
// CHECK: vector.transfer_write
func.func @pad_masked_read(%a: tensor<?x3xf32>, %v: f32, %n: index) -> tensor<6x4xf32> {
  %p = tensor.pad %a low[0, 0] high[%n, 1] {
  ^bb0(%i: index, %j: index):
    tensor.yield %v : f32
  } : tensor<?x3xf32> to tensor<6x4xf32>
  return %p : tensor<6x4xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match ops{["tensor.pad"]} in %root : (!op) -> !op
    transform.structured.vectorize %op vector_sizes [6, 4] : !op
    transform.yield
  }
}

// -----

// A pack.
// CHECK-LABEL: func.func @pack(
// CHECK: vector.transfer_read
// CHECK: vector.shape_cast {{.*}} to vector<3x2x2x3xf32>
// CHECK: vector.transpose
func.func @pack(%a: tensor<5x6xf32>, %c: tensor<2x3x2x3xf32>) -> tensor<2x3x2x3xf32> {
  %zero = arith.constant 0.0 : f32
  %r = linalg.pack %a padding_value(%zero : f32) outer_dims_perm = [1, 0] inner_dims_pos = [0, 1] inner_tiles = [2, 3] into %c : tensor<5x6xf32> -> tensor<2x3x2x3xf32>
  return %r : tensor<2x3x2x3xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match ops{["linalg.pack"]} in %root : (!op) -> !op
    transform.structured.vectorize %op : !op
    transform.yield
  }
}

// -----

// An unpack.
// CHECK-LABEL: func.func @unpack(
// CHECK: vector.transpose
// CHECK: vector.shape_cast {{.*}} to vector<6x6xf32>
func.func @unpack(%a: tensor<3x2x2x3xf32>, %c: tensor<5x6xf32>) -> tensor<5x6xf32> {
  %r = linalg.unpack %a inner_dims_pos = [0, 1] inner_tiles = [2, 3] into %c : tensor<3x2x2x3xf32> -> tensor<5x6xf32>
  return %r : tensor<5x6xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match ops{["linalg.unpack"]} in %root : (!op) -> !op
    transform.structured.vectorize %op : !op
    transform.yield
  }
}

// -----

// An insertion.
// CHECK-LABEL: func.func @insertion(
// CHECK: vector.transfer_write {{.*}} : vector<2x3xf32>, tensor<4x5x6xf32>
func.func @insertion(%a: tensor<2x3xf32>, %c: tensor<4x5x6xf32>) -> tensor<4x5x6xf32> {
  %r = tensor.insert_slice %a into %c[1, 2, 3] [1, 2, 3] [1, 1, 1] : tensor<2x3xf32> into tensor<4x5x6xf32>
  return %r : tensor<4x5x6xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match ops{["tensor.insert_slice"]} in %root : (!op) -> !op
    transform.structured.vectorize %op : !op
    transform.yield
  }
}

// -----

// All that is in a function: a matmul ends as a contraction.
// CHECK-LABEL: func.func @all_function_matmul(
// CHECK: vector.contract {{.*}} : vector<6x8xf32>, vector<8x10xf32> into vector<6x10xf32>
func.func @all_function_matmul(%a: tensor<6x8xf32>, %b: tensor<8x10xf32>, %c: tensor<6x10xf32>) -> tensor<6x10xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<6x8xf32>, tensor<8x10xf32>) outs(%c : tensor<6x10xf32>) -> tensor<6x10xf32>
  return %r : tensor<6x10xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    %new = transform.structured.vectorize_children_and_apply_patterns %f : (!op) -> !op
    transform.yield
  }
}

// -----

// A contraction absorbs the extensions of its factors.
// CHECK-LABEL: func.func @contraction_absorbs_extensions(
// CHECK: vector.contract {{.*}} : vector<2x4xf16>, vector<4x3xf16> into vector<2x3xf32>
func.func @contraction_absorbs_extensions(%a: tensor<2x4xf16>, %b: tensor<4x3xf16>, %c: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<2x4xf16>, tensor<4x3xf16>) outs(%c : tensor<2x3xf32>) -> tensor<2x3xf32>
  return %r : tensor<2x3xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    %new = transform.structured.vectorize_children_and_apply_patterns %f {fold_type_extensions_into_contract} : (!op) -> !op
    transform.yield
  }
}

// -----

// Contractions and permutations are left on request.
// CHECK-LABEL: func.func @contractions_permutations_left(
// CHECK: permutation_map
// CHECK: vector.multi_reduction
func.func @contractions_permutations_left(%a: tensor<6x8xf32>, %b: tensor<8x10xf32>, %c: tensor<6x10xf32>) -> tensor<6x10xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<6x8xf32>, tensor<8x10xf32>) outs(%c : tensor<6x10xf32>) -> tensor<6x10xf32>
  return %r : tensor<6x10xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    %new = transform.structured.vectorize_children_and_apply_patterns %f {disable_multi_reduction_to_contract_patterns,
        disable_transfer_permutation_map_lowering_patterns} : (!op) -> !op
    transform.yield
  }
}

// -----

// A depthwise convolution is flattened.
// CHECK-LABEL: func.func @depthwise_convolution_flattened(
// CHECK: vector.shuffle
// CHECK: vector.fma {{.*}} : vector<1x12xf32>
func.func @depthwise_convolution_flattened(%a: tensor<1x5x3xf32>, %b: tensor<2x3xf32>, %c: tensor<1x4x3xf32>) -> tensor<1x4x3xf32> {
  %r = linalg.depthwise_conv_1d_nwc_wc {strides = dense<1> : tensor<1xi64>, dilations = dense<1> : tensor<1xi64>} ins(%a, %b : tensor<1x5x3xf32>, tensor<2x3xf32>) outs(%c : tensor<1x4x3xf32>) -> tensor<1x4x3xf32>
  return %r : tensor<1x4x3xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    %new = transform.structured.vectorize_children_and_apply_patterns %f {flatten_1d_depthwise_conv} : (!op) -> !op
    transform.yield
  }
}

// -----

// A copy of buffers is two transfers.
// CHECK-LABEL: func.func @copy_buffers_two(
// CHECK: vector.transfer_write {{.*}} vector<2x3xf32>
// CHECK: vector.transfer_write {{.*}} vector<f32>
func.func @copy_buffers_two(%a: memref<2x3xf32>, %c: memref<2x3xf32>, %x: memref<f32>, %y: memref<f32>) {
  memref.copy %a, %c : memref<2x3xf32> to memref<2x3xf32>
  memref.copy %x, %y : memref<f32> to memref<f32>
  return
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    %new = transform.structured.vectorize_children_and_apply_patterns %f : (!op) -> !op
    transform.yield
  }
}

// -----

// A pad becomes a fill and an insertion.
// CHECK-LABEL: func.func @pad_becomes_fill(
// CHECK: vector.broadcast %arg1
// CHECK-COUNT-2: vector.transfer_write
func.func @pad_becomes_fill(%a: tensor<2x3xf32>, %v: f32) -> tensor<4x5xf32> {
  %p = tensor.pad %a low[1, 0] high[1, 2] {
  ^bb0(%i: index, %j: index):
    tensor.yield %v : f32
  } : tensor<2x3xf32> to tensor<4x5xf32>
  return %p : tensor<4x5xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    %new = transform.structured.vectorize_children_and_apply_patterns %f {vectorize_padding} : (!op) -> !op
    transform.yield
  }
}

// -----

// All that is in a function: loop counters end as constants.
// CHECK-LABEL: func.func @all_function_loop(
// CHECK: dense<[0, 1, 2]>
func.func @all_function_loop(%c: tensor<3xindex>) -> tensor<3xindex> {
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>],
      iterator_types = ["parallel"]} outs(%c : tensor<3xindex>) {
  ^bb0(%o: index):
    %n = linalg.index 0 : index
    linalg.yield %n : index
  } -> tensor<3xindex>
  return %r : tensor<3xindex>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    %new = transform.structured.vectorize_children_and_apply_patterns %f : (!op) -> !op
    transform.yield
  }
}

// -----

// A dynamic pack is masked.
// NOT SIMULATED
// CHECK-LABEL: func.func @dynamic_pack_masked(
// CHECK: vector.mask {{.*}} vector.transfer_read
// CHECK: vector.mask {{.*}} vector.transfer_write
func.func @dynamic_pack_masked(%a: tensor<?x?xf32>, %c: tensor<?x?x2x2xf32>) -> tensor<?x?x2x2xf32> {
  %zero = arith.constant 0.0 : f32
  %r = linalg.pack %a padding_value(%zero : f32) inner_dims_pos = [1, 0] inner_tiles = [2, 2] into %c : tensor<?x?xf32> -> tensor<?x?x2x2xf32>
  return %r : tensor<?x?x2x2xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match ops{["linalg.pack"]} in %root : (!op) -> !op
    transform.structured.vectorize %op vector_sizes [4, 4, 2, 2] : !op
    transform.yield
  }
}

// -----

// A dynamic unpack is masked.
// CHECK-LABEL: func.func @dynamic_unpack_masked(
// CHECK: vector.mask {{.*}} vector.transfer_read
// CHECK: vector.mask {{.*}} vector.transfer_write
func.func @dynamic_unpack_masked(%a: tensor<?x?x1x1xf32>, %c: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %r = linalg.unpack %a inner_dims_pos = [1, 0] inner_tiles = [1, 1] into %c : tensor<?x?x1x1xf32> -> tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match ops{["linalg.unpack"]} in %root : (!op) -> !op
    transform.structured.vectorize %op vector_sizes [8, 6, 1, 1] : !op
    transform.yield
  }
}

// -----

// An unpack of scalable tiles.
// NOT SIMULATED
// CHECK-LABEL: func.func @unpack_scalable_tiles(
// CHECK: vector.shape_cast {{.*}} to vector<4x[8]xf32>
func.func @unpack_scalable_tiles(%a: tensor<?x?x?x2xf32>, %c: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %c8 = arith.constant 8 : index
  %scale = vector.vscale
  %n = arith.muli %scale, %c8 : index
  %r = linalg.unpack %a inner_dims_pos = [1, 0] inner_tiles = [%n, 2] into %c : tensor<?x?x?x2xf32> -> tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match ops{["linalg.unpack"]} in %root : (!op) -> !op
    transform.structured.vectorize %op vector_sizes [2, 1, [8], 2] : !op
    transform.yield
  }
}

// -----

// A dynamic pad.
// CHECK-LABEL: func.func @dynamic_pad(
// CHECK: vector.mask {{.*}} vector.transfer_read
// CHECK: tensor.empty
// CHECK: vector.mask {{.*}} vector.transfer_write
func.func @dynamic_pad(%a: tensor<?x?xf32>, %n: index) -> tensor<?x?xf32> {
  %zero = arith.constant 0.0 : f32
  %p = tensor.pad %a low[0, 0] high[%n, %n] {
  ^bb0(%i: index, %j: index):
    tensor.yield %zero : f32
  } : tensor<?x?xf32> to tensor<?x?xf32>
  return %p : tensor<?x?xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match ops{["tensor.pad"]} in %root : (!op) -> !op
    transform.structured.vectorize %op vector_sizes [8, 8] : !op
    transform.yield
  }
}

// -----

// A dynamic insertion into a filled tensor reads the filling.
// CHECK-LABEL: func.func @dynamic_insertion_into(
// CHECK: vector.transfer_read %arg0[{{.*}}], %arg1
func.func @dynamic_insertion_into(%a: tensor<?x2xf32>, %v: f32) -> tensor<8x2xf32> {
  %c0 = arith.constant 0 : index
  %d = tensor.dim %a, %c0 : tensor<?x2xf32>
  %e = tensor.empty() : tensor<8x2xf32>
  %f = linalg.fill ins(%v : f32) outs(%e : tensor<8x2xf32>) -> tensor<8x2xf32>
  %r = tensor.insert_slice %a into %f[0, 0] [%d, 2] [1, 1] : tensor<?x2xf32> into tensor<8x2xf32>
  return %r : tensor<8x2xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match ops{["tensor.insert_slice"]} in %root : (!op) -> !op
    transform.structured.vectorize %op : !op
    transform.yield
  }
}

// -----

// A static insertion with larger vectors.
// CHECK-LABEL: func.func @static_insertion_with(
// CHECK: vector.mask {{.*}} vector.transfer_read
func.func @static_insertion_with(%a: tensor<3x1xf32>, %v: f32) -> tensor<9x8xf32> {
  %e = tensor.empty() : tensor<9x8xf32>
  %f = linalg.fill ins(%v : f32) outs(%e : tensor<9x8xf32>) -> tensor<9x8xf32>
  %r = tensor.insert_slice %a into %f[0, 2] [3, 1] [1, 1] : tensor<3x1xf32> into tensor<9x8xf32>
  return %r : tensor<9x8xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match ops{["tensor.insert_slice"]} in %root : (!op) -> !op
    transform.structured.vectorize %op vector_sizes [8, 1] : !op
    transform.yield
  }
}

// -----

// A fill of a buffer without dimensions.
// CHECK-LABEL: func.func @fill_buffer_without(
// CHECK: vector.broadcast %arg0 : f32 to vector<f32>
func.func @fill_buffer_without(%v: f32, %c: memref<f32>) {
  linalg.fill ins(%v : f32) outs(%c : memref<f32>)
  return
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    transform.structured.vectorize %op : !op
    transform.yield
  }
}

// -----

// A blocked matmul.
// CHECK-LABEL: func.func @blocked_matmul(
// CHECK: vector.multi_reduction <add>, {{.*}} [2, 5]
func.func @blocked_matmul(%a: memref<2x3x4x1xf32>, %b: memref<2x3x4x1xf32>, %c: memref<2x2x4x4xf32>) {
  linalg.mmt4d ins(%a, %b : memref<2x3x4x1xf32>, memref<2x3x4x1xf32>) outs(%c : memref<2x2x4x4xf32>)
  return
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    transform.structured.vectorize %op : !op
    transform.yield
  }
}

// -----

// A reduction of truth values.
// CHECK-LABEL: func.func @reduction_truth_values(
// CHECK: vector.multi_reduction <xor>
func.func @reduction_truth_values(%a: tensor<3x4xi1>, %c: tensor<3xi1>) -> tensor<3xi1> {
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>],
      iterator_types = ["parallel", "reduction"]} ins(%a : tensor<3x4xi1>) outs(%c : tensor<3xi1>) {
  ^bb0(%x: i1, %o: i1):
    %s = arith.xori %x, %o : i1
    linalg.yield %s : i1
  } -> tensor<3xi1>
  return %r : tensor<3xi1>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    transform.structured.vectorize %op : !op
    transform.yield
  }
}

// -----

// A scalable reduction.
// NOT SIMULATED
// CHECK-LABEL: func.func @scalable_reduction(
// CHECK: vector.multi_reduction <add>, {{.*}} vector<1x[8]xf32> to vector<1xf32>
func.func @scalable_reduction(%a: tensor<?x?xf32>, %c: tensor<?xf32>) -> tensor<?xf32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>],
      iterator_types = ["parallel", "reduction"]} ins(%a : tensor<?x?xf32>) outs(%c : tensor<?xf32>) {
  ^bb0(%x: f32, %o: f32):
    %s = arith.addf %x, %o : f32
    linalg.yield %s : f32
  } -> tensor<?xf32>
  return %r : tensor<?xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    transform.structured.vectorize %op vector_sizes [1, [8]] : !op
    transform.yield
  }
}

// -----

// An operand that is indexed by zero.
// CHECK: affine_map<(d0, d1) -> (d0, 0)>
// CHECK-LABEL: func.func @operand_indexed_zero(
// CHECK: arith.addf
func.func @operand_indexed_zero(%a: tensor<3x1xf32>, %c: tensor<3x4xf32>) -> tensor<3x4xf32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, 0)>, affine_map<(i, j) -> (i, j)>],
      iterator_types = ["parallel", "parallel"]} ins(%a : tensor<3x1xf32>) outs(%c : tensor<3x4xf32>) {
  ^bb0(%x: f32, %o: f32):
    %s = arith.addf %x, %o : f32
    linalg.yield %s : f32
  } -> tensor<3x4xf32>
  return %r : tensor<3x4xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    transform.structured.vectorize %op : !op
    transform.yield
  }
}

// -----

// A transpose and a broadcast.
// CHECK-LABEL: func.func @transpose_broadcast(
// CHECK-NOT: linalg.
// CHECK: vector.transfer_write
func.func @transpose_broadcast(%a: tensor<2x3xf32>, %c: tensor<3x4x2xf32>) -> tensor<3x4x2xf32> {
  %et = tensor.empty() : tensor<3x2xf32>
  %t = linalg.transpose ins(%a : tensor<2x3xf32>) outs(%et : tensor<3x2xf32>) permutation = [1, 0]
  %r = linalg.broadcast ins(%t : tensor<3x2xf32>) outs(%c : tensor<3x4x2xf32>) dimensions = [1]
  return %r : tensor<3x4x2xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    %new = transform.structured.vectorize_children_and_apply_patterns %f : (!op) -> !op
    transform.yield
  }
}

// -----

// A scalar from outside is broadcast.
// CHECK-LABEL: func.func @scalar_from_outside(
// CHECK: vector.broadcast %arg2
// CHECK: arith.select
func.func @scalar_from_outside(%a: tensor<?xf32>, %c: tensor<?xf32>, %v: f32) -> tensor<?xf32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>],
      iterator_types = ["parallel"]} ins(%a : tensor<?xf32>) outs(%c : tensor<?xf32>) {
  ^bb0(%x: f32, %o: f32):
    %m = arith.cmpf olt, %x, %v : f32
    %s = arith.select %m, %v, %o : f32
    linalg.yield %s : f32
  } -> tensor<?xf32>
  return %r : tensor<?xf32>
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

// A masked row of elements.
// CHECK-LABEL: func.func @masked_row_elements(
// CHECK: vector.mask {{.*}} vector.transfer_read %arg0
func.func @masked_row_elements(%t: tensor<6x8xf32>, %n: index, %c: tensor<1x?xf32>) -> tensor<1x?xf32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>],
      iterator_types = ["parallel", "parallel"]} outs(%c : tensor<1x?xf32>) {
  ^bb0(%o: f32):
    %i = linalg.index 0 : index
    %j = linalg.index 1 : index
    %k = arith.addi %j, %n : index
    %e = tensor.extract %t[%n, %k] : tensor<6x8xf32>
    linalg.yield %e : f32
  } -> tensor<1x?xf32>
  return %r : tensor<1x?xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    transform.structured.vectorize %op vector_sizes [1, 8] {vectorize_nd_extract} : !op
    transform.yield
  }
}

// -----

// A column of elements is gathered.
// CHECK-LABEL: func.func @column_elements_gathered(
// CHECK: vector.gather
func.func @column_elements_gathered(%t: tensor<6x8xf32>, %n: index, %c: tensor<4x1xf32>) -> tensor<4x1xf32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>],
      iterator_types = ["parallel", "parallel"]} outs(%c : tensor<4x1xf32>) {
  ^bb0(%o: f32):
    %i = linalg.index 0 : index
    %j = linalg.index 1 : index
    %e = tensor.extract %t[%i, %n] : tensor<6x8xf32>
    linalg.yield %e : f32
  } -> tensor<4x1xf32>
  return %r : tensor<4x1xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    %new = transform.structured.vectorize_children_and_apply_patterns %f {vectorize_nd_extract} : (!op) -> !op
    transform.yield
  }
}

// -----

// A tensor without dimensions is read once.
// CHECK-LABEL: func.func @tensor_without_dimensions(
// CHECK: vector.transfer_read %arg0[]
func.func @tensor_without_dimensions(%t: tensor<f32>, %c: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>],
      iterator_types = ["parallel", "parallel"]} outs(%c : tensor<2x3xf32>) {
  ^bb0(%o: f32):
    %e = tensor.extract %t[] : tensor<f32>
    linalg.yield %e : f32
  } -> tensor<2x3xf32>
  return %r : tensor<2x3xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    transform.structured.vectorize %op {vectorize_nd_extract} : !op
    transform.yield
  }
}

// -----

// A convolution extends its factors.
// CHECK-LABEL: func.func @convolution_extends_factors(
// CHECK: vector.contract
func.func @convolution_extends_factors(%a: tensor<1x3x2xf16>, %b: tensor<2x2x2xf16>, %c: tensor<1x2x2xf32>) -> tensor<1x2x2xf32> {
  %r = linalg.conv_1d_nwc_wcf {strides = dense<1> : tensor<1xi64>, dilations = dense<1> : tensor<1xi64>} ins(%a, %b : tensor<1x3x2xf16>, tensor<2x2x2xf16>) outs(%c : tensor<1x2x2xf32>) -> tensor<1x2x2xf32>
  return %r : tensor<1x2x2xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    transform.structured.vectorize %op : !op
    transform.yield
  }
}

// -----

// A named contraction of mixed precision.
// CHECK-LABEL: func.func @named_contraction_mixed(
// CHECK: vector.contract {{.*}} : vector<2x4xf16>, vector<4x3xf16> into vector<2x3xf32>
func.func @named_contraction_mixed(%a: tensor<2x4xf16>, %b: tensor<4x3xf16>, %c: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<2x4xf16>, tensor<4x3xf16>) outs(%c : tensor<2x3xf32>) -> tensor<2x3xf32>
  return %r : tensor<2x3xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    transform.structured.vectorize %op {create_named_contraction} : !op
    transform.yield
  }
}

// -----

// All that is in a function: a pad of the ends is one read.
// CHECK-LABEL: func.func @all_function_pad(
// CHECK: vector.transfer_write
// CHECK: vector.transfer_read %arg0
func.func @all_function_pad(%a: tensor<?x3xf32>, %v: f32, %n: index) -> tensor<6x4xf32> {
  %p = tensor.pad %a low[0, 0] high[%n, 1] {
  ^bb0(%i: index, %j: index):
    tensor.yield %v : f32
  } : tensor<?x3xf32> to tensor<6x4xf32>
  return %p : tensor<6x4xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    %new = transform.structured.vectorize_children_and_apply_patterns %f {vectorize_padding} : (!op) -> !op
    transform.yield
  }
}
