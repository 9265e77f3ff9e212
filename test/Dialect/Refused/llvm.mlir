// RUN: gpuopt %s --split-input-file --verify-diagnostics=only-expected

// Each case is an op that is valid but for one thing.

// expected-error@+1 {{invalid debug info debug info language name: unnamed_addr}}
"llvm.mlir.global"() <{addr_space = 0 : i32, dbg_exprs = [#llvm.di_global_variable_expression<var = <scope = #llvm.di_compile_unit<id = distinct[0]<>, sourceLanguage = unnamed_addr, file = <"scale.c" in "/src">, producer = "cc", isOptimized = true, emissionKind = Full, nameTableKind = None, splitDebugFilename = "scale.dwo">, name = "total", linkageName = "total", file = <"scale.c" in "/src">, line = 1, type = #llvm.di_basic_type<tag = DW_TAG_base_type, name = "int", sizeInBits = 32, encoding = DW_ATE_signed>, isLocalToUnit = true, isDefined = true, alignInBits = 32>, expr = <>>], global_type = i32, linkage = #llvm.linkage<internal>, sym_name = "total", unnamed_addr = 0 : i64, value = 0 : i32, visibility_ = 0 : i64}> ({
}) : () -> ()

// -----

func.func @fcmp(%arg0: vector<1xf16>, %arg1: vector<1xf16>) {
  // expected-error@+1 {{'i64' is an incorrect value of the 'predicate' attribute}}
  %0 = llvm.fcmp "i64" %arg0, %arg1 : vector<1xf16>
  return
}

// -----

// expected-error@+1 {{expected one of [ccc, fastcc, coldcc, cc_10, cc_11, anyregcc, preserve_mostcc, preserve_allcc, swiftcc, cxx_fast_tlscc, tailcc, cfguard_checkcc,}}
"llvm.func"() <{CConv = #llvm.cconv<linkage>, function_type = !llvm.func<void ()>, linkage = #llvm.linkage<external>, sym_name = "d", unnamed_addr = 0 : i64, visibility_ = 0 : i64}> ({
}) : () -> ()

// -----

func.func @icmp(%arg0: vector<i1>, %arg1: vector<i1>) {
  // expected-error@+1 {{expected LLVM dialect-compatible type}}
  %0 = llvm.icmp "ugt" %arg0, %arg1 : vector<i1>
  return
}

// -----

func.func @sext(%arg0: vector<6xi4>) {
  // expected-error@+1 {{input type is a vector but output type is an integer}}
  %0 = llvm.sext %arg0 : vector<6xi4> to i32
  return
}

// -----

func.func @sext(%arg0: vector<8xi4>) {
  // expected-error@+1 {{input and output vectors are of incompatible shape}}
  %0 = llvm.sext %arg0 : vector<8xi4> to vector<6xi32>
  return
}

// -----

func.func @sext(%arg0: i8) {
  // expected-error@+1 {{input type is an integer but output type is a vector}}
  %0 = "llvm.sext"(%arg0) : (i8) -> vector<6xi32>
  return
}

// -----

func.func @bitcast(%arg0: !llvm.ptr) {
  // expected-error@+1 {{can only cast pointers from and to pointers}}
  %0 = llvm.bitcast %arg0 : !llvm.ptr to f32
  return
}

// -----

func.func @intr_assume(%arg0: i1, %arg1: !llvm.ptr, %arg2: i32) {
  // expected-error@+1 {{expected 1 operand bundle tags, but actually got 0}}
  "llvm.intr.assume"(%arg0, %arg1, %arg2) <{op_bundle_sizes = array<i32: 2>}> : (i1, !llvm.ptr, i32) -> ()
  return
}

// -----

func.func @landingpad() {
  // expected-error@+1 {{landingpad instruction expects at least one clause or cleanup attribute}}
  %0 = "llvm.landingpad"() <{other}> : () -> vector<8xf16>
  return
}

// -----

func.func @intr_sincos(%arg0: vector<1xf64>) {
  // expected-error@+1 {{expected result type to be an homogeneous struct with two elements matching the operand type, but got 'i16'}}
  %0 = llvm.intr.sincos(%arg0) : (vector<1xf64>) -> i16
  return
}

