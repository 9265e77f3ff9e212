// RUN: gpuopt %s -convert-gpu-to-spirv -spirv-lower-abi-attrs -lower-host-to-llvm | FileCheck %s
// RUN: not gpuopt %s -lower-host-to-llvm 2>&1 | FileCheck %s --check-prefix=NO-MODULE

// NO-MODULE: error: 'gpu.launch_func' op SPIR-V kernel module '__spv__m' is not found
module attributes {gpu.container_module, spirv.target_env = #spirv.target_env<
    #spirv.vce<v1.0, [Shader], [SPV_KHR_storage_buffer_storage_class]>, #spirv.resource_limits<>>} {
  // CHECK: llvm.mlir.global linkonce @[[SHARED:__spv__m_k_arg_0_descriptor_set0_binding0]]() {{.*}} : !llvm.struct<(array<6 x i32>)>
  // CHECK: llvm.func @__spv__m_k()
  // CHECK: spirv.EntryPoint "GLCompute" @__spv__m_k
  // CHECK-NOT: gpu.module
  gpu.module @m {
    gpu.func @k(%m: memref<2x3xi32>) kernel attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [1, 1, 1]>} {
      gpu.return
    }
  }

  // CHECK: llvm.func @main()
  func.func @main() {
    %c1 = arith.constant 1 : index
    %buffer = memref.alloc() : memref<2x3xi32>
    // CHECK: %[[THEIRS:.*]] = llvm.mlir.addressof @[[SHARED]]
    // CHECK-NEXT: "llvm.intr.memcpy"(%[[THEIRS]], %[[OURS:[0-9]*]], %[[SIZE:[0-9]*]])
    // CHECK-NEXT: llvm.call @__spv__m_k()
    // CHECK-NEXT: "llvm.intr.memcpy"(%[[OURS]], %[[THEIRS]], %[[SIZE]])
    gpu.launch_func @m::@k blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1) args(%buffer : memref<2x3xi32>)
    return
  }
}
