// RUN: gpuopt %s -canonicalize --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: @subscripts_are_composed
// CHECK: affine.for %[[I:.*]] = 0 to 8 {
// CHECK-NEXT: affine.store %arg1, %arg0[%[[I]] * 2 + 6, %[[I]]]
func.func @subscripts_are_composed(%m: memref<64x8xf32>, %x: f32) {
  %c8 = arith.constant 8 : index
  affine.for %i = 0 to %c8 {
    %j = affine.apply affine_map<(d0) -> (d0 + 3)>(%i)
    affine.store %x, %m[%j * 2, %i mod 8] : memref<64x8xf32>
  }
  return
}

// CHECK-LABEL: @tile_is_always_full
// CHECK: affine.for %{{.*}} to affine_map<(d0) -> (d0 + 8)>
func.func @tile_is_always_full(%m: memref<32xf32>, %x: f32) {
  affine.for %t = 0 to 32 step 8 {
    affine.for %i = affine_map<(d0) -> (d0)>(%t) to min affine_map<(d0) -> (d0 + 8, 32)>(%t) {
      affine.store %x, %m[%i] : memref<32xf32>
    }
  }
  return
}

// CHECK-LABEL: @nested_min
// CHECK-NEXT: affine.min affine_map<()[s0, s1] -> (16, s1, s0)>
func.func @nested_min(%a: index, %b: index) -> index {
  %0 = affine.min affine_map<()[s0] -> (s0, 16)>()[%a]
  %1 = affine.min affine_map<()[s0, s1] -> (s0, s1)>()[%0, %b]
  return %1 : index
}

// CHECK-LABEL: @digits_are_rejoined
// CHECK-NEXT: return %arg0
func.func @digits_are_rejoined(%a: index) -> index {
  %d:2 = affine.delinearize_index %a into (4, 8) : index, index
  %0 = affine.linearize_index [%d#0, %d#1] by (4, 8) : index
  return %0 : index
}
