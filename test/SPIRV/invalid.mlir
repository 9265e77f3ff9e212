// RUN: gpuopt %s --split-input-file --verify-diagnostics

// expected-error @+1 {{unknown capability: Shadr}}
module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.0, [Shadr], []>, #spirv.resource_limits<>>} {}

// -----

// expected-error @+1 {{'spirv.target_env' must be a spirv::TargetEnvAttr}}
module attributes {spirv.target_env = #spirv.vce<v1.0, [Shader], []>} {}

// -----

// expected-error @+1 {{cannot use 'index' to compose SPIR-V types}}
func.func private @f(!spirv.ptr<index, Function>)

// -----

spirv.module Logical GLSL450 {
  // expected-error @+1 {{function 'absent' not found in 'spirv.module'}}
  spirv.EntryPoint "GLCompute" @absent
}

// -----

spirv.module Logical GLSL450 {
  spirv.GlobalVariable @g : !spirv.ptr<f32, Private>
  spirv.func @f() "None" {
    // expected-error @+1 {{result type mismatch with the referenced global variable's type}}
    %0 = spirv.mlir.addressof @g : !spirv.ptr<i32, Private>
    spirv.Return
  }
}

// -----

func.func @f(%p: !spirv.ptr<!spirv.struct<(f32)>, Private>, %i: i32) {
  // expected-error @+1 {{index must be an integer spirv.Constant to access element of spirv.struct}}
  %0 = spirv.AccessChain %p[%i] : !spirv.ptr<!spirv.struct<(f32)>, Private>, i32 -> !spirv.ptr<f32, Private>
  return
}

// -----

func.func @f(%v: vector<2xf32>) {
  // expected-error @+1 {{index 2 out of bounds for 'vector<2xf32>'}}
  %0 = spirv.CompositeExtract %v[2 : i32] : vector<2xf32>
  return
}

// -----

func.func @f(%x: i32) {
  // expected-error @+1 {{mismatch in result type bitwidth 64 and operand type bitwidth 32}}
  %0 = spirv.Bitcast %x : i32 to f64
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{must have a loop header block branched from the entry block}}
  spirv.mlir.loop {
    spirv.Branch ^merge
  ^merge:
    spirv.mlir.merge
  }
  return
}

// -----

spirv.module Logical GLSL450 {
  spirv.func @f() -> i32 "None" {
    // expected-error @+1 {{cannot be used in functions returning value}}
    spirv.Return
  }
}
