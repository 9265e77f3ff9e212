// RUN: gpuopt %s --split-input-file --verify-diagnostics | FileCheck %s

// CHECK: llvm.mlir.global external @event() {{.*}} : !llvm.target<"spirv.Event">
// CHECK: llvm.mlir.zero : !llvm.target<"spirv.Event">
llvm.mlir.global @event() : !llvm.target<"spirv.Event"> {
  %0 = llvm.mlir.zero : !llvm.target<"spirv.Event">
  llvm.return %0 : !llvm.target<"spirv.Event">
}

// -----
// expected-error @below {{this target extension type cannot be used in a global}}
llvm.mlir.global @g() : !llvm.target<"mine">

// -----
// expected-error @below {{can only be initialized with zero-initializer}}
llvm.mlir.global @g(1 : i32) : !llvm.target<"spirv.Event">

// -----
// expected-error @below {{target extension type does not support zero-initializer}}
%0 = llvm.mlir.zero : !llvm.target<"mine">
