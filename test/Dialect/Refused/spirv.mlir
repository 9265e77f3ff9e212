// RUN: gpuopt %s --split-input-file --verify-diagnostics=only-expected

// Each case is an op that is valid but for one thing.

func.func @IAddCarry(%arg0: i32, %arg1: i32) {
  // expected-error@+1 {{expected spirv.struct type with two members}}
  %0 = spirv.IAddCarry %arg0, %arg1 : i1
  return
}

// -----

func.func @IAddCarry(%arg0: i32, %arg1: i32) {
  // expected-error@+1 {{expected result struct type containing two members}}
  %0 = "spirv.IAddCarry"(%arg0, %arg1) : (i32, i32) -> !spirv.struct<(i32)>
  return
}

// -----

func.func @IAddCarry(%arg0: i32, %arg1: i32) {
  // expected-error@+1 {{expected all operand types and struct member types are the same}}
  %0 = spirv.IAddCarry %arg0, %arg1 : !spirv.struct<(i32, f64)>
  return
}

// -----

func.func @FConvert(%arg0: f32) {
  // expected-error@+1 {{requires the same shape for all operands and results}}
  %0 = spirv.FConvert %arg0 : f32 to !spirv.coopmatrix<8x8xf32, Subgroup, MatrixA>
  return
}

// -----

func.func @SConvert(%arg0: i64) {
  // expected-error@+1 {{expected the different bit widths for operand type and result type, but provided 'i64' and 'i64'}}
  %0 = spirv.SConvert %arg0 : i64 to i64
  return
}

// -----

func.func @PtrCastToGeneric(%arg0: !spirv.ptr<i32, Workgroup>) {
  // expected-error@+1 {{result type must be of storage class Generic}}
  %0 = "spirv.PtrCastToGeneric"(%arg0) : (!spirv.ptr<i32, Workgroup>) -> !spirv.ptr<i32, Workgroup>
  return
}

// -----

func.func @GenericCastToPtr(%arg0: !spirv.ptr<i32, Generic>) {
  // expected-error@+1 {{result must point to the Workgroup, CrossWorkgroup, or Function Storage Class}}
  %0 = spirv.GenericCastToPtr %arg0 : !spirv.ptr<i32, Generic> to !spirv.ptr<i32, Generic>
  return
}

// -----

func.func @GenericCastToPtr(%arg0: !spirv.ptr<i8, Generic>) {
  // expected-error@+1 {{pointer operand's pointee type must have the same as the op result type, but found 'i8' vs 'i32'}}
  %0 = spirv.GenericCastToPtr %arg0 : !spirv.ptr<i8, Generic> to !spirv.ptr<i32, Workgroup>
  return
}

// -----

func.func @Bitcast(%arg0: !spirv.ptr<i32, Workgroup>) {
  // expected-error@+1 {{result type must be different from operand type}}
  %0 = "spirv.Bitcast"(%arg0) : (!spirv.ptr<i32, Workgroup>) -> !spirv.ptr<i32, Workgroup>
  return
}

// -----

func.func @Bitcast(%arg0: i1) {
  // expected-error@+1 {{unhandled bit cast conversion from non-pointer type to pointer type}}
  %0 = spirv.Bitcast %arg0 : i1 to !spirv.ptr<i32, Generic>
  return
}

// -----

func.func @Load(%arg0: !spirv.ptr<i32, Workgroup>) {
  // expected-error@+1 {{invalid storage_class attribute specification: "Volatile"}}
  %0 = spirv.Load "Volatile" %arg0 : i32
  return
}

// -----

func.func @Constant() {
  // expected-error@+1 {{result type ('i8') does not match value type ('i32')}}
  %0 = "spirv.Constant"() <{value = 0 : i32}> : () -> i8
  return
}

// -----

func.func @Constant() {
  // expected-error@+1 {{result or element type ('vector<2xi32>') does not match value type ('vector<2xi8>'), must be the same or spirv.array}}
  %0 = "spirv.Constant"() <{value = dense<1> : vector<2xi8>}> {app.tag} : () -> vector<2xi32>
  return
}

// -----

func.func @Constant() {
  // expected-error@+1 {{result element type ('i1') does not match value element type ('i32')}}
  %0 = "spirv.Constant"() <{value = dense<7> : tensor<2xi32>}> : () -> !spirv.array<2 x i1>
  return
}

// -----

func.func @Constant() {
  // expected-error@+1 {{result number of elements (2) does not match value number of elements (1)}}
  %cst = spirv.Constant dense<7> : tensor<i32> : !spirv.array<2 x i32>
  return
}