// -----

func.func @alloca(%arg0: i32) {
  // expected-error@+1 {{expected trailing function type with one argument and one result}}
  %0 = llvm.alloca %arg0 x i32 : () -> !llvm.ptr
  return
}

// -----

func.func @getelementptr(%arg0: !llvm.ptr) {
  // expected-error@+1 {{expected as many dynamic indices as specified in 'rawConstantIndices'}}
  %0 = "llvm.getelementptr"(%arg0) <{elem_type = !llvm.struct<(i8, i32)>, noWrapFlags = 7 : i32, rawConstantIndices = array<i32: -2147483648, 1>}> : (!llvm.ptr) -> !llvm.ptr
  return
}

// -----

func.func @getelementptr(%arg0: !llvm.ptr) {
  // expected-error@+1 {{'inbounds_flag' cannot be used directly.}}
  %0 = "llvm.getelementptr"(%arg0) <{elem_type = i8, noWrapFlags = 1 : i32, rawConstantIndices = array<i32: 1>}> : (!llvm.ptr) -> !llvm.ptr
  return
}

// -----

func.func @getelementptr(%arg0: !llvm.ptr) {
  // expected-error@+1 {{index 1 indexing a struct is out of bounds}}
  %0 = llvm.getelementptr %arg0[0, 7, 2] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<(i8, array<3 x i32>, ptr)>
  return
}

// -----

func.func @getelementptr(%arg0: !llvm.ptr) {
  // expected-error@+1 {{type 'i8' cannot be indexed (index #1)}}
  %0 = llvm.getelementptr %arg0[1, 1] : (!llvm.ptr) -> !llvm.ptr, i8
  return
}

// -----

func.func @load(%arg0: !llvm.ptr<4>) {
  // expected-error@+1 {{unsupported type 'vector<4xi32>' for atomic access}}
  %0 = "llvm.load"(%arg0) <{ordering = 1 : i64, volatile_}> : (!llvm.ptr<4>) -> vector<4xi32>
  return
}

// -----

func.func @load(%arg0: !llvm.ptr) {
  // expected-error@+1 {{expected alignment for atomic access}}
  %0 = "llvm.load"(%arg0) <{ordering = 2 : i64}> : (!llvm.ptr) -> !llvm.ptr
  return
}

// -----

func.func @atomicrmw(%arg0: !llvm.ptr, %arg1: i1) {
  // expected-error@+1 {{expected LLVM IR floating point type}}
  %0 = llvm.atomicrmw fadd %arg0, %arg1 monotonic {rocdl.ignore_denormal_mode, rocdl.no_fine_grained_memory, rocdl.no_remote_memory} : !llvm.ptr, i1
  return
}

// -----

func.func @atomicrmw(%arg0: !llvm.ptr, %arg1: i1) {
  // expected-error@+1 {{expected LLVM IR integer type}}
  %0 = llvm.atomicrmw umax %arg0, %arg1 seq_cst : !llvm.ptr, i1
  return
}

// -----

func.func @atomicrmw(%arg0: !llvm.ptr, %arg1: i32) {
  // expected-error@+1 {{expected at least 'monotonic' ordering}}
  %0 = "llvm.atomicrmw"(%arg0, %arg1) <{bin_op = 9 : i64, ordering = 0 : i64}> : (!llvm.ptr, i32) -> i32
  return
}

// -----

func.func @cmpxchg(%arg0: !llvm.ptr, %arg1: i1, %arg2: i1) {
  // expected-error@+1 {{unexpected LLVM IR type}}
  %0 = "llvm.cmpxchg"(%arg0, %arg1, %arg2) <{failure_ordering = 2 : i64, success_ordering = 6 : i64, weak}> : (!llvm.ptr, i1, i1) -> !llvm.struct<(i1, i1)>
  return
}

// -----

func.func @cmpxchg(%arg0: !llvm.ptr, %arg1: i8, %arg2: i8) {
  // expected-error@+1 {{ordering must be at least 'monotonic'}}
  %0 = "llvm.cmpxchg"(%arg0, %arg1, %arg2) <{failure_ordering = 0 : i64, success_ordering = 6 : i64, weak}> : (!llvm.ptr, i8, i8) -> !llvm.struct<(i8, i1)>
  return
}

