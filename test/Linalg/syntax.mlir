// RUN: gpuopt %s --verify-roundtrip --mlir-print-local-scope | FileCheck %s

#id = affine_map<(i, j) -> (i, j)>
#swap = affine_map<(i, j) -> (j, i)>
#lhs_swapped = affine_map<(m, n, k) -> (k, m)>
#rhs = affine_map<(m, n, k) -> (k, n)>
#out = affine_map<(m, n, k) -> (m, n)>

// CHECK-LABEL: @generic
// CHECK: linalg.generic {doc = "twice", indexing_maps = {{.*}}, iterator_types = ["parallel", "parallel"], library_call = "f"}
// CHECK-SAME: attrs = {early, late} {
// CHECK-NEXT: ^bb0(%in: f32, %out: f32):
// CHECK-NEXT: linalg.index 1 : index
func.func @generic(%a: memref<4x?xf32>) {
  linalg.generic {early, library_call = "f", doc = "twice", indexing_maps = [#id, #id], iterator_types = ["parallel", "parallel"]}
      ins(%a : memref<4x?xf32>) outs(%a : memref<4x?xf32>) attrs = {late} {
  ^bb0(%x: f32, %old: f32):
    %j = linalg.index 1 : index
    linalg.yield %x : f32
  }
  return
}

// CHECK-LABEL: @one_payload_op_is_short
// CHECK-NEXT: %mapped = linalg.map { arith.subf } ins(
// CHECK-NEXT: %mapped_0 = linalg.map ins(
// CHECK-NEXT: (%in: f32, %{{.*}}: f32, %init: f32) {
// CHECK: %reduced = linalg.reduce { arith.maximumf {fastmath = #arith.fastmath<nnan>} } {{.*}} dimensions = [1]
func.func @one_payload_op_is_short(%a: tensor<4x8xf32>, %v: tensor<4xf32>) {
  %0 = linalg.map ins(%a, %a : tensor<4x8xf32>, tensor<4x8xf32>) outs(%a : tensor<4x8xf32>) (%x: f32, %y: f32, %old: f32) {
    %d = arith.subf %x, %y : f32
    linalg.yield %d : f32
  }
  %1 = linalg.map ins(%a, %a : tensor<4x8xf32>, tensor<4x8xf32>) outs(%a : tensor<4x8xf32>) (%x: f32, %y: f32, %old: f32) {
    %d = arith.subf %y, %x : f32
    linalg.yield %d : f32
  }
  %2 = linalg.reduce { arith.maximumf {fastmath = #arith.fastmath<nnan>} } ins(%a : tensor<4x8xf32>) outs(%v : tensor<4xf32>) dimensions = [1]
  return
}

// CHECK-LABEL: @rearranging
// CHECK-NEXT: %transposed = linalg.transpose {{.*}} permutation = [1, 0] {tag}
// CHECK-NEXT: %broadcasted = linalg.broadcast {{.*}} dimensions = [1]
func.func @rearranging(%a: tensor<4x8xf32>, %b: tensor<8x4xf32>, %v: tensor<4xf32>) {
  %0 = linalg.transpose ins(%a : tensor<4x8xf32>) outs(%b : tensor<8x4xf32>) permutation = [1, 0] {tag}
  %1 = linalg.broadcast ins(%v : tensor<4xf32>) outs(%a : tensor<4x8xf32>) dimensions = [1]
  return
}

// CHECK-LABEL: @only_unusual_maps_are_shown
// CHECK-NEXT: linalg.matmul ins(
// CHECK-NEXT: linalg.matmul indexing_maps = [{{.*}}] {cast = #linalg.type_fn<cast_unsigned>} ins(
// CHECK-NEXT: linalg.contract indexing_maps = [
// CHECK-NEXT: linalg.batch_matmul ins(
// CHECK-NEXT: linalg.batch_reduce_matmul ins(
// CHECK-NEXT: linalg.elementwise kind=#linalg.elementwise_kind<erf> ins(
// CHECK-NEXT: linalg.elementwise kind=#linalg.elementwise_kind<erf> indexing_maps = [
func.func @only_unusual_maps_are_shown(%a: memref<4x4xf32>, %i: memref<4x4xi8>, %b: memref<2x4x4xf32>) {
  linalg.matmul indexing_maps = [affine_map<(m, n, k) -> (m, k)>, #rhs, #out] ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%a : memref<4x4xf32>)
  linalg.matmul indexing_maps = [#lhs_swapped, #rhs, #out] {cast = #linalg.type_fn<cast_unsigned>} ins(%i, %i : memref<4x4xi8>, memref<4x4xi8>) outs(%a : memref<4x4xf32>)
  linalg.contract indexing_maps = [#lhs_swapped, #rhs, #out] ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%a : memref<4x4xf32>)
  linalg.batch_matmul ins(%b, %b : memref<2x4x4xf32>, memref<2x4x4xf32>) outs(%b : memref<2x4x4xf32>)
  linalg.batch_reduce_matmul ins(%b, %b : memref<2x4x4xf32>, memref<2x4x4xf32>) outs(%a : memref<4x4xf32>)
  linalg.elementwise kind=#linalg.elementwise_kind<erf> indexing_maps = [#id, #id] ins(%a : memref<4x4xf32>) outs(%a : memref<4x4xf32>)
  linalg.elementwise kind=#linalg.elementwise_kind<erf> indexing_maps = [#swap, #id] ins(%a : memref<4x4xf32>) outs(%a : memref<4x4xf32>)
  return
}

// CHECK-LABEL: @packing
// CHECK-NEXT: [[PACK:%pack]] = linalg.pack %arg0 padding_value(%arg2 : f32) outer_dims_perm = [1, 0] inner_dims_pos = [0, 1] inner_tiles = [4, %arg3]
// CHECK-NEXT: %unpack = linalg.unpack [[PACK]] outer_dims_perm
func.func @packing(%a: tensor<7x9xf32>, %p: tensor<?x2x4x?xf32>, %x: f32, %n: index) {
  %0 = linalg.pack %a padding_value(%x : f32) outer_dims_perm = [1, 0] inner_dims_pos = [0, 1] inner_tiles = [4, %n] into %p : tensor<7x9xf32> -> tensor<?x2x4x?xf32>
  %1 = linalg.unpack %0 outer_dims_perm = [1, 0] inner_dims_pos = [0, 1] inner_tiles = [4, %n] into %a : tensor<?x2x4x?xf32> -> tensor<7x9xf32>
  return
}

// CHECK-LABEL: @aggregates
// CHECK-NEXT: linalg.softmax dimension(3)
// CHECK-NEXT: linalg.winograd_filter_transform fmr(F_4_3)
// CHECK-NEXT: linalg.winograd_input_transform fmr(F_4_3)
// CHECK-NEXT: linalg.winograd_output_transform fmr(F_4_3)
func.func @aggregates(%f: tensor<2x3x3x5xf32>, %g: tensor<6x6x5x2xf32>, %i: tensor<1x10x6x5xf32>, %t: tensor<6x6x2x1x1x5xf32>, %o: tensor<1x8x4x5xf32>) {
  %0 = linalg.softmax dimension(3) ins(%f : tensor<2x3x3x5xf32>) outs(%f : tensor<2x3x3x5xf32>) -> tensor<2x3x3x5xf32>
  %1 = linalg.winograd_filter_transform fmr(F_4_3) ins(%f : tensor<2x3x3x5xf32>) outs(%g : tensor<6x6x5x2xf32>) -> tensor<6x6x5x2xf32>
  %2 = linalg.winograd_input_transform fmr(F_4_3) ins(%i : tensor<1x10x6x5xf32>) outs(%t : tensor<6x6x2x1x1x5xf32>) -> tensor<6x6x2x1x1x5xf32>
  %3 = linalg.winograd_output_transform fmr(F_4_3) ins(%t : tensor<6x6x2x1x1x5xf32>) outs(%o : tensor<1x8x4x5xf32>) -> tensor<1x8x4x5xf32>
  return
}

// CHECK-LABEL: @properties_in_brackets(
// CHECK-NEXT: linalg.copy {cast = #linalg.type_fn<cast_unsigned>} ins(
func.func @properties_in_brackets(%a: memref<4xi8>, %b: memref<4xi32>) {
  linalg.copy <{cast = #linalg.type_fn<cast_unsigned>, operandSegmentSizes = array<i32: 1, 1>}> ins(%a : memref<4xi8>) outs(%b : memref<4xi32>)
  return
}
