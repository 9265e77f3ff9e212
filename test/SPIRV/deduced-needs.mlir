// RUN: gpuopt %s -spirv-update-vce | FileCheck %s

module attributes {spirv.target_env = #spirv.target_env<
    #spirv.vce<v1.6, [Shader, DotProduct, DotProductInput4x8Bit, SubgroupBallotKHR], [SPV_KHR_shader_ballot]>,
    #spirv.resource_limits<>>} {
  // CHECK: requires #spirv.vce<v1.6, [DotProduct, DotProductInput4x8Bit, Int8, Shader, Matrix], [SPV_KHR_integer_dot_product]>
  spirv.module Logical GLSL450 {
    spirv.func @dot(%bytes: vector<4xi8>) -> i32 "None" {
      %sum = spirv.SDot %bytes, %bytes : vector<4xi8> -> i32
      spirv.ReturnValue %sum : i32
    }
  }

  // CHECK: requires #spirv.vce<v1.0, [SubgroupBallotKHR, Shader, Matrix], [SPV_KHR_shader_ballot]>
  spirv.module Logical GLSL450 {
    spirv.func @vote(%yes: i1, %n: i32, %p: !spirv.ptr<f32, Function>) "None" {
      %votes = spirv.KHR.SubgroupBallot %yes : vector<4xi32>
      // CHECK: spirv.CopyMemory "Function" %[[P:.*]], "Function" %[[P]] ["Aligned", 4], ["Volatile"] : f32
      spirv.CopyMemory "Function" %p, "Function" %p ["Aligned", 4], ["Volatile"] : f32
      // CHECK: default: ^[[END:.*]],
      // CHECK-NEXT: 3: ^[[END]]
      spirv.Switch %n : i32, [default: ^end, 3: ^end]
    ^end:
      spirv.Return
    }
  }
}
