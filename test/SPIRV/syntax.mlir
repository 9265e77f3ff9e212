// RUN: gpuopt %s | FileCheck %s
// RUN: gpuopt %s --mlir-print-op-generic | gpuopt | FileCheck %s

// Limits that have their default are left out, and the others are put in order.
// CHECK: #spirv.target_env<#spirv.vce<v1.3, [Shader, Int8], [SPV_KHR_8bit_storage]>, api=Vulkan, AMD:DiscreteGPU:7, #spirv.resource_limits<subgroup_size = 64, min_subgroup_size = 32>>
module attributes {spirv.target_env = #spirv.target_env<
    #spirv.vce<v1.3, [Shader, Int8], [SPV_KHR_8bit_storage]>, api=Vulkan, AMD:DiscreteGPU:7,
    #spirv.resource_limits<min_subgroup_size = 32, max_compute_workgroup_invocations = 128, subgroup_size = 64>>} {
  // CHECK: spirv.module @m Logical GLSL450 requires #spirv.vce<v1.0, [Shader], []> {
  spirv.module @m Logical GLSL450 requires #spirv.vce<v1.0, [Shader], []> {
    // CHECK-NEXT: @data bind(1, 2) : !spirv.ptr<!spirv.struct<(i32 [0], !spirv.rtarray<f32, stride=4> [16, Coherent, NonWritable]), Block>, StorageBuffer>
    spirv.GlobalVariable @data {binding = 2 : i32, descriptor_set = 1 : i32}
        : !spirv.ptr<!spirv.struct<(i32 [0], !spirv.rtarray<f32, stride=4> [16, NonWritable, Coherent]), Block>, StorageBuffer>
    // CHECK-NEXT: @id built_in("WorkgroupId") : !spirv.ptr<vector<3xi32>, Input>
    spirv.GlobalVariable @id built_in("WorkgroupId") : !spirv.ptr<vector<3xi32>, Input>
    // CHECK-NEXT: spirv.SpecConstant @scale spec_id(3) = 2.000000e+00 : f32
    spirv.SpecConstant @scale spec_id(3) = 2.0 : f32
    // CHECK-NEXT: spirv.SpecConstantComposite @pair (@scale, @scale) : vector<2xf32>
    spirv.SpecConstantComposite @pair (@scale, @scale) : vector<2xf32>

    // CHECK-LABEL: spirv.func @constants() "Inline|Pure"
    spirv.func @constants() "Pure|Inline" {
      // CHECK-NEXT: %cst-3_i64 = spirv.Constant -3 : i64
      %0 = spirv.Constant -3 : i64
      // CHECK-NEXT: %cst_vec_2xf16 = spirv.Constant dense<1.000000e+00> : vector<2xf16>
      %1 = spirv.Constant dense<1.0> : vector<2xf16>
      // CHECK-NEXT: %cst = spirv.Constant dense<7> : tensor<2xi32> : !spirv.array<2 x i32>
      %2 = spirv.Constant dense<7> : tensor<2xi32> : !spirv.array<2xi32>
      // CHECK-NEXT: %id_addr = spirv.mlir.addressof @id
      %3 = spirv.mlir.addressof @id : !spirv.ptr<vector<3xi32>, Input>
      spirv.Return
    }

    // CHECK: spirv.func @memory(%[[P:.*]]: !spirv.ptr<i32, Workgroup>) -> i32 "None"
    spirv.func @memory(%p: !spirv.ptr<i32, Workgroup>) -> i32 "None" {
      // CHECK-NEXT: %[[X:.*]] = spirv.Load "Workgroup" %[[P]] ["Volatile|Aligned", 4] : i32
      %x = spirv.Load "Workgroup" %p ["Aligned|Volatile", 4] : i32
      // CHECK-NEXT: spirv.AtomicSMax <Workgroup> <AcquireRelease|WorkgroupMemory> %[[P]], %[[X]]
      %old = spirv.AtomicSMax <Workgroup> <WorkgroupMemory|AcquireRelease> %p, %x : !spirv.ptr<i32, Workgroup>
      // CHECK-NEXT: spirv.INTEL.ControlBarrierWait <Workgroup> <Device> <None>
      spirv.INTEL.ControlBarrierWait <Workgroup> <Device> <None>
      %pair = spirv.IAddCarry %x, %old : !spirv.struct<(i32, i32)>
      // CHECK: spirv.CompositeExtract %{{.*}}[1 : i32] : !spirv.struct<(i32, i32)>
      %carry = spirv.CompositeExtract %pair[1 : i32] : !spirv.struct<(i32, i32)>
      spirv.ReturnValue %carry : i32
    }

    // CHECK-LABEL: spirv.func @choice
    spirv.func @choice(%c: i1, %x: f32) -> f32 "None" {
      // CHECK-NEXT: spirv.mlir.selection control(Flatten) -> f32 {
      %r = spirv.mlir.selection control(Flatten) -> f32 {
        // CHECK-NEXT: spirv.BranchConditional %{{.*}} [9, 1], ^bb1, ^bb2(%{{.*}} : f32)
        spirv.BranchConditional %c [9, 1], ^then, ^merge(%x : f32)
      ^then:
        %bits = spirv.INTEL.ConvertFToBF16 %x : f32 to i16
        %y = spirv.GL.Fma %x, %x, %x : f32
        spirv.Branch ^merge(%y : f32)
      ^merge(%z: f32):
        spirv.mlir.merge %z : f32
      }
      spirv.ReturnValue %r : f32
    }

    // CHECK: spirv.EntryPoint "GLCompute" @constants, @id
    spirv.EntryPoint "GLCompute" @constants, @id
    // CHECK-NEXT: spirv.ExecutionMode @constants "LocalSize", 8, 1, 1
    spirv.ExecutionMode @constants "LocalSize", 8, 1, 1
  }
}
