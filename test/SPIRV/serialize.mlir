// REQUIRES: spirv-val
// RUN: gpuopt-translate %s --emit=spirv --module=opencl -o %t.spv && spirv-val %t.spv
// RUN: spirv-dis %t.spv | FileCheck %s --check-prefix=OPENCL
// RUN: gpuopt-translate %s --serialize-spirv -o %t.spv && spirv-val --target-env vulkan1.1 %t.spv
// RUN: spirv-dis %t.spv | FileCheck %s
// RUN: not gpuopt-translate %s --emit=spirv 2>&1 | FileCheck %s --check-prefix=SEVERAL

// SEVERAL: error: a binary holds one module; pick one of opencl, by_hand with --module

// OPENCL: OpMemoryModel Physical64 OpenCL
// OPENCL: OpEntryPoint Kernel %k "k" %__builtin__GlobalInvocationId__
// OPENCL: OpExtInst %float %{{.*}} erf
// OPENCL: OpExtInst %uint %{{.*}} printf
gpu.module @opencl [#spirv.target_env<#spirv.vce<v1.0, [Kernel, Addresses, Int8, Int16, Int64], []>, #spirv.resource_limits<>>] {
  gpu.func @k(%data: memref<?xf32>, %narrow: memref<8xbf16>) kernel {
    %i = gpu.global_id x
    %x = memref.load %data[%i] : memref<?xf32>
    %y = math.erf %x : f32
    %z = arith.truncf %y : f32 to bf16
    memref.store %z, %narrow[%i] : memref<8xbf16>
    gpu.printf "%f", %y : f32
    gpu.return
  }
}

// A subgroup's built-in variable needs more than the module says.
// CHECK: Version: 1.3
// CHECK: OpCapability GroupNonUniform
// CHECK: OpDecorate %limit SpecId 7
// CHECK: OpSpecConstant %uint 4294967295
spirv.module @by_hand Logical GLSL450 requires #spirv.vce<v1.0, [Shader], []> {
  spirv.GlobalVariable @lane built_in("SubgroupLocalInvocationId") : !spirv.ptr<i32, Input>
  spirv.SpecConstant @limit spec_id(7) = -1 : i32
  // CHECK: %count = OpFunction
  // CHECK-NEXT: %[[ENTRY:.*]] = OpLabel
  // CHECK-NEXT: %[[SLOT:.*]] = OpVariable %{{.*}} Function
  spirv.func @count() "None" {
    %address = spirv.mlir.addressof @lane : !spirv.ptr<i32, Input>
    %lane = spirv.Load "Input" %address : i32
    %limit = spirv.mlir.referenceof @limit : i32
    %one = spirv.Constant 1 : i32
    %last = spirv.mlir.loop -> i32 {
      spirv.Branch ^header(%lane : i32)
    // CHECK: OpPhi %uint %{{[0-9]*}} %[[ENTRY]]
    // CHECK-NEXT: OpLoopMerge
    ^header(%i: i32):
      %more = spirv.ULessThan %i, %limit : i32
      spirv.BranchConditional %more, ^body, ^merge
    ^body:
      // CHECK: OpStore %[[SLOT]] %uint_1
      %slot = spirv.Variable init(%one) : !spirv.ptr<i32, Function>
      spirv.Branch ^continue
    ^continue:
      %next = spirv.IAdd %i, %one : i32
      spirv.Branch ^header(%next : i32)
    ^merge:
      spirv.mlir.merge %i : i32
    }
    %twice = spirv.IAdd %last, %last : i32
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @count, @lane
  spirv.ExecutionMode @count "LocalSize", 8, 1, 1
}
