// RUN: gpuopt %s -canonicalize --mlir-print-local-scope | FileCheck %s

#id = affine_map<(i, j) -> (i, j)>

// CHECK-LABEL: @buffer_casts_and_empty_buffers
// CHECK-NEXT: linalg.exp ins(%arg0 : memref<4xf32>) outs(%arg0 : memref<4xf32>)
// CHECK-NEXT: return
func.func @buffer_casts_and_empty_buffers(%a: memref<4xf32>, %none: memref<0xf32>) {
  %cast = memref.cast %a : memref<4xf32> to memref<?xf32>
  linalg.exp ins(%cast : memref<?xf32>) outs(%cast : memref<?xf32>)
  linalg.exp ins(%none : memref<0xf32>) outs(%none : memref<0xf32>)
  linalg.copy ins(%a : memref<4xf32>) outs(%a : memref<4xf32>)
  return
}

// CHECK-LABEL: @static_sizes_spread
// CHECK: [[R:%.*]] = linalg.matmul ins({{.*}} : tensor<4x8xf32>, tensor<8x2xf32>) outs({{.*}} : tensor<4x2xf32>)
// CHECK-NEXT: return [[R]]
func.func @static_sizes_spread(%a: tensor<4x8xf32>, %b: tensor<?x?xf32>) -> tensor<4x2xf32> {
  %cast = tensor.cast %a : tensor<4x8xf32> to tensor<?x?xf32>
  %0 = linalg.matmul ins(%cast, %b : tensor<?x?xf32>, tensor<?x?xf32>) outs(%b : tensor<?x?xf32>) -> tensor<?x?xf32>
  %1 = tensor.cast %0 : tensor<?x?xf32> to tensor<4x2xf32>
  return %1 : tensor<4x2xf32>
}

// CHECK-LABEL: @identity_and_single_iteration
// CHECK-NEXT: [[ZERO:%.*]] = arith.constant 0 : index
// CHECK: linalg.yield [[ZERO]]
// CHECK: return %arg0,
func.func @identity_and_single_iteration(%a: tensor<1x4xindex>, %e: tensor<1x4xindex>) -> (tensor<1x4xindex>, tensor<1x4xindex>) {
  %0 = linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel", "parallel"]} ins(%a : tensor<1x4xindex>) outs(%e : tensor<1x4xindex>) {
  ^bb0(%x: index, %old: index):
    linalg.yield %x : index
  } -> tensor<1x4xindex>
  %1 = linalg.generic {indexing_maps = [#id], iterator_types = ["parallel", "parallel"]} outs(%e : tensor<1x4xindex>) {
  ^bb0(%old: index):
    %i = linalg.index 0 : index
    linalg.yield %i : index
  } -> tensor<1x4xindex>
  return %0, %1 : tensor<1x4xindex>, tensor<1x4xindex>
}

// CHECK-LABEL: @a_fill_absorbs_what_follows
// CHECK: [[R:%.*]] = linalg.fill ins(%arg0 : f32) outs({{.*}} : tensor<3x4x2xf32>)
// CHECK-NOT: linalg.
// CHECK: return [[R]], %arg0
func.func @a_fill_absorbs_what_follows(%x: f32, %a: tensor<2x4xf32>, %b: tensor<4x2xf32>, %p: tensor<3x4x2xf32>, %i: index) -> (tensor<3x4x2xf32>, f32) {
  %0 = linalg.fill ins(%x : f32) outs(%a : tensor<2x4xf32>) -> tensor<2x4xf32>
  %1 = linalg.transpose ins(%0 : tensor<2x4xf32>) outs(%b : tensor<4x2xf32>) permutation = [1, 0]
  %2 = linalg.copy ins(%1 : tensor<4x2xf32>) outs(%b : tensor<4x2xf32>) -> tensor<4x2xf32>
  %3 = tensor.collapse_shape %2 [[0, 1]] : tensor<4x2xf32> into tensor<8xf32>
  %4 = tensor.pad %3 low[1] high[3] {
  ^bb0(%j: index):
    tensor.yield %x : f32
  } : tensor<8xf32> to tensor<12xf32>
  %5 = tensor.concat dim(0) %4, %4 : (tensor<12xf32>, tensor<12xf32>) -> tensor<24xf32>
  %6 = tensor.expand_shape %5 [[0, 1]] output_shape [3, 8] : tensor<24xf32> into tensor<3x8xf32>
  %7 = linalg.pack %6 inner_dims_pos = [1] inner_tiles = [2] into %p : tensor<3x8xf32> -> tensor<3x4x2xf32>
  %8 = tensor.extract %3[%i] : tensor<8xf32>
  return %7, %8 : tensor<3x4x2xf32>, f32
}

// CHECK-LABEL: @padding_that_a_fill_has_written
// CHECK-NEXT: [[FILL:%.*]] = linalg.fill
// CHECK-NEXT: [[FIRST:%.*]] = tensor.insert_slice %arg1 into [[FILL]][0] [2]
// CHECK-NEXT: tensor.insert_slice %arg1 into [[FIRST]][5] [2]
func.func @padding_that_a_fill_has_written(%x: f32, %a: tensor<2xf32>, %e: tensor<8xf32>) -> tensor<8xf32> {
  %0 = linalg.fill ins(%x : f32) outs(%e : tensor<8xf32>) -> tensor<8xf32>
  %1 = tensor.insert_slice %a into %0[0] [2] [1] : tensor<2xf32> into tensor<8xf32>
  %2 = tensor.pad %a low[1] high[1] {
  ^bb0(%j: index):
    tensor.yield %x : f32
  } : tensor<2xf32> to tensor<4xf32>
  %3 = tensor.insert_slice %2 into %1[4] [4] [1] : tensor<4xf32> into tensor<8xf32>
  return %3 : tensor<8xf32>
}

