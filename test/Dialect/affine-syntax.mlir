// RUN: gpuopt %s --mlir-print-local-scope | FileCheck %s
// RUN: gpuopt %s --mlir-print-op-generic | gpuopt --mlir-print-local-scope | FileCheck %s

func.func @all(%m: memref<64xf32>, %n: index) {
  // CHECK: affine.for %[[I:.*]] = 0 to min affine_map<()[s0] -> (s0, 32)>()[%arg1] step 2 {
  affine.for %i = 0 to min affine_map<()[s0] -> (s0, 32)>()[%n] step 2 {
    // CHECK: affine.load %arg0[%[[I]] * 2 + symbol(%arg1)]
    %v = affine.load %m[%i + %i + symbol(%n)] : memref<64xf32>
    // CHECK: affine.if affine_set<(d0) : (-d0 + 8 >= 0)>(%[[I]]) {
    affine.if affine_set<(d0) : (d0 <= 8)>(%i) {
      // CHECK: affine.prefetch %arg0[%[[I]] + 8], read, locality<3>, data
      affine.prefetch %m[%i + 8], read, locality<3>, data : memref<64xf32>
    }
    // CHECK: affine.dma_wait %arg0[0], %arg1 : memref<64xf32>
    affine.dma_wait %m[0], %n : memref<64xf32>
  }
  // CHECK: affine.parallel (%[[J:.*]]) = (max(%arg1, 1)) to (64) step (4) reduce ("addf") -> (f32) {
  %sum = affine.parallel (%j) = (max(%n, 1)) to (64) step (4) reduce ("addf") -> f32 {
    %v = affine.load %m[%j] : memref<64xf32>
    affine.yield %v : f32
  }
  // CHECK: %[[D:.*]]:2 = affine.delinearize_index %arg1 into (8) : index, index
  // CHECK: affine.linearize_index disjoint [%[[D]]#1, %[[D]]#0] by (8, %arg1) : index
  %d:2 = affine.delinearize_index %n into (8) : index, index
  %l = affine.linearize_index disjoint [%d#1, %d#0] by (8, %n) : index
  return
}
