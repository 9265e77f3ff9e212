// REQUIRES: llvmlite
// RUN: gpuopt-translate %s --emit=ptx --chip=sm_90 | FileCheck %s
// RUN: gpuopt-translate %s --emit=amdgcn | FileCheck %s --check-prefix=AMD

// CHECK: %dynamic_smem_size
// AMD: s_load_dword {{.*}}, 0x1c
// AMD: .amdhsa_user_sgpr_dispatch_ptr 1
func.func @main() {
  %c1 = arith.constant 1 : index
  %n = arith.constant 65536 : i32
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) dynamic_shared_memory_size %n {
    %c0 = arith.constant 0 : index
    %s = gpu.dynamic_shared_memory : memref<?xi8, #gpu.address_space<workgroup>>
    %d = memref.dim %s, %c0 : memref<?xi8, #gpu.address_space<workgroup>>
    gpu.printf "%ld\n", %d : index
    gpu.terminator
  }
  return
}
