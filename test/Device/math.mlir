// RUN: gpuopt %s -convert-gpu-to-nvvm | FileCheck %s --check-prefix=NVVM
// RUN: gpuopt %s -convert-gpu-to-rocdl=chipset=gfx90a | FileCheck %s --check-prefix=ROCDL

gpu.module @m {
  // NVVM: llvm.func @half(
  // NVVM: %[[WIDE:.*]] = llvm.fpext %arg0 : f16 to f32
  // NVVM: %[[SIN:.*]] = llvm.call @__nv_fast_sinf(%[[WIDE]])
  // NVVM: llvm.fptrunc %[[SIN]] : f32 to f16
  // ROCDL: llvm.call @__ocml_sin_f16(%arg0)
  gpu.func @half(%x: f16) -> f16 {
    %0 = math.sin %x fastmath<afn> : f16
    gpu.return %0 : f16
  }

  // NVVM: llvm.func @matrix(
  // NVVM-COUNT-4: llvm.call @__nv_exp(
  // NVVM-NOT: llvm.call
  // ROCDL-COUNT-4: llvm.call @__ocml_exp_f64(
  gpu.func @matrix(%x: vector<2x2xf64>) -> vector<2x2xf64> {
    %0 = math.exp %x : vector<2x2xf64>
    gpu.return %0 : vector<2x2xf64>
  }

  // NVVM: llvm.func @test(
  // NVVM: %[[NAN:.*]] = llvm.call @__nv_isnanf(%arg0) : (f32) -> i32
  // NVVM: llvm.icmp "ne" %[[NAN]]
  // ROCDL: llvm.intr.is.fpclass
  gpu.func @test(%x: f32) -> i1 {
    %0 = math.isnan %x : f32
    gpu.return %0 : i1
  }
}
