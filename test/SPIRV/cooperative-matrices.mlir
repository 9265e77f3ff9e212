// RUN: gpuopt %s -convert-gpu-to-spirv -spirv-lower-abi-attrs -spirv-update-vce | FileCheck %s

!a = !gpu.mma_matrix<16x16xf16, "AOp">
!b = !gpu.mma_matrix<16x8xf16, "BOp">
!c = !gpu.mma_matrix<16x8xf16, "COp">

// CHECK: requires #spirv.vce<v1.6, [{{.*}}CooperativeMatrixKHR{{.*}}], [{{.*}}SPV_KHR_cooperative_matrix{{.*}}]>
gpu.module @m [#spirv.target_env<#spirv.vce<v1.6, [Shader, Float16, StorageBuffer16BitAccess, CooperativeMatrixKHR, VulkanMemoryModel],
                                           [SPV_KHR_cooperative_matrix]>, #spirv.resource_limits<>>] {
  gpu.func @k(%m: memref<32x32xf16>, %i: index) kernel
      attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
    // CHECK: %[[A:.*]] = spirv.KHR.CooperativeMatrixLoad {{.*}} <RowMajor> {{.*}} -> !spirv.coopmatrix<16x16xf16, Subgroup, MatrixA>
    %a = gpu.subgroup_mma_load_matrix %m[%i, %i] {leadDimension = 32 : index} : memref<32x32xf16> -> !a
    // CHECK: %[[B:.*]] = spirv.KHR.CooperativeMatrixLoad {{.*}} <ColumnMajor>
    %b = gpu.subgroup_mma_load_matrix %m[%i, %i] {leadDimension = 32 : index, transpose} : memref<32x32xf16> -> !b
    // CHECK: %[[TWO:.*]] = spirv.Constant 2.0
    // CHECK: %[[C:.*]] = spirv.CompositeConstruct %[[TWO]]
    %two = arith.constant 2.0 : f16
    %c = gpu.subgroup_mma_constant_matrix %two : !c
    // CHECK: %[[D:.*]] = spirv.KHR.CooperativeMatrixMulAdd %[[A]], %[[B]], %[[C]] :
    %d = gpu.subgroup_mma_compute %a, %b, %c : !a, !b -> !c
    // CHECK: %[[E:.*]] = spirv.MatrixTimesScalar %[[D]], %[[TWO]]
    %e = gpu.subgroup_mma_elementwise mulf %c, %d : (!c, !c) -> !c
    // CHECK: spirv.KHR.CooperativeMatrixStore %{{.*}}, %[[E]],
    gpu.subgroup_mma_store_matrix %e, %m[%i, %i] {leadDimension = 32 : index} : !c, memref<32x32xf16>
    gpu.return
  }
}
