// RUN: gpuopt %s -split-input-file -verify-diagnostics

// expected-error@+1 {{target features must start with '+' or '-'}}
#features = #llvm.target_features<["sse"]>

// -----
// expected-error@+1 {{'CG Profile' key expects an array of '#llvm.cgprofile_entry'}}
llvm.module_flags [#llvm.mlir.module_flag<append, "CG Profile", 1>]

// -----
// expected-error@+1 {{expected a module flag attribute}}
llvm.module_flags [1]

// -----
// expected-error@+1 {{initializer region must always return a pointer}}
llvm.mlir.alias external @number : i32 {
  %0 = llvm.mlir.constant(1 : i32) : i32
  llvm.return %0 : i32
}

// -----
// expected-error@+1 {{'common' linkage not supported in aliases}}
llvm.mlir.alias common @null : i32 {
  %0 = llvm.mlir.zero : !llvm.ptr
  llvm.return %0 : !llvm.ptr
}

// -----
llvm.func @resolver() -> !llvm.ptr
// expected-error@+1 {{resolver must be a definition}}
llvm.mlir.ifunc external @chosen : !llvm.func<void ()>, !llvm.ptr @resolver

// -----
llvm.func @start()
// expected-error@+1 {{'start' does not have a definition}}
llvm.mlir.global_ctors ctors = [@start], priorities = [0 : i32], data = [#llvm.zero]

// -----
// expected-error@+1 {{dtors, priorities, and data must have the same number of elements}}
llvm.mlir.global_dtors dtors = [], priorities = [0 : i32], data = []

// -----
llvm.func extern_weak @maybe()
llvm.func @local() {
  // expected-error@+1 {{target function with 'extern_weak' linkage not allowed}}
  %0 = llvm.dso_local_equivalent @maybe : !llvm.ptr
  llvm.return
}

// -----
llvm.func @no_personality() {
  // expected-error@+1 {{llvm.landingpad needs to be in a function with a personality}}
  %0 = llvm.landingpad cleanup : i32
  llvm.return
}

// -----
llvm.func @no_landing_pad() {
  // expected-error@+1 {{first operation in unwind destination should be a llvm.landingpad operation}}
  llvm.invoke @no_landing_pad() to ^end unwind ^end : () -> ()
^end:
  llvm.return
}

// -----
// expected-error@+1 {{'llvm.resume' should have a consistent input type inside a function}}
llvm.func @two_types(%n: i64) attributes {personality = @two_types} {
  %0 = llvm.landingpad cleanup : i32
  llvm.resume %n : i64
}

// -----
llvm.func @two_tags() {
  llvm.blocktag <id = 1>
  // expected-error@+1 {{duplicate block tag '1' in the same function}}
  llvm.blocktag <id = 1>
  llvm.return
}

// -----
llvm.func @no_tag() {
  // expected-error@+1 {{expects an existing block label target in the referenced function}}
  %0 = llvm.blockaddress <function = @no_tag, tag = <id = 1>> : !llvm.ptr
  llvm.return
}