// CHECK-LABEL: @transposes_merge_and_go_before_broadcasts
// CHECK: [[T:%.*]] = linalg.transpose ins(%arg0 : {{.*}} permutation = [1, 0]
// CHECK-NEXT: [[B:%.*]] = linalg.broadcast ins([[T]] : {{.*}} outs(%arg3 : {{.*}} dimensions = [2, 0]
// CHECK-NEXT: return [[B]]
func.func @transposes_merge_and_go_before_broadcasts(%a: tensor<2x3xf32>, %b: tensor<2x3x4xf32>, %c: tensor<2x3x4x5xf32>, %d: tensor<5x3x4x2xf32>) -> tensor<5x3x4x2xf32> {
  %0 = linalg.broadcast ins(%a : tensor<2x3xf32>) outs(%b : tensor<2x3x4xf32>) dimensions = [2]
  %1 = linalg.broadcast ins(%0 : tensor<2x3x4xf32>) outs(%c : tensor<2x3x4x5xf32>) dimensions = [3]
  %2 = linalg.transpose ins(%1 : tensor<2x3x4x5xf32>) outs(%d : tensor<5x3x4x2xf32>) permutation = [3, 1, 2, 0]
  return %2 : tensor<5x3x4x2xf32>
}

// CHECK-LABEL: @transposes_cancel
// CHECK-NEXT: return %arg0
func.func @transposes_cancel(%a: tensor<2x3xf32>, %b: tensor<3x2xf32>) -> tensor<2x3xf32> {
  %0 = linalg.transpose ins(%a : tensor<2x3xf32>) outs(%b : tensor<3x2xf32>) permutation = [1, 0]
  %1 = linalg.transpose ins(%0 : tensor<3x2xf32>) outs(%a : tensor<2x3xf32>) permutation = [1, 0]
  return %1 : tensor<2x3xf32>
}

// CHECK-LABEL: @packs_cancel_and_fold
// CHECK-NEXT: [[ONES:%.*]] = arith.constant dense<1> : tensor<2x4xi8>
// CHECK-NEXT: return %arg0, %arg1, [[ONES]]
func.func @packs_cancel_and_fold(%a: tensor<8xi8>, %p: tensor<2x4xi8>, %x: i8) -> (tensor<8xi8>, tensor<2x4xi8>, tensor<2x4xi8>) {
  %0 = linalg.pack %a padding_value(%x : i8) inner_dims_pos = [0] inner_tiles = [4] into %p : tensor<8xi8> -> tensor<2x4xi8>
  %1 = linalg.unpack %0 inner_dims_pos = [0] inner_tiles = [4] into %a : tensor<2x4xi8> -> tensor<8xi8>
  %2 = linalg.unpack %p inner_dims_pos = [0] inner_tiles = [4] into %a : tensor<2x4xi8> -> tensor<8xi8>
  %3 = linalg.pack %2 inner_dims_pos = [0] inner_tiles = [4] into %p : tensor<8xi8> -> tensor<2x4xi8>
  %ones = arith.constant dense<1> : tensor<8xi8>
  %4 = linalg.pack %ones inner_dims_pos = [0] inner_tiles = [4] into %p : tensor<8xi8> -> tensor<2x4xi8>
  return %1, %3, %4 : tensor<8xi8>, tensor<2x4xi8>, tensor<2x4xi8>
}

// CHECK-LABEL: @packs_share_sizes
// CHECK: linalg.pack {{.*}} : tensor<3x8xi8> -> tensor<3x2x4xi8>
// CHECK: linalg.unpack {{.*}} : tensor<3x2x4xi8> -> tensor<3x8xi8>
func.func @packs_share_sizes(%a: tensor<3x8xi8>, %p: tensor<?x2x4xi8>) -> (tensor<?x2x4xi8>, tensor<3x8xi8>) {
  %cast = tensor.cast %a : tensor<3x8xi8> to tensor<?x8xi8>
  %0 = linalg.pack %cast inner_dims_pos = [1] inner_tiles = [4] into %p : tensor<?x8xi8> -> tensor<?x2x4xi8>
  %1 = linalg.unpack %p inner_dims_pos = [1] inner_tiles = [4] into %a : tensor<?x2x4xi8> -> tensor<3x8xi8>
  return %0, %1 : tensor<?x2x4xi8>, tensor<3x8xi8>
}

// CHECK-LABEL: @unpack_straight_into_its_slice
// CHECK-NEXT: [[DEST:%.*]] = tensor.extract_slice %arg1[0] [7]
// CHECK-NEXT: [[R:%.*]] = linalg.unpack {{.*}} into [[DEST]]
// CHECK-NEXT: return [[R]]
func.func @unpack_straight_into_its_slice(%p: tensor<2x4xi8>, %a: tensor<8xi8>, %x: i8) -> tensor<7xi8> {
  %0 = linalg.fill ins(%x : i8) outs(%a : tensor<8xi8>) -> tensor<8xi8>
  %1 = linalg.unpack %p inner_dims_pos = [0] inner_tiles = [4] into %0 : tensor<2x4xi8> -> tensor<8xi8>
  %2 = tensor.extract_slice %1[0] [7] [1] : tensor<8xi8> to tensor<7xi8>
  return %2 : tensor<7xi8>
}
