// RUN: gpuopt %s -test-spirv-entry-point-abi -convert-gpu-to-spirv | FileCheck %s
// DIFFERS: mlir-opt leaves out the flag, and so multiplies signed bytes as unsigned ones.

!a = !gpu.mma_matrix<16x16xsi8, "AOp">
!b = !gpu.mma_matrix<16x16xui8, "BOp">
!c = !gpu.mma_matrix<16x16xi32, "COp">
gpu.module @m [#spirv.target_env<#spirv.vce<v1.6, [Shader, Int8, CooperativeMatrixKHR], [SPV_KHR_cooperative_matrix]>,
                                 #spirv.resource_limits<>>] {
  gpu.func @k(%a: !a, %b: !b, %c: !c) kernel {
    // CHECK: spirv.KHR.CooperativeMatrixMulAdd %{{.*}}, <ASigned> :
    %d = gpu.subgroup_mma_compute %a, %b, %c : !a, !b -> !c
    gpu.return
  }
}
