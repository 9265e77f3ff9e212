// RUN: gpuopt %s -test-spirv-entry-point-abi=workgroup-size=16,2 -convert-gpu-to-spirv \
// RUN:   -spirv-lower-abi-attrs -spirv-update-vce | FileCheck %s
// DIFFERS: the barrier of mlir-opt does not order the buffer.

module attributes {spirv.target_env = #spirv.target_env<
    #spirv.vce<v1.3, [Shader, Float64, Int64, GroupNonUniformArithmetic], []>, #spirv.resource_limits<>>} {
  // Only what is used is required.
  // CHECK: spirv.module @__spv__m Logical GLSL450 requires #spirv.vce<v1.3, [Shader, GroupNonUniformArithmetic, Matrix, GroupNonUniform], [SPV_KHR_storage_buffer_storage_class]>
  // CHECK: spirv.GlobalVariable @k_arg_0 bind(0, 0) {coherent} : !spirv.ptr<!spirv.struct<(!spirv.array<32 x f32, stride=4> [0])>, StorageBuffer>
  // CHECK: spirv.GlobalVariable @k_arg_1 bind(0, 1) : !spirv.ptr<!spirv.struct<(f32 [0])>, StorageBuffer>
  // CHECK: spirv.func @k() "None"
  gpu.module @m {
    gpu.func @k(%tile: memref<2x16xf32>, %limit: f32) kernel {
      // CHECK: %[[LIMIT:.*]] = spirv.Load "StorageBuffer" %{{.*}} : f32
      // CHECK: %[[X:.*]] = spirv.CompositeExtract %{{.*}}[0 : i32] : vector<3xi32>
      // CHECK: %[[Y:.*]] = spirv.CompositeExtract %{{.*}}[1 : i32] : vector<3xi32>
      %x = gpu.thread_id x
      %y = gpu.thread_id y
      // CHECK: %[[ROW:.*]] = spirv.IMul %[[Y]], %cst16_i32
      // CHECK: %[[AT:.*]] = spirv.IAdd %[[X]], %[[ROW]]
      // CHECK: spirv.AccessChain %k_arg_0_addr[%{{.*}}, %[[AT]]]
      %mine = memref.load %tile[%y, %x] : memref<2x16xf32>
      // CHECK: %[[SUM:.*]] = spirv.GroupNonUniformFAdd <Subgroup> <Reduce>
      %sum = gpu.subgroup_reduce add %mine : (f32) -> f32
      // CHECK: spirv.ControlBarrier <Workgroup>, <Workgroup>, <AcquireRelease|UniformMemory|WorkgroupMemory>
      gpu.barrier
      // CHECK: %[[OVER:.*]] = spirv.FOrdGreaterThan %[[SUM]], %[[LIMIT]]
      %over = arith.cmpf ogt, %sum, %limit : f32
      // CHECK: spirv.mlir.selection {
      // CHECK-NEXT: spirv.BranchConditional %[[OVER]], ^bb1, ^bb2
      scf.if %over {
        // CHECK: spirv.Store "StorageBuffer" %{{.*}}, %[[LIMIT]]
        memref.store %limit, %tile[%y, %x] : memref<2x16xf32>
      }
      gpu.return
    }
  }
  // CHECK: spirv.EntryPoint "GLCompute" @k, @__builtin__LocalInvocationId__
  // CHECK-NEXT: spirv.ExecutionMode @k "LocalSize", 16, 2, 1
  // CHECK: gpu.module @m
}
