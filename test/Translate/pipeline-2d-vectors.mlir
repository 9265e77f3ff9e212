// REQUIRES: llvmlite
// RUN: gpuopt %s -gpu-lower-to-nvvm-pipeline=cubin-format=isa | FileCheck %s

// A transfer of two dimensions is lowered all the way, with no cast left to stop the translation.
// CHECK: gpu.launch_func @host_kernel::@host_kernel
// CHECK: gpu.binary @host_kernel {{.*}}ld.global{{.*}}add.rn.f32{{.*}}st.global
func.func @host(%a: memref<2x4xf32>, %b: memref<2x4xf32>, %pad: f32) {
  %one = arith.constant 1 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %one, %gy = %one, %gz = %one)
             threads(%tx, %ty, %tz) in (%sx = %one, %sy = %one, %sz = %one) {
    %v = vector.transfer_read %a[%tx, %tx], %pad {in_bounds = [true, true]} : memref<2x4xf32>, vector<2x4xf32>
    %d = arith.addf %v, %v : vector<2x4xf32>
    vector.transfer_write %d, %b[%tx, %tx] {in_bounds = [true, true]} : vector<2x4xf32>, memref<2x4xf32>
    gpu.terminator
  }
  return
}
