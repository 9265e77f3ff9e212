// RUN: gpuopt %s -remove-dead-values | FileCheck %s
// DIFFERS: mlir-opt leaves an llvm.func with a type that no longer fits its body.

// CHECK-LABEL: @hidden(%arg0: i32 {user.kept}) -> i32
// CHECK-NEXT: return %arg0 : i32
func.func private @hidden(%unused: f32 {user.dropped}, %x: i32 {user.kept}) -> (f32, i32) {
  %y = arith.negf %unused : f32
  return %y, %x : f32, i32
}

// CHECK-LABEL: @caller(%arg0: f32, %arg1: i32)
// CHECK-NEXT: %[[R:.*]] = call @hidden(%arg1) : (i32) -> i32
// CHECK-NEXT: return %[[R]]
func.func @caller(%f: f32, %x: i32) -> i32 {
  %g = arith.addf %f, %f : f32
  %r:2 = call @hidden(%g, %x) : (f32, i32) -> (f32, i32)
  return %r#1 : i32
}

// CHECK-LABEL: @carried
// CHECK: scf.for {{.*}} -> (i32){{ +}}: i32
// CHECK-NOT: arith.muli
func.func @carried(%n: i32, %end: i32) -> i32 {
  %r:2 = scf.for %i = %n to %end step %n iter_args(%a = %n, %b = %n) -> (i32, i32) : i32 {
    %sum = arith.addi %a, %i : i32
    %product = arith.muli %b, %i : i32
    scf.yield %sum, %product : i32, i32
  }
  return %r#0 : i32
}

// CHECK-LABEL: @block_arguments
// CHECK-NEXT: cf.br ^bb1{{$}}
// CHECK-NOT: arith
func.func @block_arguments(%go: i1) {
  %zero = arith.constant 0 : i32
  cf.br ^loop(%zero : i32)
^loop(%x: i32):
  %next = arith.addi %x, %x : i32
  cf.cond_br %go, ^loop(%next : i32), ^out
^out:
  return
}

// CHECK-LABEL: llvm.func @lowered()
llvm.func @lowered(%x: i32) -> i32 attributes {sym_visibility = "private"} {
  llvm.return %x : i32
}

// CHECK: llvm.call @lowered() : () -> ()
llvm.func @lowered_caller(%x: i32) {
  %r = llvm.call @lowered(%x) : (i32) -> i32
  llvm.return
}
