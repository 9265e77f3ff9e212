// REQUIRES: llvmlite
// RUN: gpuopt-translate %s --emit=ptx --chip=sm_90 | FileCheck %s
// RUN: gpuopt-translate %s --emit=amdgcn | FileCheck %s --check-prefix=AMD

// CHECK-NOT: memrefCopy
// CHECK-COUNT-4: st.global
// AMD-NOT: memrefCopy
// AMD: global_store
func.func @main() {
  %c1 = arith.constant 1 : index
  %a = gpu.alloc host_shared () : memref<4x4xf32>
  %b = gpu.alloc host_shared () : memref<2x2xf32>
  %z = arith.constant 0.0 : f32
  gpu.memset %a, %z : memref<4x4xf32>, f32
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %p = memref.subview %a[0, 0] [2, 2] [1, 1] : memref<4x4xf32> to memref<2x2xf32, strided<[4, 1]>>
    memref.copy %p, %b : memref<2x2xf32, strided<[4, 1]>> to memref<2x2xf32>
    gpu.terminator
  }
  return
}
