// RUN: gpuopt %s -convert-gpu-to-llvm 2>&1 | FileCheck %s --check-prefixes=CHECK,NVVM
// RUN: gpuopt %s -convert-gpu-to-llvm='target=rocdl chipset=gfx1100 index-bitwidth=32 use-bare-ptr-memref-call-conv' 2>&1 \
// RUN:   | FileCheck %s --check-prefixes=CHECK,ROCDL
// RUN: gpuopt %s -convert-gpu-to-llvm=target=spv 2>&1 | FileCheck %s --check-prefixes=CHECK,SPV
// RUN: gpuopt %s -convert-gpu-to-llvm=host=false | FileCheck %s --check-prefix=KERNELS
// RUN: not gpuopt %s -convert-gpu-to-llvm=chipset=gfx90a 2>&1 | FileCheck %s --check-prefix=CHIP
// RUN: not gpuopt %s -convert-gpu-to-llvm=index-bitwidth=-1 2>&1 | FileCheck %s --check-prefix=WIDTH

// CHECK-NOT: warning
// CHECK: llvm.func @main(
// CHECK: llvm.call @mgpuMemAlloc
// NVVM: gpu.launch_func {{.*}} args(%{{[0-9]+}} : !llvm.ptr, %{{[0-9]+}} : !llvm.ptr, %{{[0-9]+}} : i64
// ROCDL: gpu.launch_func {{.*}} args(%{{[0-9]+}} : !llvm.ptr, %{{[0-9]+}} : i32, %arg1 : f32)
// NVVM: llvm.func @main_kernel({{.*}}nvvm.kernel
// ROCDL: llvm.func @main_kernel(%arg0: !llvm.ptr, %arg1: i32, %arg2: f32) {{.*}}rocdl.kernel
// SPV: llvm.func spir_kernelcc @main_kernel({{.*}}intel_reqd_sub_group_size = 32
// CHECK-NOT: {{unrealized|vector\.|math\.|scf\.|arith\.}}
// CHECK: llvm.intr.trunc
// CHECK-NOT: {{unrealized|vector\.|math\.|scf\.|arith\.|gpu\.}}

// KERNELS: func.func @main(
// KERNELS: gpu.alloc
// KERNELS: llvm.func @main_kernel(

// CHIP: error: 'gfx90a' is no chipset of NVIDIA's, such as sm_80; for AMD's GPUs, add target=rocdl
// WIDTH: error: index-bitwidth must be a width
func.func @main(%n: index, %pad: f32) {
  %one = arith.constant 1 : index
  %data = gpu.alloc () : memref<8x8xf32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %one, %gy = %one, %gz = %one)
             threads(%tx, %ty, %tz) in (%sx = %n, %sy = %one, %sz = %one) {
    %tile = vector.transfer_read %data[%tx, %n], %pad : memref<8x8xf32>, vector<2x2xf32>
    %turned = vector.transpose %tile, [1, 0] : vector<2x2xf32> to vector<2x2xf32>
    vector.transfer_write %turned, %data[%tx, %n] : vector<2x2xf32>, memref<8x8xf32>
    %whole = math.trunc %pad : f32
    %sum = gpu.subgroup_reduce add %whole : (f32) -> f32
    memref.store %sum, %data[%tx, %tx] : memref<8x8xf32>
    gpu.terminator
  }
  gpu.dealloc %data : memref<8x8xf32>
  return
}
