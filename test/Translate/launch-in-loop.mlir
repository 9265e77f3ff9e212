// RUN: gpuopt-translate %s --mlir-to-llvmir | FileCheck %s
// DIFFERS: mlir-translate takes more stack on each turn of the loop, and passes the sizes unwidened.

// CHECK-LABEL: define void @repeat(
// CHECK: alloca %0
// CHECK-NEXT: alloca ptr, i64 1
// CHECK-NEXT: br label
// CHECK-NOT: alloca
// CHECK: [[WIDE:%v[0-9]+]] = zext i32 %{{.*}} to i64
// CHECK: @mgpuLaunchKernel(ptr %{{.*}}, i64 [[WIDE]],
module attributes {gpu.container_module} {
  gpu.binary @kernels [#gpu.object<#nvvm.target, "elf">]
  llvm.func @repeat(%n: i32, %again: i1) {
    llvm.br ^head
  ^head:
    llvm.cond_br %again, ^body, ^end
  ^body:
    gpu.launch_func @kernels::@step blocks in (%n, %n, %n) threads in (%n, %n, %n) : i32 args(%n : i32)
    llvm.br ^head
  ^end:
    llvm.return
  }
}