// -----

func.func @fence() {
  // expected-error@+1 {{can be given only acquire, release, acq_rel, and seq_cst orderings}}
  "llvm.fence"() <{ordering = 1 : i64}> : () -> ()
  return
}

// -----

// expected-error@+1 {{expects type to be a valid element type for an LLVM global}}
llvm.mlir.global internal @g() {addr_space = 0 : i32} : tensor<4xf32>

// -----

// expected-error@+1 {{requires an i8 array type of the length equal to that of the string attribute}}
"llvm.mlir.global"() <{addr_space = 0 : i32, constant, global_type = i8, linkage = #llvm.linkage<internal>, sym_name = "format", unnamed_addr = 0 : i64, value = "%5d|%-8.2f|%.3s\0A\00", visibility_ = 0 : i64}> ({
}) : () -> ()

// -----

// expected-error@+1 {{alignment attribute is not a power of 2}}
llvm.mlir.global external @blank(dense<0> : tensor<100000xi64>) {addr_space = 1 : i32, alignment = 3 : i64} : !llvm.array<100000 x i64>

// -----

func.func @mlir_constant() {
  // expected-error@+1 {{expected integer type}}
  %0 = llvm.mlir.constant(1 : i8) : f16
  return
}

// -----

func.func @mlir_constant() {
  // expected-error@+1 {{expected vector or array type}}
  %0 = llvm.mlir.constant(dense<[(1,2), (3,4)]> : tensor<2xcomplex<i32>>) : i1
  return
}

// -----

func.func @mlir_constant() {
  // expected-error@+1 {{type and attribute have a different number of elements: 1 vs. 4}}
  %0 = llvm.mlir.constant(dense<[4, -3, 9, 2]> : vector<4xi32>) : vector<1xi32>
  return
}

// -----

func.func @mlir_constant() {
  // expected-error@+1 {{expected integer element type for integer elements attribute}}
  %0 = llvm.mlir.constant(dense<[4, -3, 9, 2]> : vector<4xi32>) : vector<4xf64>
  return
}

// -----

func.func @extractvalue(%arg0: index) {
  %0 = llvm.extractvalue %arg0[0] : index 
  // expected-error@+1 {{expected LLVM IR Dialect type, got 'index'}}
  return
}

// -----

func.func @extractvalue(%arg0: f32) {
  %0 = llvm.extractvalue %arg0[2] : f32 
  // expected-error@+1 {{expected LLVM IR structure/array type, got: 'f32'}}
  return
}

// -----

func.func @extractvalue(%arg0: !llvm.array<2 x i32>) {
  // expected-error@+1 {{Type mismatch: extracting from '!llvm.array<2 x i32>' should produce 'i32' but this op returns 'i8'}}
  %0 = "llvm.extractvalue"(%arg0) <{position = array<i64: 0>}> : (!llvm.array<2 x i32>) -> i8
  return
}

// -----

func.func @intr_masked_scatter(%arg0: vector<3xf32>, %arg1: vector<4x!llvm.ptr>, %arg2: vector<4xi1>) {
  // expected-error@+1 {{expected operand #2 type to be 'vector<3x!llvm.ptr>'}}
  llvm.intr.masked.scatter %arg0, %arg1, %arg2 {alignment = 4 : i32} : vector<3xf32>, vector<4xi1> into vector<4x!llvm.ptr>
  return
}

// -----

func.func @intr_vector_extract(%arg0: vector<4xf32>) {
  // expected-error@+1 {{failed to verify that it is not extracting scalable from fixed-length vectors.}}
  %0 = llvm.intr.vector.extract %arg0[2] : vector<[2]xf32> from vector<4xf32>
  return
}

// -----

func.func @mlir_zero() {
  // expected-error@+1 {{unknown LLVM type: return}}
  %0 = llvm.mlir.zero : !llvm.array<1 x return>
  return
}

// -----

func.func @mlir_zero() {
  // expected-error@+1 {{expected integer value}}
  %0 = llvm.mlir.zero : !llvm.array<? x ptr>
  return
}

// -----

