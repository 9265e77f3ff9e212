// RUN: gpuopt %s -convert-gpu-to-nvvm | FileCheck %s --check-prefix=CUDA
// RUN: gpuopt %s -convert-gpu-to-rocdl='chipset=gfx90a runtime=HIP' | FileCheck %s --check-prefix=HIP
// RUN: gpuopt %s -convert-gpu-to-rocdl='chipset=gfx90a runtime=OpenCL' | FileCheck %s --check-prefix=OCL

gpu.module @m {
  // CUDA: llvm.mlir.global internal constant @printfFormat_1("%f %f %ld %d %d %d %d %d\0A\00")
  // CUDA: llvm.mlir.global internal constant @printfFormat_0("start\0A\00")
  // CUDA-NOT: llvm.mlir.global
  // OCL: llvm.func @printf(!llvm.ptr<4>, ...) -> i32
  gpu.func @k(%h: f16, %b: bf16, %i: index, %n: i32) kernel {
    gpu.printf "start\n"
    %m = arith.muli %n, %n : i32
    // CUDA: llvm.fpext %arg0 : f16 to f64
    // CUDA: llvm.fpext %arg1 : bf16 to f64
    // CUDA: %[[ARGS:.*]] = llvm.alloca {{.*}} x !llvm.struct<(f64, f64, i64, i32, i32, i32, i32, i32)>
    // CUDA: llvm.call @vprintf(%{{.*}}, %[[ARGS]])
    // HIP: %[[SEVEN:.*]] = llvm.mlir.constant(7 : i32)
    // HIP: %[[MESSAGE:.*]] = llvm.call @__ockl_printf_append_args(%{{[0-9]+}}, %[[SEVEN]],
    // HIP: %[[ONE:.*]] = llvm.mlir.constant(1 : i32)
    // HIP: llvm.call @__ockl_printf_append_args(%[[MESSAGE]], %[[ONE]],
    // OCL: llvm.call @printf(%{{.*}}, %arg0, %arg1, %arg2,
    gpu.printf "%f %f %ld %d %d %d %d %d\n", %h, %b, %i, %m, %n, %n, %n, %n : f16, bf16, index, i32, i32, i32, i32, i32
    gpu.printf "start\n"
    gpu.return
  }
}