// -----

func.func @CompositeConstruct() {
  // expected-error@+1 {{has incorrect number of operands: expected 1, but provided 0}}
  %0 = "spirv.CompositeConstruct"() : () -> !spirv.coopmatrix<8x8xi32, Subgroup, MatrixAcc>
  return
}

// -----

func.func @CompositeConstruct(%arg0: i8) {
  // expected-error@+1 {{operand type mismatch: expected operand type 'i32', but provided 'i8'}}
  %0 = spirv.CompositeConstruct %arg0 : (i8) -> !spirv.coopmatrix<8x8xi32, Subgroup, MatrixAcc>
  return
}

// -----

func.func @CompositeExtract(%arg0: i8) {
  // expected-error@+1 {{cannot extract from non-composite type 'i8' with index 1}}
  %0 = spirv.CompositeExtract %arg0[1 : i32] : i8
  return
}

// -----

func.func @CompositeExtract(%arg0: vector<2xi8>) {
  // expected-error@+1 {{invalid result type: expected 'i8' but provided 'i32'}}
  %0 = "spirv.CompositeExtract"(%arg0) <{indices = [0 : i32]}> {app.tag} : (vector<2xi8>) -> i32
  return
}

// -----

func.func @CompositeInsert(%arg0: i1, %arg1: vector<3xf32>) {
  // expected-error@+1 {{object operand type should be 'f32', but found 'i1'}}
  %0 = spirv.CompositeInsert %arg0, %arg1[2 : i32] : i1 into vector<3xf32>
  return
}

// -----

func.func @VectorShuffle(%arg0: vector<2xf32>) {
  // expected-error@+1 {{failed to verify that all of}}
  %0 = "spirv.VectorShuffle"(%arg0, %arg0) <{components = [1 : i32, 2 : i32, -1 : i32]}> : (vector<2xf32>, vector<2xf32>) -> vector<3xi16>
  return
}

// -----

func.func @VectorShuffle(%arg0: vector<2xf32>) {
  // expected-error@+1 {{result type element count (2) mismatch with the number of component selectors (3)}}
  %0 = spirv.VectorShuffle [1 : i32, 2 : i32, -1 : i32] %arg0, %arg0 : vector<2xf32>, vector<2xf32> -> vector<2xf32>
  return
}

// -----

func.func @VectorShuffle(%arg0: vector<2xf32>) {
  // expected-error@+1 {{component selector 7 out of range: expected to be in [0, 4) or 0xffffffff}}
  %0 = spirv.VectorShuffle [1 : i32, 7 : i32, -1 : i32] %arg0, %arg0 : vector<2xf32>, vector<2xf32> -> vector<3xf32>
  return
}

// -----

