// RUN: gpuopt-translate %s --mlir-to-llvmir | FileCheck %s

// CHECK: @text_binary = internal constant [4 x i8] c"ptx\00", align 8
// CHECK: @cubin_binary = internal constant [3 x i8] c"elf", section ".fat", align 8
// CHECK: @llvm.global_ctors = {{.*}} ptr @text_load, {{.*}} ptr @cubin_load,
module attributes {gpu.container_module} {
  gpu.binary @text [#gpu.object<#nvvm.target, properties = {O = 3 : i32}, assembly = "ptx">]
  gpu.binary @cubin <#gpu.select_object<1>> [
    #gpu.object<#rocdl.target, "other">, #gpu.object<#nvvm.target, properties = {section = ".fat"}, bin = "elf">]

  // CHECK-LABEL: define void @waits(
  // CHECK-SAME: i64 [[N:%v[0-9]+]], float [[X:%v[0-9]+]])
  // CHECK: [[POINTERS:%v[0-9]+]] = alloca ptr, i64 2
  // CHECK: store float [[X]],
  // CHECK: [[KERNEL:%v[0-9]+]] = call ptr @mgpuModuleGetFunction(ptr %{{.*}}, ptr @text_scale_name)
  // CHECK: [[STREAM:%v[0-9]+]] = call ptr @mgpuStreamCreate()
  // CHECK: @mgpuLaunchKernel(ptr [[KERNEL]], i64 [[N]], {{.*}} i32 0, ptr [[STREAM]], ptr [[POINTERS]], ptr null, i64 2)
  // CHECK: @mgpuStreamSynchronize(ptr [[STREAM]])
  llvm.func @waits(%n: i64, %x: f32) {
    %one = llvm.mlir.constant(1 : i64) : i64
    gpu.launch_func @text::@scale blocks in (%n, %one, %one) threads in (%one, %one, %one) : i64 args(%n : i64, %x : f32)
    llvm.return
  }

  // CHECK-LABEL: define void @on_a_stream(
  // CHECK-NOT: mgpuStream
  // CHECK: call void @mgpuLaunchClusterKernel(
  // CHECK-NEXT: ret void
  llvm.func @on_a_stream(%n: i64, %bytes: i32, %stream: !llvm.ptr) {
    gpu.launch_func <%stream : !llvm.ptr> @cubin::@k clusters in (%n, %n, %n) blocks in (%n, %n, %n)
        threads in (%n, %n, %n) : i64 dynamic_shared_memory_size %bytes
    llvm.return
  }

  // CHECK: call ptr @mgpuModuleLoadJIT(ptr @text_binary, i32 3)
  // CHECK: call ptr @mgpuModuleLoad(ptr @cubin_binary, i64 3)
}
