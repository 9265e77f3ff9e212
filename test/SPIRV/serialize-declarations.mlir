// REQUIRES: spirv-val
// RUN: gpuopt-translate %s --serialize-spirv -o %t.spv && spirv-val %t.spv
// RUN: spirv-dis %t.spv | FileCheck %s

spirv.module Logical GLSL450 requires #spirv.vce<v1.4, [Shader, Int16, Float64], []> {
  // CHECK-DAG: OpDecorate %flag SpecId 3
  // CHECK-DAG: OpMemberDecorate %[[BLOCK:.*]] 0 NonWritable
  // CHECK-DAG: OpDecorate %[[BLOCK]] Block
  // CHECK-DAG: %flag = OpSpecConstantTrue %bool
  // CHECK-DAG: %less = OpSpecConstant %short -2
  // CHECK-DAG: %both = OpSpecConstantComposite %v2bool %flag %flag
  spirv.SpecConstant @flag spec_id(3) = true
  spirv.SpecConstant @less = -2 : si16
  spirv.SpecConstantComposite @both (@flag, @flag) : vector<2xi1>
  spirv.GlobalVariable @buffer bind(0, 0) : !spirv.ptr<!spirv.struct<(f32 [0, NonWritable]), Block>, StorageBuffer>

  // CHECK-DAG: %[[TABLE:.*]] = OpConstantComposite %_arr_double_uint_2 %double_1_5 %double_2_5
  // CHECK: %copy = OpFunction
  // CHECK: %[[SOURCE:.*]] = OpVariable
  // CHECK: %[[TARGET:.*]] = OpVariable
  // CHECK: OpStore %[[SOURCE]] %[[TABLE]]
  // CHECK: OpCopyMemory %[[TARGET]] %[[SOURCE]] None Volatile
  spirv.func @copy() "None" {
    %table = spirv.Constant [1.5 : f64, 2.5 : f64] : !spirv.array<2 x f64>
    %source = spirv.Variable init(%table) : !spirv.ptr<!spirv.array<2 x f64>, Function>
    %target = spirv.Variable : !spirv.ptr<!spirv.array<2 x f64>, Function>
    spirv.CopyMemory "Function" %target, "Function" %source, ["Volatile"] : !spirv.array<2 x f64>
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @copy
  spirv.ExecutionMode @copy "LocalSize", 1, 1, 1
}
