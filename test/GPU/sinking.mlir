// RUN: gpuopt %s -gpu-launch-sink-index-computations -gpu-kernel-outlining | FileCheck %s

// The size sinks, as its memref is captured anyway. The comparison would need %limit as well.
// CHECK: gpu.func @f_kernel(%[[M:.*]]: memref<?xi1>, %[[SMALL:.*]]: i1)
// CHECK: %[[ZERO:.*]] = arith.constant 0 : index
// CHECK: %[[SIZE:.*]] = memref.dim %[[M]], %[[ZERO]]
// CHECK: memref.store %[[SMALL]], %[[M]][%[[SIZE]]]
func.func @f(%m: memref<?xi1>, %n: index, %limit: index) {
  %zero = arith.constant 0 : index
  %size = memref.dim %m, %zero : memref<?xi1>
  %small = arith.cmpi ult, %size, %limit : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n)
             threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) {
    memref.store %small, %m[%size] : memref<?xi1>
    gpu.terminator
  }
  return
}