func.func @SDotAccSat(%arg0: vector<2xi32>, %arg1: vector<2xi32>, %arg2: i64) {
  // expected-error@+1 {{with invalid format attribute for vector operands of type 'vector<2xi32>'}}
  %0 = "spirv.SDotAccSat"(%arg0, %arg1, %arg2) <{format = #spirv.packed_vector_format<PackedVectorFormat4x8Bit>}> : (vector<2xi32>, vector<2xi32>, i64) -> i64
  return
}

// -----

func.func @UDot(%arg0: i16, %arg1: i16) {
  // expected-error@+1 {{requires Packed Vector Format attribute for integer vector operands}}
  %0 = spirv.UDot %arg0, %arg1 : i16 -> i64
  return
}

// -----

func.func @SDot(%arg0: i8, %arg1: i8) {
  // expected-error@+1 {{with specified Packed Vector Format (PackedVectorFormat4x8Bit) requires integer vector operands to be 32-bits wide}}
  %0 = spirv.SDot %arg0, %arg1, <PackedVectorFormat4x8Bit> : i8 -> si32
  return
}

// -----

func.func @SDot(%arg0: vector<4xi8>) {
  // expected-error@+1 {{result type has insufficient bit-width (8 bits) for the specified vector operand type (32 bits)}}
  %0 = spirv.SDot %arg0, %arg0 : vector<4xi8> -> i8
  return
}

// -----

func.func @GL_Ldexp(%arg0: vector<4xf32>, %arg1: i64) {
  // expected-error@+1 {{operands must both be scalars or vectors}}
  %0 = "spirv.GL.Ldexp"(%arg0, %arg1) : (vector<4xf32>, i64) -> vector<4xf32>
  return
}

// -----

func.func @GL_FrexpStruct(%arg0: f32) {
  // expected-error@+1 {{result type must be a struct type with two memebers}}
  %0 = spirv.GL.FrexpStruct %arg0 : f32 -> !spirv.struct<(f32)>
  return
}

// -----

func.func @GL_FrexpStruct(%arg0: f32) {
  // expected-error@+1 {{member zero of the resulting struct type must be the same type as the operand}}
  %0 = spirv.GL.FrexpStruct %arg0 : f32 -> !spirv.struct<(i1, i32)>
  return
}

// -----

func.func @GroupNonUniformSMin(%arg0: i64) {
  // expected-error@+1 {{cluster size operand must come from a constant op}}
  %0 = "spirv.GroupNonUniformSMin"(%arg0, %arg0) <{execution_scope = #spirv.scope<Workgroup>, group_operation = #spirv.group_operation<Reduce>}> : (i64, i64) -> i64
  return
}

// -----

func.func @GroupBroadcast(%arg0: !spirv.coopmatrix<8x8xf16, Subgroup, MatrixA>, %arg1: vector<8xi32>) {
  // expected-error@+1 {{localid is a vector and can be with only  2 or 3 components, actual number is 8}}
  %0 = spirv.GroupBroadcast <Workgroup> %arg0, %arg1 : !spirv.coopmatrix<8x8xf16, Subgroup, MatrixA>, vector<8xi32>
  return
}

// -----

func.func @ControlBarrier() {
  // expected-error@+1 {{expected at most one of these four memory constraints to be set: `Acquire`, `Release`,`AcquireRelease` or `SequentiallyConsistent`}}
  "spirv.ControlBarrier"() <{execution_scope = #spirv.scope<Subgroup>, memory_scope = #spirv.scope<Device>, memory_semantics = #spirv.memory_semantics<AcquireRelease|Acquire>}> : () -> ()
  return
}

// -----

func.func @Variable() {
  // expected-error@+1 {{expected spirv.ptr type}}
  %0 = spirv.Variable : i8
  return
}

// -----

func.func @Load(%arg0: !spirv.ptr<i32, Workgroup>) {
  // expected-error@+1 {{missing alignment value}}
  %0 = "spirv.Load"(%arg0) <{Input = 4 : i32, memory_access = #spirv.memory_access<Volatile|Aligned>}> : (!spirv.ptr<i32, Workgroup>) -> i32
  return
}

// -----

func.func @Load(%arg0: !spirv.ptr<i32, Workgroup>) {
  // expected-error@+1 {{invalid alignment specification without aligned memory access specification}}
  %0 = "spirv.Load"(%arg0) <{alignment = 4 : i32}> : (!spirv.ptr<i32, Workgroup>) -> i32
  return
}

// -----

func.func @Load(%arg0: !spirv.ptr<i1, Input>) {
  // expected-error@+1 {{mismatch in result type and pointer type}}
  %0 = "spirv.Load"(%arg0) : (!spirv.ptr<i1, Input>) -> i32
  return
}

// -----

func.func @CopyMemory(%arg0: !spirv.ptr<f64, Workgroup>, %arg1: !spirv.ptr<i32, Generic>) {
  // expected-error@+1 {{both operands must be pointers to the same type}}
  "spirv.CopyMemory"(%arg0, %arg1) : (!spirv.ptr<f64, Workgroup>, !spirv.ptr<i32, Generic>) -> ()
  return
}

// -----

func.func @INTEL_SubgroupBlockRead(%arg0: !spirv.ptr<f32, Function>) {
  // expected-error@+1 {{mismatch in result type and pointer type}}
  %0 = spirv.INTEL.SubgroupBlockRead %arg0 : !spirv.ptr<f32, Function> -> i1
  return
}

// -----

func.func @PtrAccessChain(%arg0: !spirv.ptr<i32, Generic>, %arg1: i32) {
  // expected-error@+1 {{cannot extract from non-composite type 'i32' with index 0}}
  %0 = "spirv.PtrAccessChain"(%arg0, %arg1, %arg1) : (!spirv.ptr<i32, Generic>, i32, i32) -> !spirv.ptr<i32, Generic>
  return
}

// -----

func.func @InBoundsPtrAccessChain(%arg0: !spirv.ptr<i1, Function>, %arg1: i16) {
  // expected-error@+1 {{invalid result type: expected '!spirv.ptr<i1, Function>', but provided '!spirv.ptr<f32, Function>'}}
  %0 = spirv.InBoundsPtrAccessChain %arg0[%arg1] : !spirv.ptr<i1, Function>, i16 -> !spirv.ptr<f32, Function>
  return
}

// -----

spirv.module Logical GLSL450 {
  spirv.func @dot(%arg0: vector<4xi8>) -> f64 "None" {
    %0 = spirv.SDot %arg0, %arg0 : vector<4xi8> -> i32
    // expected-error@+1 {{return value's type ('i32') mismatch with function's result type ('f64')}}
    spirv.ReturnValue %0 : i32
  }
}

// -----

spirv.module @__spv__m Logical GLSL450 {
  spirv.GlobalVariable @data bind(0, 0) : !spirv.ptr<!spirv.struct<(!spirv.array<4 x f32, stride=4> [0])>, StorageBuffer>
  // expected-error@+1 {{expected spirv.ptr type}}
  spirv.GlobalVariable @count bind(0, 1) : tensor<*xf32>
  spirv.func @k() "None" {
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @k
}

// -----

func.func @Variable() {
  // expected-error@+1 {{unknown storage class: other}}
  %0 = spirv.Variable : !spirv.ptr<f32, other>
  return
}

// -----

func.func @Constant() {
  // expected-error@+1 {{expected single integer for array element count}}
  %cst = spirv.Constant dense<7> : tensor<2xi32> : !spirv.array<2x2 x i32>
  return
}

// -----

func.func @Constant() {
  // expected-error@+1 {{expected array length greater than 0}}
  %0 = "spirv.Constant"() <{value = dense<7> : tensor<2xi32>}> : () -> !spirv.array<0 x i32>
  return
}

// -----

func.func @Undef() {
  // expected-error@+1 {{expected row and column count}}
  %0 = spirv.Undef : !spirv.coopmatrix<2x8x8xf32, Subgroup, MatrixA>
  return
}

// -----

func.func @composites(%arg0: f32, %arg1: vector<2xf32>) {
  // expected-error@+1 {{must have spirv.array result type for array value}}
  %cst_0 = spirv.Constant [1 : i32, 2 : i32] : f64
  return
}

// -----

func.func @composites(%arg0: f32, %arg1: vector<2xf32>) {
  // expected-error@+1 {{only support nested array result type}}
  %cst = spirv.Constant dense<[1, 2]> : tensor<2xi32> : !spirv.array<2 x vector<[4]xf32>>
  return
}

// -----

func.func @composites(%arg0: f32, %arg1: i8) {
  // expected-error@+1 {{operand element type mismatch: expected to be 'f32', but provided 'i8'}}
  %0 = spirv.CompositeConstruct %arg0, %arg1 : (f32, i8) -> vector<3xf32>
  return
}

// -----

func.func @composites(%arg0: f32, %arg1: vector<8xf32>) {
  // expected-error@+1 {{has incorrect number of operands: expected 3, but provided 9}}
  %0 = spirv.CompositeConstruct %arg0, %arg1 : (f32, vector<8xf32>) -> vector<3xf32>
  return
}

// -----

func.func @loop(%arg0: i1) {
  // expected-error@+1 {{entry block must only have one 'spirv.Branch' op to the second block}}
  spirv.mlir.loop {
    spirv.Branch ^bb3
  ^bb1:  // 2 preds: ^bb0, ^bb3
    spirv.BranchConditional %arg0, ^bb2, ^bb4
  ^bb2:  // pred: ^bb1
    spirv.Branch ^bb3
  ^bb3:  // pred: ^bb2
    spirv.Branch ^bb1
  ^bb4:  // pred: ^bb1
    spirv.mlir.merge
  }
  return
}

// -----

func.func @loop(%arg0: i1) {
  // expected-error@+1 {{second to last block must be the loop continue block that branches to the loop header block}}
  spirv.mlir.loop {
    spirv.Branch ^bb1
  ^bb1:  // 2 preds: ^bb0, ^bb3
    spirv.BranchConditional %arg0, ^bb2, ^bb4
  ^bb2:  // pred: ^bb1
    spirv.Branch ^bb3
  ^bb3:  // pred: ^bb2
    spirv.Branch ^bb3
  ^bb4:  // pred: ^bb1
    spirv.mlir.merge
  }
  return
}

// -----

func.func @loop(%arg0: i1) {
  // expected-error@+1 {{can only have the entry and loop continue block branching to the loop header block}}
  spirv.mlir.loop {
    spirv.Branch ^bb1
  ^bb1:  // 2 preds: ^bb0, ^bb3
    spirv.BranchConditional %arg0, ^bb2, ^bb4
  ^bb2:  // pred: ^bb1
    spirv.Branch ^bb1
  ^bb3:  // pred: ^bb2
    spirv.Branch ^bb1
  ^bb4:  // pred: ^bb1
    spirv.mlir.merge
  }
  return
}

// -----

spirv.module @__spv__m Logical GLSL450 {
  // expected-error@+1 {{'spirv.module' cannot contain external functions without 'Import' linkage_attributes (LinkageAttributes)}}
  spirv.func @other() "None" {
  }
}

// -----

spirv.module Logical GLSL450 {
  spirv.func @callee(%arg0: i32) -> i32 "None" {
    spirv.ReturnValue %arg0 : i32
  }
  spirv.func @main() "None" {
    spirv.Return
  }
  // expected-error@+1 {{expected spirv.GlobalVariable symbol reference instead of'@a'}}
  spirv.EntryPoint "GLCompute" @main, @a
}

// -----

spirv.module @recursive Logical GLSL450 requires #spirv.vce<v1.0, [Shader], []> {
  spirv.func @other() "None" {
    // expected-error@+1 {{callee function 'k' not found in nearest symbol table}}
    spirv.FunctionCall @k() : () -> ()
    spirv.Return
  }
}

// -----

"spirv.module"() <{addressing_model = #spirv.addressing_model<Logical>, memory_model = #spirv.memory_model<GLSL450>}> ({
  // expected-error@+1 {{result must be of a !spv.ptr type}}
  "spirv.GlobalVariable"() <{initializer = @a, sym_name = "v", type = i32}> : () -> ()
  "spirv.func"() <{function_control = #spirv.function_control<None>, function_type = (i32) -> i32, sym_name = "callee"}> ({
  ^bb0(%arg0: i32):
    "spirv.ReturnValue"(%arg0) : (i32) -> ()
  }) : () -> ()
  "spirv.func"() <{function_control = #spirv.function_control<None>, function_type = () -> (), sym_name = "main"}> ({
    "spirv.Return"() : () -> ()
  }) : () -> ()
}) : () -> ()

// -----

spirv.module Logical GLSL450 {
  // expected-error@+1 {{initializer must be result of a spirv.SpecConstant or spirv.SpecConstantCompositeOp op}}
  spirv.GlobalVariable @v initializer(@v) : !spirv.ptr<i32, Private>
  spirv.func @callee(%arg0: i32) -> i32 "None" {
    spirv.ReturnValue %arg0 : i32
  }
  spirv.func @main() "None" {
    spirv.Return
  }
}

// -----

spirv.module Logical GLSL450 {
  spirv.func @callee(%arg0: i32) -> i32 "None" {
    spirv.ReturnValue %arg0 : i32
  }
  spirv.func @main() "None" {
    // expected-error@+1 {{expected spirv.GlobalVariable symbol}}
    %v_addr = spirv.mlir.addressof @a : !spirv.ptr<i32, Private>
    spirv.Return
  }
}

// -----

spirv.module Logical GLSL450 {
  // expected-error@+1 {{SpecId cannot be negative}}
  spirv.SpecConstant @a spec_id(-1) = 1 : i32
  spirv.func @callee(%arg0: i32) -> i32 "None" {
    spirv.ReturnValue %arg0 : i32
  }
  spirv.func @main() "None" {
    spirv.Return
  }
}

// -----

spirv.module Logical GLSL450 {
  // expected-error@+1 {{default value bitwidth disallowed}}
  spirv.SpecConstant @a spec_id(1) = 1 : index
  spirv.func @callee(%arg0: i32) -> i32 "None" {
    spirv.ReturnValue %arg0 : i32
  }
  spirv.func @main() "None" {
    spirv.Return
  }
}

// -----

spirv.module Logical GLSL450 {
  // expected-error@+1 {{result type must be a composite type, but provided 'i32'}}
  spirv.SpecConstantComposite @pair (@a, @a) : i32
  spirv.func @callee(%arg0: i32) -> i32 "None" {
    spirv.ReturnValue %arg0 : i32
  }
  spirv.func @main() "None" {
    spirv.Return
  }
}

// -----

spirv.module Logical GLSL450 {
  // expected-error@+1 {{has incorrect number of operands: expected 3, but provided 2}}
  spirv.SpecConstantComposite @pair (@a, @a) : vector<3xi32>
  spirv.func @callee(%arg0: i32) -> i32 "None" {
    spirv.ReturnValue %arg0 : i32
  }
  spirv.func @main() "None" {
    spirv.Return
  }
}

// -----

spirv.module Logical GLSL450 {
  spirv.SpecConstant @a spec_id(1) = 1 : i1
  // expected-error@+1 {{has incorrect types of operands: expected 'i32', but provided 'i1'}}
  spirv.SpecConstantComposite @pair (@a, @a) : vector<2xi32>
  spirv.func @callee(%arg0: i1) -> i1 "None" {
    spirv.ReturnValue %arg0 : i1
  }
  spirv.func @main() "None" {
    spirv.Return
  }
}

// -----

spirv.module Logical GLSL450 {
  spirv.func @callee(%arg0: i32) -> i32 "None" {
    spirv.ReturnValue %arg0 : i32
  }
  spirv.func @main() "None" {
    // expected-error@+1 {{expected spirv.SpecConstant or spirv.SpecConstantComposite symbol}}
    %0 = spirv.mlir.referenceof @main : i32
    spirv.Return
  }
}

// -----

spirv.module @__spv__m Logical GLSL450 {
  // expected-error@+1 {{only 1-D vector allowed but found 'vector<2x2xf32>'}}
  spirv.GlobalVariable @data bind(0, 0) : !spirv.ptr<!spirv.struct<(!spirv.array<4 x vector<2x2xf32>, stride=4> [0])>, StorageBuffer>
  spirv.func @k() "None" {
    spirv.Return
  }
}

// -----

// expected-error@+1 {{attribute must be an entry point ABI attribute}}
func.func private @f() attributes {spirv.entry_point_abi = 1}

// -----

// expected-error@+1 {{found unsupported 'spirv.other' attribute on operation}}
func.func private @f() attributes {spirv.other}

// -----

spirv.module Logical GLSL450 {
  // expected-error@+1 {{cannot contain external functions without 'Import' linkage_attributes (LinkageAttributes)}}
  spirv.func @f() "None"
}

// -----

spirv.module Logical GLSL450 {
  spirv.func @f() "None" {
    // expected-error@+1 {{functions in 'spirv.module' can only contain spirv.* ops}}
    %0 = arith.constant 0 : i32
    spirv.Return
  }
}

// -----

spirv.module Logical GLSL450 {
  // expected-error@+1 {{invalid function_control attribute specification: "Often"}}
  spirv.func @f() "Often" {
    spirv.Return
  }
}

// -----

spirv.module Logical GLSL450 {
  spirv.func @f() "None" {
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @f
  // expected-error@+1 {{duplicate of a previous EntryPointOp}}
  spirv.EntryPoint "GLCompute" @f
}

// -----

spirv.module Logical GLSL450 {
  // expected-error@+1 {{SpecId cannot be negative}}
  spirv.SpecConstant @c spec_id(-1) = 1 : i32
}

// -----

func.func @select_lanes(%c: vector<2xi1>, %v: vector<3xf32>) {
  // expected-error@+1 {{result should have the same number of elements as the condition when condition is of}}
  %0 = spirv.Select %c, %v, %v : vector<2xi1>, vector<3xf32>
  return
}

// -----

func.func @select_scalar(%c: vector<2xi1>, %v: f32) {
  // expected-error@+1 {{result expected to be of vector type when condition is of vector type}}
  %0 = spirv.Select %c, %v, %v : vector<2xi1>, f32
  return
}

// -----

func.func @selection_header() {
  // expected-error@+1 {{must have a selection header block}}
  spirv.mlir.selection {
    spirv.mlir.merge
  }
  return
}

// -----

func.func @loop_entry() {
  // expected-error@+1 {{must have an entry block branching to the loop header block}}
  spirv.mlir.loop control(Unroll) {
    spirv.mlir.merge
  }
  return
}

// -----

func.func @loop_merge() {
  // expected-error@+1 {{last block must be the merge block with only one 'spirv.mlir.merge' op}}
  spirv.mlir.loop {
    spirv.Return
  }
  return
}

// -----

func.func @constant_array() {
  // expected-error@+1 {{result number of elements (2) does not match value number of elements (3)}}
  %0 = spirv.Constant dense<1> : tensor<3xi32> : !spirv.array<2 x i32>
  return
}

// -----

func.func @variable_type() {
  // expected-error@+1 {{expected spirv.ptr type}}
  %0 = spirv.Variable : f32
  return
}
