// RUN: not gpuopt-translate %s --serialize-spirv --module=recursive -o %t.spv 2>&1 | FileCheck %s
// RUN: gpuopt-translate %s --serialize-spirv --module=wide -o %t.spv
// RUN: %if spirv-val %{ spirv-val --target-env vulkan1.1 %t.spv %}

// CHECK: error: {{.*}}recurs
spirv.module @recursive Logical GLSL450 requires #spirv.vce<v1.0, [Shader], []> {
  spirv.func @k() "None" {
    spirv.FunctionCall @k() : () -> ()
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @k
}

// It does not say that it requires Int64.
spirv.module @wide Logical GLSL450 requires #spirv.vce<v1.0, [Shader], []> {
  spirv.func @k() "None" {
    %0 = spirv.Constant 1 : i64
    %1 = spirv.IAdd %0, %0 : i64
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @k
  spirv.ExecutionMode @k "LocalSize", 1, 1, 1
}
