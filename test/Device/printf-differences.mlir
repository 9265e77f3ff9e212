// RUN: gpuopt %s -convert-gpu-to-nvvm | FileCheck %s --check-prefixes=CHECK,CUDA
// RUN: gpuopt %s -convert-gpu-to-rocdl='chipset=gfx90a runtime=HIP' | FileCheck %s
// DIFFERS: mlir-opt does not widen narrow integers.

gpu.module @m {
  gpu.func @k(%a: i8, %b: i16, %c: i1, %d: i48) kernel {
    // CHECK: llvm.sext %arg0 : i8 to i32
    // CHECK: llvm.zext %arg1 : i16 to i32
    // CHECK: llvm.zext %arg2 : i1 to i32
    // CHECK: llvm.sext %arg3 : i48 to i64
    // CUDA: llvm.alloca {{.*}} x !llvm.struct<(i32, i32, i32, i64)>
    gpu.printf "%d%% %04x %d %lld\n", %a, %b, %c, %d : i8, i16, i1, i48
    gpu.return
  }
}
