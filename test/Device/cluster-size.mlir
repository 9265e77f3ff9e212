// RUN: gpuopt %s -gpu-kernel-outlining -convert-gpu-to-nvvm | FileCheck %s
// DIFFERS: in mlir-opt the kernel reads the number of clusters.

// CHECK: %[[BLOCKS:.*]] = nvvm.read.ptx.sreg.cluster.nctaid.x
// CHECK: %[[SIZE:.*]] = llvm.sext %[[BLOCKS]]
// CHECK: llvm.store %[[SIZE]]
func.func @host(%out: memref<index>, %n: index) {
  gpu.launch clusters(%cx, %cy, %cz) in (%kx = %n, %ky = %n, %kz = %n)
             blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n)
             threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) {
    memref.store %kx, %out[] : memref<index>
    gpu.terminator
  }
  return
}
