// RUN: gpuopt %s --split-input-file --verify-diagnostics --pass-pipeline="builtin.module(func.func(convert-affine-for-to-gpu{gpu-block-dims=1 gpu-thread-dims=1}))"
// DIFFERS: mlir-opt does not look for iter_args.

func.func @rows(%m: memref<4x8xi32>, %h: memref<4xi32>, %z: i32) {
  // expected-error @+1 {{expected perfectly nested loops}}
  affine.for %r = 0 to 4 {
    affine.for %c = 0 to 8 {
      memref.store %z, %m[%r, %c] : memref<4x8xi32>
    }
    memref.store %z, %h[%r] : memref<4xi32>
  }
  return
}

// -----

func.func @total(%m: memref<16xi32>, %z: i32) -> i32 {
  // expected-error @+1 {{loops with iter_args cannot be mapped to the GPU}}
  %r = affine.for %i = 0 to 16 iter_args(%s = %z) -> i32 {
    %v = memref.load %m[%i] : memref<16xi32>
    %t = arith.addi %s, %v : i32
    affine.yield %t : i32
  }
  return %r : i32
}
