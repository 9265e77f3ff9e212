// REQUIRES: llvmlite
// RUN: gpuopt-translate %s --emit=ptx --chip=sm_90 | FileCheck %s
// RUN: gpuopt-translate %s --emit=ptx --module=main_kernel_0 | FileCheck %s --check-prefix=ONE
// RUN: gpuopt-translate %s --emit=amdgcn --chip=gfx90a 2>&1 | FileCheck %s --check-prefix=AMD
// RUN: gpuopt-translate %s --emit=llvm --chip=sm_80 | FileCheck %s --check-prefix=HOST

// Both kernels are outlined as @main_kernel, so in one text the second takes its module's name.
// CHECK: .version 8.0
// CHECK-NEXT: .target sm_90
// CHECK-NOT: .extern
// CHECK: .entry main_kernel(
// CHECK: ex2.approx
// CHECK: .entry main_kernel_0(
// CHECK: ex2.approx
// CHECK: neg.f32

// ONE: .target sm_75
// ONE: .entry main_kernel(
// ONE: neg.f32
// ONE-NOT: .entry

// AMD: warning: calls of __ocml_tanh_f32 stay external
// AMD: .amdgcn_target "amdgcn-amd-amdhsa--gfx90a"
// AMD: .amdhsa_kernel main_kernel_0

// HOST: @main_kernel_binary = internal constant {{.*}}.target sm_80
// HOST: call void @mgpuLaunchKernel(
func.func @main(%x: f32, %out: memref<f32>) {
  %one = arith.constant 1 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %one, %gy = %one, %gz = %one)
             threads(%tx, %ty, %tz) in (%sx = %one, %sy = %one, %sz = %one) {
    %y = math.tanh %x : f32
    memref.store %y, %out[] : memref<f32>
    gpu.terminator
  }
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %one, %gy = %one, %gz = %one)
             threads(%tx, %ty, %tz) in (%sx = %one, %sy = %one, %sz = %one) {
    %y = math.tanh %x : f32
    %z = arith.negf %y : f32
    memref.store %z, %out[] : memref<f32>
    gpu.terminator
  }
  return
}