llvm.func @guarded(%arg0: i32, %arg1: !llvm.ptr) -> i32 attributes {personality = @personality} {
  // expected-error@+1 {{expects number of branch weights to match number of successors: 3 vs 2}}
  %2 = llvm.invoke @risky(%arg0) to ^bb1 unwind ^bb3 {branch_weights = array<i32: 9, 1, 1>} : (i32 {llvm.noundef}) -> i32
^bb1:  // pred: ^bb0
^bb2(%3: i32):  // pred: ^bb1
  llvm.return %3 : i32
^bb3:  // 2 preds: ^bb0, ^bb1
}

// -----

"llvm.func"() <{CConv = #llvm.cconv<ccc>, function_type = !llvm.func<f32 (i32, ...)>, linkage = #llvm.linkage<external>, sym_name = "callee", unnamed_addr = 0 : i64, visibility_ = 0 : i64}> ({
}) : () -> ()
"llvm.func"() <{CConv = #llvm.cconv<ccc>, function_type = !llvm.func<f32 (i32, ptr)>, linkage = #llvm.linkage<external>, sym_name = "caller", unnamed_addr = 0 : i64, visibility_ = 0 : i64}> ({
^bb0(%arg0: i32, %arg1: !llvm.ptr):
  // expected-error@+1 {{indirect call expects a pointer as callee: 'i32'}}
  %0 = "llvm.call"(%arg0, %arg0) <{CConv = #llvm.cconv<ccc>, TailCallKind = #llvm.tailcallkind<none>, fastmathFlags = #llvm.fastmath<none>, op_bundle_sizes = array<i32>, operandSegmentSizes = array<i32: 2, 0>, var_callee_type = !llvm.func<f32 (i32, ...)>}> : (i32, i32) -> f32
  "llvm.return"(%0) : (f32) -> ()
}) : () -> ()

// -----

llvm.func @caller(%arg0: i32, %arg1: !llvm.ptr) -> f32 {
  // expected-error@+1 {{var_callee_type parameter type mismatch: 'i8' != 'i32'}}
  %0 = llvm.call @callee(%arg0, %arg0) vararg(!llvm.func<f32 (i8, ...)>) : (i32, i32) -> f32
  llvm.return %0 : f32
}

// -----

llvm.func @caller(%arg0: i32, %arg1: !llvm.ptr) -> i8 {
  // expected-error@+1 {{var_callee_type return type mismatch: 'f32' != 'i8'}}
  %0 = llvm.call @callee(%arg0, %arg0) vararg(!llvm.func<f32 (i32, ...)>) : (i32, i32) -> i8
  llvm.return %0 : i8
}

// -----

llvm.func @show(%arg0: i64) {
  // expected-error@+1 {{'printNewline' does not reference a symbol in the current scope}}
  llvm.call @printNewline() : () -> ()
  llvm.return
}

// -----

llvm.func @printI64()
llvm.func @show(%arg0: i64) {
  // expected-error@+1 {{incorrect number of operands (1) for callee (expecting: 0)}}
  llvm.call @printI64(%arg0) : (i64) -> ()
  llvm.return
}

// -----

llvm.func @callee(i32, ...) -> i32
llvm.func @caller(%arg0: i32, %arg1: !llvm.ptr) -> f32 {
  // expected-error@+1 {{result type mismatch: 'f32' != 'i32'}}
  %0 = llvm.call @callee(%arg0, %arg0) vararg(!llvm.func<f32 (i32, ...)>) : (i32, i32) -> f32
  llvm.return %0 : f32
}

// -----

llvm.func @target() {
  llvm.return
}
// expected-error@+1 {{expects type to be a valid element type for an LLVM global alias}}
llvm.mlir.alias external @other_name : index {
  %0 = llvm.mlir.addressof @target : !llvm.ptr
  llvm.return %0 : !llvm.ptr
}

// -----

llvm.func @other() {
  llvm.return
}
llvm.func @choose() -> !llvm.ptr {
  // expected-error@+1 {{must reference a global defined by 'llvm.func' or 'llvm.mlir.alias'}}
  %0 = llvm.dso_local_equivalent @target : !llvm.ptr
  llvm.return %0 : !llvm.ptr
}

// -----

