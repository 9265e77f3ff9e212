// REQUIRES: spirv-val
// RUN: gpuopt-translate %s --serialize-spirv -o %t.spv && spirv-val --target-env vulkan1.1 %t.spv
// RUN: spirv-dis %t.spv | FileCheck %s

spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader, Int64], []> {
  spirv.func @k() "None" {
    %n = spirv.Constant 1 : i64
    %a = spirv.Variable : !spirv.ptr<f32, Function>
    %b = spirv.Variable : !spirv.ptr<f32, Function>
    // CHECK: OpSelectionMerge %[[END:.*]] None
    // CHECK-NEXT: OpSwitch %ulong_1 %[[END]] 4294967296 %[[COPY:.*]]
    // CHECK-NEXT: %[[COPY]] = OpLabel
    // CHECK-NEXT: OpCopyMemory %{{.*}} %{{.*}} Aligned 4
    spirv.mlir.selection {
      spirv.Switch %n : i64, [default: ^end, 4294967296: ^copy]
    ^copy:
      spirv.CopyMemory "Function" %a, "Function" %b ["Aligned", 4] : f32
      spirv.Branch ^end
    ^end:
      spirv.mlir.merge
    }
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @k
  spirv.ExecutionMode @k "LocalSize", 1, 1, 1
}
