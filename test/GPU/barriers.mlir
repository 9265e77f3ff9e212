// RUN: gpuopt %s -gpu-eliminate-barriers | FileCheck %s
// DIFFERS: mlir-opt removes the barriers of the last two functions, which makes races.

// CHECK-LABEL: @only_reads_follow
// CHECK: memref.store
// CHECK-NEXT: gpu.barrier
// CHECK-NOT: gpu.barrier
func.func @only_reads_follow(%n: index, %x: f32, %m: memref<?xf32>) {
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n)
             threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) {
    %own = memref.alloca() : memref<f32>
    memref.store %x, %m[%tx] : memref<?xf32>
    gpu.barrier
    %a = memref.load %m[%ty] : memref<?xf32>
    gpu.barrier
    memref.store %a, %own[] : memref<f32>
    gpu.terminator
  }
  return
}

// CHECK-LABEL: @next_iteration_writes
// CHECK: memref.store
// CHECK-NEXT: gpu.barrier
// CHECK: memref.load
// CHECK-NEXT: gpu.barrier
func.func @next_iteration_writes(%n: index, %x: f32, %m: memref<?xf32>) {
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n)
             threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) {
    %last = scf.for %i = %bx to %n step %sx iter_args(%v = %x) -> f32 {
      memref.store %v, %m[%tx] : memref<?xf32>
      gpu.barrier
      %next = memref.load %m[%ty] : memref<?xf32>
      gpu.barrier
      scf.yield %next : f32
    }
    gpu.terminator
  }
  return
}

// CHECK-LABEL: @through_a_reinterpret_cast
// CHECK: gpu.barrier
func.func @through_a_reinterpret_cast(%n: index, %x: f32) {
  %m = memref.alloc() : memref<64xf32>
  %view = memref.reinterpret_cast %m to offset: [0], sizes: [8, 8], strides: [8, 1] : memref<64xf32> to memref<8x8xf32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n)
             threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) {
    memref.store %x, %m[%tx] : memref<64xf32>
    gpu.barrier
    memref.store %x, %view[%ty, %tx] : memref<8x8xf32>
    gpu.terminator
  }
  return
}

// CHECK-LABEL: func.func @synchronize
// CHECK-NEXT: gpu.barrier
func.func @synchronize() {
  gpu.barrier
  return
}
func.func @caller() {
  call @synchronize() : () -> ()
  return
}
