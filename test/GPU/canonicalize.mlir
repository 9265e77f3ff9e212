// RUN: gpuopt %s -canonicalize | FileCheck %s

// CHECK-LABEL: @in_a_launch
// CHECK: %[[ZERO:.*]] = arith.constant 0 : index
// CHECK: gpu.barrier
// CHECK-NEXT: %[[SUM:.*]] = gpu.all_reduce add %{{.*}} uniform
// CHECK: memref.store %[[SUM]], %{{.*}}[%[[ZERO]]]
func.func @in_a_launch(%n: index, %x: f32, %m: memref<?xf32>) {
  %one = arith.constant 1 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %one, %gy = %n, %gz = %n)
             threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) {
    gpu.barrier
    gpu.barrier
    %own = gpu.subgroup_reduce add %x cluster(size = 1) : (f32) -> f32
    %sum = gpu.all_reduce add %own {} : (f32) -> f32
    memref.store %sum, %m[%bx] : memref<?xf32>
    gpu.terminator
  }
  return
}

// CHECK-LABEL: @on_the_host
// CHECK-SAME: (%[[N:.*]]: index,
// CHECK-NEXT: return %[[N]]
func.func @on_the_host(%n: index, %source: memref<4xf32>) -> index {
  %zero = arith.constant 0 : index
  %nothing = gpu.wait async
  gpu.wait [%nothing]
  %unread = gpu.alloc (%n) : memref<?xf32>
  gpu.memcpy %unread, %source : memref<?xf32>, memref<4xf32>
  %size = memref.dim %unread, %zero : memref<?xf32>
  return %size : index
}
