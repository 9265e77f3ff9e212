// RUN: gpuopt %s -normalize-memrefs -fold-memref-alias-ops | filecheck %s

#tiled = affine_map<(i) -> (i floordiv 4, i mod 4)>

// CHECK-LABEL: func.func private @external(memref<2x4xf32>) -> memref<2x4xf32>
func.func private @external(memref<8xf32, #tiled>) -> memref<8xf32, #tiled>

// CHECK-LABEL: func.func @through_a_call(
// CHECK-SAME: %[[I:.*]]: index) -> f32
// CHECK: memref.alloc() : memref<2x4xf32>
// CHECK: affine.load %{{.*}}[symbol(%[[I]]) floordiv 4, symbol(%[[I]]) mod 4] : memref<2x4xf32>
func.func @through_a_call(%i: index) -> f32 {
  %a = memref.alloc() : memref<8xf32, #tiled>
  %b = call @external(%a) : (memref<8xf32, #tiled>) -> memref<8xf32, #tiled>
  %0 = affine.load %b[%i] : memref<8xf32, #tiled>
  return %0 : f32
}

// CHECK-LABEL: func.func @dynamic_tiles(
// CHECK: %[[TILES:.*]] = affine.apply
// CHECK: memref.alloc(%[[TILES]], %{{.*}}) : memref<?x?xf32>
func.func @dynamic_tiles(%n: index) -> memref<?xf32, #tiled> {
  %a = memref.alloc(%n) : memref<?xf32, #tiled>
  return %a : memref<?xf32, #tiled>
}

// CHECK-LABEL: func.func @slice_of_slice(
// CHECK-SAME: %[[A:.*]]: memref<8x16xf32>
// CHECK: memref.subview %[[A]][%{{.*}}, %{{.*}}] [1, 2] [1, 1]
// CHECK: vector.transfer_read %[[A]][
// CHECK: vector.store %{{.*}}, %[[A]][
func.func @slice_of_slice(%a: memref<8x16xf32>, %i: index, %pad: f32) -> memref<2xf32, strided<[1], offset: ?>> {
  %row = memref.subview %a[%i, 4] [1, 8] [1, 1] : memref<8x16xf32> to memref<8xf32, strided<[1], offset: ?>>
  %pair = memref.subview %row[%i] [2] [1] : memref<8xf32, strided<[1], offset: ?>> to memref<2xf32, strided<[1], offset: ?>>
  %0 = vector.transfer_read %row[%i], %pad {in_bounds = [true]} : memref<8xf32, strided<[1], offset: ?>>, vector<2xf32>
  vector.store %0, %row[%i] : memref<8xf32, strided<[1], offset: ?>>, vector<2xf32>
  return %pair : memref<2xf32, strided<[1], offset: ?>>
}