llvm.func @other() {
  llvm.return
}
// expected-error@+1 {{'target' does not reference a valid LLVM function}}
llvm.mlir.global_ctors ctors = [@target], priorities = [7 : i32], data = [#llvm.zero]

// -----

llvm.func @atomics(%arg0: !llvm.ptr, %arg1: i32, %arg2: f32) {
  // expected-error@+1 {{unsupported ordering 'acquire'}}
  llvm.store %arg1, %arg0 atomic acquire {alignment = 4 : i64} : i32, !llvm.ptr
  llvm.return
}

// -----

llvm.func @there_and_back(%arg0: f32) -> i16 {
  %0 = llvm.bitcast %arg0 : f32 to i32
  %1 = llvm.bitcast %0 : i32 to f32
  // expected-error@+1 {{mismatching result types}}
  llvm.return %1 : f32
}

// -----

// expected-error@+1 {{initializer region type '!llvm.target<"spirv.Event">' does not match global type 'i1'}}
llvm.mlir.global external @event() {addr_space = 0 : i32} : i1 {
  %0 = llvm.mlir.zero : !llvm.target<"spirv.Event">
  llvm.return %0 : !llvm.target<"spirv.Event">
}

// -----

llvm.func @target() {
  llvm.return
}
llvm.mlir.alias external @other_name : !llvm.func<void ()> {
  // expected-error@+1 {{must reference a global defined by 'llvm.mlir.global', 'llvm.mlir.alias' or 'llvm.func' or 'llvm.mlir.ifunc'}}
  %0 = llvm.mlir.addressof @other : !llvm.ptr
  llvm.return %0 : !llvm.ptr
}

// -----

llvm.func @constants() {
  // expected-error@+1 {{expected array type of 2 i8 elements for the string constant}}
  %2 = llvm.mlir.constant("ab") : f64
  llvm.return
}

// -----

llvm.func @constants() {
  // expected-error@+1 {{expected array or struct type for array attribute}}
  %5 = llvm.mlir.constant([[1 : i32]]) : i8
  llvm.return
}

// -----

llvm.func @constants() {
  // expected-error@+1 {{attribute and type have different float semantics}}
  %1 = llvm.mlir.constant(dense<[1.000000e+00, 2.000000e+00]> : vector<2xf16>) : vector<2xf32>
  llvm.return
}

// -----

llvm.func @constants() {
  // expected-error@+1 {{expected integer type of width 32}}
  %4 = llvm.mlir.constant(1.000000e+00 : f32) : i8
  llvm.return
}

// -----

llvm.func @constants() {
  // expected-error@+1 {{expected array attribute of size 1}}
  %3 = llvm.mlir.constant([1.000000e+00 : f32, 2 : i32]) : !llvm.struct<(f32)>
  llvm.return
}

// -----

llvm.func @constants() {
  // expected-error@+1 {{expected struct element types to be floating point type or integer type}}
  %3 = llvm.mlir.constant([1.000000e+00 : f32, 2 : i32]) : !llvm.struct<(vector<2xi32>, i32)>
  llvm.return
}

// -----

llvm.func @constants() {
  // expected-error@+1 {{struct element at index 1 is of wrong type}}
  %3 = llvm.mlir.constant([1.000000e+00 : f32, 2 : i8]) : !llvm.struct<(f32, i32)>
  llvm.return
}

// -----

// expected-error@+1 {{"llvm.noalias" should be a unit attribute}}
llvm.func @f(%a: !llvm.ptr {llvm.noalias = 1})

// -----

// expected-error@+1 {{"llvm.noalias" attribute attached to non-pointer LLVM type}}
llvm.func @f(%a: i32 {llvm.noalias})

// -----

// expected-error@+1 {{"llvm.readonly" is not a valid result attribute}}
llvm.func @f() -> (!llvm.ptr {llvm.readonly})

// -----

// expected-error@+1 {{failed to construct function type: expected zero or one function result}}
llvm.func @f() -> (i32, i32)

// -----

// expected-error@+1 {{failed to construct function type: expected LLVM type for function arguments}}
llvm.func @f(index)

// -----

// expected-error@+1 {{functions cannot have 'common' linkage}}
llvm.func common @f()

// -----

// expected-error@+1 {{external functions must have 'external' or 'extern_weak' linkage}}
llvm.func internal @f()

// -----

// expected-error@+1 {{no_inline and always_inline attributes are incompatible}}
llvm.func @f() attributes {no_inline, always_inline} {
  llvm.return
}

// -----

// expected-error@+1 {{with optimize_none must also be no_inline}}
llvm.func @f() attributes {optimize_none} {
  llvm.return
}

// -----

// expected-error@+1 {{expected comdat symbol}}
llvm.func @f() comdat(@none::@f)

// -----

llvm.func @f(%a: i32) {
  // expected-error@+1 {{expected no operands}}
  llvm.return %a : i32
}

// -----

llvm.func @f() -> i32 {
  // expected-error@+1 {{expected 1 operand}}
  llvm.return
}

// -----

// expected-error@+1 {{type can only be omitted for string globals}}
llvm.mlir.global internal @g(1 : i32)

// -----

// expected-error@+1 {{expected zero or one type}}
llvm.mlir.global internal @g() : i32, i32

// -----

// expected-error@+1 {{expected zero value for 'common' linkage}}
llvm.mlir.global common @g(dense<[0, 1]> : tensor<2xi32>) : !llvm.array<2 x i32>

// -----

// expected-error@+1 {{expected array type for 'appending' linkage}}
llvm.mlir.global appending @g() : i32

// -----

// expected-error@+1 {{this target extension type cannot be used in a global}}
llvm.mlir.global internal @g() : !llvm.target<"opaque">

// -----

// expected-error@+1 {{global with target extension type can only be initialized with zero-initializer}}
llvm.mlir.global internal @g(0 : i32) : !llvm.target<"spirv.Event">

// -----

// expected-error@+1 {{initializer region cannot return void}}
llvm.mlir.global internal @g() : i32 {
  llvm.return
}

// -----

// expected-error@+1 {{cannot have both initializer value and region}}
llvm.mlir.global internal @g(1 : i32) : i32 {
  %0 = llvm.mlir.zero : i32
  llvm.return %0 : i32
}

// -----

llvm.mlir.global internal @g() : i32 {
  %0 = llvm.mlir.zero : !llvm.ptr
  // expected-error@+1 {{ops with side effects not allowed in global initializers}}
  %1 = llvm.load %0 : !llvm.ptr -> i32
  llvm.return %1 : i32
}

// -----

llvm.comdat @c {
  // expected-error@+1 {{only comdat selector symbols can appear in a comdat region}}
  llvm.func @f()
}

// -----

func.func @constant_string() {
  // expected-error@+1 {{expected array type of 3 i8 elements for the string constant}}
  %0 = llvm.mlir.constant("abc") : !llvm.array<2 x i8>
  return
}

// -----

func.func @constant_array() {
  // expected-error@+1 {{expected array or struct type for array attribute}}
  %0 = llvm.mlir.constant([1, 2]) : i32
  return
}

// -----

func.func @constant_scalable() {
  // expected-error@+1 {{scalable vector type requires a splat attribute}}
  %0 = llvm.mlir.constant(dense<[1, 2]> : vector<2xi32>) : vector<[2]xi32>
  return
}

// -----

func.func @constant_struct() {
  // expected-error@+1 {{expected array attribute for struct type}}
  %0 = llvm.mlir.constant(1 : i32) : !llvm.struct<(i32)>
  return
}

// -----

func.func @constant_member() {
  // expected-error@+1 {{expected element of array attribute to be floating point or integer}}
  %0 = llvm.mlir.constant(["a"]) : !llvm.struct<(i32)>
  return
}

// -----

func.func @constant_numbers() {
  // expected-error@+1 {{for array with an array attribute must have a struct element type}}
  %0 = llvm.mlir.constant([1 : i32]) : !llvm.array<1 x i32>
  return
}

// -----

func.func @constant_structs() {
  // expected-error@+1 {{array attribute size does not match array type size in dimension 0: 1 vs. 2}}
  %0 = llvm.mlir.constant([[1 : i32]]) : !llvm.array<2 x struct<(i32)>>
  return
}

// -----

func.func @insertvalue(%s: !llvm.struct<(i32)>, %x: f32) {
  // expected-error@+1 {{Type mismatch: cannot insert 'f32' into '!llvm.struct<(i32)>'}}
  %0 = "llvm.insertvalue"(%s, %x) <{position = array<i64: 0>}> : (!llvm.struct<(i32)>, f32) -> !llvm.struct<(i32)>
  return
}

// -----

func.func @shufflevector(%v: vector<[2]xi32>) {
  // expected-error@+1 {{expected a splat operation for scalable vectors}}
  %0 = llvm.shufflevector %v, %v [0, 1] : vector<[2]xi32>
  return
}

// -----

func.func @bitcast_vector(%p: !llvm.ptr) {
  // expected-error@+1 {{cannot cast pointer to vector of pointers}}
  %0 = llvm.bitcast %p : !llvm.ptr to vector<1x!llvm.ptr>
  return
}

// -----

func.func @bitcast_space(%p: !llvm.ptr) {
  // expected-error@+1 {{cannot cast pointers of different address spaces, use 'llvm.addrspacecast' instead}}
  %0 = llvm.bitcast %p : !llvm.ptr to !llvm.ptr<1>
  return
}

// -----

func.func @icmp_index(%a: index) {
  // expected-error@+1 {{expected LLVM dialect-compatible type}}
  %0 = llvm.icmp "eq" %a, %a : index
  return
}

// -----

func.func @icmp_float(%a: f32) {
  // expected-error@+1 {{operand #0 must be signless integer or LLVM dialect-compatible vector of signless integer}}
  %0 = llvm.icmp "eq" %a, %a : f32
  return
}

// -----

func.func @icmp_predicate(%a: i32) {
  // expected-error@+1 {{'oeq' is an incorrect value of the 'predicate' attribute}}
  %0 = llvm.icmp "oeq" %a, %a : i32
  return
}

// -----

func.func @alloca_alignment(%n: i32) {
  // expected-error@+1 {{expected integer alignment}}
  %0 = llvm.alloca %n x f32 {alignment = "4"} : (i32) -> !llvm.ptr
  return
}

// -----

func.func @alloca_type(%n: i32) {
  // expected-error@+1 {{expected trailing function type with one argument and one result}}
  %0 = llvm.alloca %n x f32 : !llvm.ptr
  return
}

// -----

func.func @load_scope(%p: !llvm.ptr) {
  // expected-error@+1 {{expected syncscope to be null for non-atomic access}}
  %0 = llvm.load %p {syncscope = "agent"} : !llvm.ptr -> i32
  return
}

// -----

func.func @load_release(%p: !llvm.ptr) {
  // expected-error@+1 {{unsupported ordering 'release'}}
  %0 = llvm.load %p atomic release {alignment = 4} : !llvm.ptr -> i32
  return
}

// -----

func.func @atomic_exchange(%p: !llvm.ptr, %x: i1) {
  // expected-error@+1 {{unexpected LLVM IR type for 'xchg' bin_op}}
  %0 = llvm.atomicrmw xchg %p, %x monotonic : !llvm.ptr, i1
  return
}

// -----

func.func @vector_insert(%s: vector<[4]xf32>, %d: vector<8xf32>) {
  // expected-error@+1 {{failed to verify that it is not inserting scalable into fixed-length vectors.}}
  %0 = llvm.intr.vector.insert %s, %d[0] : vector<[4]xf32> into vector<8xf32>
  return
}

// -----

func.func @call_unknown() {
  // expected-error@+1 {{'nowhere' does not reference a symbol in the current scope}}
  llvm.call @nowhere() : () -> ()
  return
}

// -----

func.func @call_two_results(%p: !llvm.ptr) {
  // expected-error@+1 {{expected function with 0 or 1 result}}
  %0:2 = llvm.call %p() : !llvm.ptr, () -> (i32, i32)
  return
}

// -----

func.func @call_address(%p: !llvm.ptr) {
  // expected-error@+1 {{expected indirect call to have 2 trailing types}}
  llvm.call %p() : () -> ()
  return
}

// -----

func.func @call_variadic(%p: !llvm.ptr) {
  // expected-error@+1 {{expected var_callee_type to be a variadic function type}}
  llvm.call %p() vararg(!llvm.func<void ()>) : !llvm.ptr, () -> ()
  return
}

// -----

func.func @call_variadic_inputs(%p: !llvm.ptr) {
  // expected-error@+1 {{expected var_callee_type to have at most 0 parameters}}
  llvm.call %p() vararg(!llvm.func<void (i32, ...)>) : !llvm.ptr, () -> ()
  return
}

// -----

func.func @call_variadic_result(%p: !llvm.ptr) {
  // expected-error@+1 {{expected var_callee_type to return void}}
  llvm.call %p() vararg(!llvm.func<i32 (...)>) : !llvm.ptr, () -> ()
  return
}

// -----

func.func @call_bundle(%p: !llvm.ptr) {
  // expected-error@+1 {{expected string}}
  llvm.call %p() [1] : !llvm.ptr, () -> ()
  return
}

// -----

func.func @intrinsic_name() {
  // expected-error@+1 {{intrinsic name must start with 'llvm.'}}
  llvm.call_intrinsic "sqrt"() : () -> ()
  return
}

// -----

llvm.func @g(i32, ...)
func.func @call_without_type(%a: i32) {
  // expected-error@+1 {{missing var_callee_type attribute for vararg call}}
  llvm.call @g(%a) : (i32) -> ()
  return
}

// -----

llvm.func @g() -> i32
func.func @call_without_result() {
  // expected-error@+1 {{expected function call to produce a value}}
  llvm.call @g() : () -> ()
  return
}

// -----

llvm.func @g()
func.func @call_with_result() {
  // expected-error@+1 {{calling function with void result must not produce values}}
  %0 = llvm.call @g() : () -> i32
  return
}

// -----

func.func @call_of_func() {
  // expected-error@+1 {{'call_of_func' does not reference a valid LLVM function or IFunc}}
  llvm.call @call_of_func() : () -> ()
  return
}

// -----

llvm.func @f(%a: i32) {
  // expected-error@+1 {{expects number of branch weights to match number of successors: 1 vs 2}}
  llvm.switch %a : i32, ^end [
    1: ^end
  ] {branch_weights = array<i32: 1>}
^end:
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error@+1 {{expects an existing block label target in the referenced function}}
  %0 = llvm.blockaddress <function = @f, tag = <id = 1>> : !llvm.ptr
  llvm.return
}

// -----

llvm.func @r() -> !llvm.ptr
// expected-error@+1 {{resolver must be a definition}}
llvm.mlir.ifunc external @i : !llvm.func<void ()>, !llvm.ptr @r

// -----

llvm.mlir.global @r() : i32
// expected-error@+1 {{must have a function resolver}}
llvm.mlir.ifunc external @i : !llvm.func<void ()>, !llvm.ptr @r

// -----

llvm.mlir.global @g() : i32
llvm.func @f() {
  // expected-error@+1 {{must reference a global defined by 'llvm.func' or 'llvm.mlir.alias'}}
  %0 = llvm.dso_local_equivalent @g : !llvm.ptr
  llvm.return
}

// -----

// expected-error@+1 {{only identified structs can be opaque}}
func.func private @f(!llvm.struct<opaque>)

// -----

// expected-error@+1 {{struct without a body only allowed in a recursive struct}}
func.func private @f(!llvm.struct<"a">)

// -----

// expected-error@+1 {{redeclaring defined struct as opaque}}
func.func private @f(!llvm.struct<"a", (i32)>, !llvm.struct<"a", opaque>)

// -----

// expected-error@+1 {{invalid LLVM structure element type: '!llvm.void'}}
func.func private @f(!llvm.struct<(void)>)

// -----

// expected-error@+1 {{invalid function argument type: '!llvm.void'}}
func.func private @f(!llvm.func<void (void)>)

// -----

// expected-error@+1 {{'CG Profile' key expects an array of '#llvm.cgprofile_entry'}}
llvm.module_flags [#llvm.mlir.module_flag<error, "CG Profile", [1]>]

// -----

// expected-error@+1 {{key expects a '#llvm.profile_summary' attribute}}
llvm.module_flags [#llvm.mlir.module_flag<error, "ProfileSummary", 1>]

// -----

// expected-error@+1 {{target features can not contain ','}}
llvm.func @f() attributes {target_features = #llvm.target_features<["+a,+b"]>}
