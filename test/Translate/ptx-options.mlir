// RUN: gpuopt-translate %s --emit=ptx --chip=sm_80 -g --bare-pointers --index-bitwidth=32 -O3 | FileCheck %s
// RUN: gpuopt-translate %s --emit=llvm --chip=sm_80 -g --bare-pointers | FileCheck %s --check-prefix=HOST
// REQUIRES: llvmlite
// The target has no `debug`, with which ptxas would not optimize.
// CHECK: .target sm_80{{$}}
// CHECK: .entry main_kernel(
// CHECK-NEXT: .param .u64 {{.*}}main_kernel_param_0,
// CHECK-NEXT: .param .u32 main_kernel_param_1
// CHECK-NEXT: )
// CHECK: .loc [[FILE:[0-9]+]] 21 10
// CHECK: ld.global
// CHECK: .file [[FILE]] "{{.*}}ptx-options.mlir"

// HOST: @main_kernel_binary = {{.*}}.loc\091 21 10
// HOST: define void @main({{.*}}) !dbg
func.func @main(%data: memref<64xf32>, %from: index) {
  %one = arith.constant 1 : index
  %size = arith.constant 64 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %one, %gy = %one, %gz = %one)
             threads(%tx, %ty, %tz) in (%sx = %size, %sy = %one, %sz = %one) {
    %x = memref.load %data[%from] : memref<64xf32>
    memref.store %x, %data[%tx] : memref<64xf32>
    gpu.terminator
  }
  return
}
