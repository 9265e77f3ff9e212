// REQUIRES: llvmlite
// RUN: gpuopt-translate %s --emit=ptx --chip=sm_90 | FileCheck %s
// RUN: gpuopt-translate %s --emit=amdgcn | FileCheck %s --check-prefix=AMD

// CHECK-NOT: malloc
// CHECK: .shared .align 8 .b8 {{.*}}[256];
// CHECK: st.shared
// AMD-NOT: malloc
// AMD: .amdhsa_group_segment_fixed_size 256
func.func @main() {
  %c1 = arith.constant 1 : index
  %n = arith.constant 32 : index
  %m = memref.alloc() : memref<32xindex>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %n, %sy = %c1, %sz = %c1)  {
    %s = memref.alloc() : memref<32xindex, #gpu.address_space<workgroup>>
    memref.store %tx, %s[%tx] : memref<32xindex, #gpu.address_space<workgroup>>
    gpu.barrier
    %x = memref.load %s[%c1] : memref<32xindex, #gpu.address_space<workgroup>>
    gpu.printf "%lld ", %x : index
    gpu.terminator
  }
  return
}
