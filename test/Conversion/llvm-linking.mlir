// RUN: gpuopt %s -llvm-add-comdats -llvm-use-default-visibility=visibility=hidden | FileCheck %s

// CHECK: llvm.comdat_selector @b any
// CHECK: llvm.func linkonce hidden @a() comdat(@__llvm_comdat::@a)
// CHECK: llvm.func protected @c
// CHECK: llvm.mlir.global external hidden @h
llvm.func linkonce @a() { llvm.return }
llvm.func linkonce_odr @b() { llvm.return }
llvm.func protected @c()
llvm.mlir.global internal @g() : i32
llvm.mlir.global external @h() : i32
