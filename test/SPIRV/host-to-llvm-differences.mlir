// RUN: gpuopt %s -lower-host-to-llvm --split-input-file --verify-diagnostics | FileCheck %s
// DIFFERS: mlir-opt takes no scalars, copies from before an aligned buffer, and calls kernels that do not exist.

module attributes {gpu.container_module} {
  spirv.module @__spv__m Logical GLSL450 {
    spirv.GlobalVariable @data bind(0, 0) : !spirv.ptr<!spirv.struct<(!spirv.array<4 x f32, stride=4> [0])>, StorageBuffer>
    spirv.GlobalVariable @count bind(0, 1) : !spirv.ptr<!spirv.struct<(i32 [0])>, StorageBuffer>
    spirv.func @k() "None" { spirv.Return }
    spirv.EntryPoint "GLCompute" @k
  }
  gpu.module @m {
    gpu.func @k(%m: memref<4xf32>, %n: index) kernel { gpu.return }
  }
  // CHECK: llvm.func @main(
  func.func @main(%m: memref<4xf32>, %n: index) {
    // CHECK: %[[ALIGNED:.*]] = llvm.extractvalue %{{.*}}[1]
    // CHECK: "llvm.intr.memcpy"(%{{.*}}, %[[ALIGNED]],
    // CHECK-NEXT: %[[WORD:.*]] = llvm.trunc %{{.*}} : i64 to i32
    // CHECK-NEXT: %[[COUNT:.*]] = llvm.mlir.addressof @__spv__m_count_descriptor_set0_binding1
    // CHECK-NEXT: llvm.store %[[WORD]], %[[COUNT]]
    gpu.launch_func @m::@k blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%m : memref<4xf32>, %n : index)
    return
  }
}

// -----

module attributes {gpu.container_module} {
  spirv.module @__spv__m Logical GLSL450 {
    spirv.func @other() "None" { spirv.Return }
    spirv.EntryPoint "GLCompute" @other
  }
  gpu.module @m {
    gpu.func @k() kernel { gpu.return }
  }
  func.func @main(%n: index) {
    // expected-error @+1 {{SPIR-V kernel 'k' is not found in module '__spv__m'}}
    gpu.launch_func @m::@k blocks in (%n, %n, %n) threads in (%n, %n, %n)
    return
  }
}
