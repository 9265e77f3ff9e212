// RUN: gpuopt %s | gpuopt | FileCheck %s
// DIFFERS: mlir-opt drops the attributes for which an op's syntax has no place.

spirv.module Logical GLSL450 {
  // CHECK: spirv.SpecConstant @plain spec_id(1) = 8 : i32
  spirv.SpecConstant @plain spec_id(1) = 8 : i32
  // CHECK: "spirv.SpecConstant"() {{.*}} {app.knob = 3 : i64}
  "spirv.SpecConstant"() <{sym_name = "tile", default_value = 16 : i32}> {app.knob = 3 : i64} : () -> ()
  // CHECK: "spirv.SpecConstantComposite"() {{.*}} {app.tag}
  "spirv.SpecConstantComposite"() <{sym_name = "both", constituents = [@plain, @tile], type = vector<2xi32>}> {app.tag} : () -> ()
  spirv.func @k() "None" {
    // CHECK: "spirv.Constant"() {{.*}} {app.tag}
    %v = "spirv.Constant"() <{value = dense<1> : vector<2xi32>}> {app.tag} : () -> vector<2xi32>
    // CHECK: "spirv.CompositeExtract"({{.*}} {app.tag}
    %x = "spirv.CompositeExtract"(%v) <{indices = [0 : i32]}> {app.tag} : (vector<2xi32>) -> i32
    // CHECK: "spirv.CompositeInsert"({{.*}} {app.tag}
    %w = "spirv.CompositeInsert"(%x, %v) <{indices = [1 : i32]}> {app.tag} : (i32, vector<2xi32>) -> vector<2xi32>
    // CHECK: "spirv.mlir.selection"()
    // CHECK-NEXT: }) {app.tag}
    "spirv.mlir.selection"() <{selection_control = #spirv.selection_control<None>}> ({}) {app.tag} : () -> ()
    spirv.Return
  }
  // CHECK: "spirv.EntryPoint"() {{.*}} {app.tag}
  "spirv.EntryPoint"() <{execution_model = #spirv.execution_model<GLCompute>, fn = @k, interface = []}> {app.tag} : () -> ()
  // CHECK: "spirv.ExecutionMode"() {{.*}} {app.tag}
  "spirv.ExecutionMode"() <{execution_mode = #spirv.execution_mode<ContractionOff>, fn = @k, values = []}> {app.tag} : () -> ()
}
