// RUN: gpuopt %s -inline | FileCheck %s
// RUN: gpuopt %s -inline='inlining-threshold=0 default-pipeline=' | FileCheck %s --check-prefix=NONE

// CHECK-NOT: @twice
// NONE: call @twice
func.func private @twice(%x: i32) -> i32 {
  %y = arith.addi %x, %x : i32
  return %y : i32
}

// CHECK-LABEL: @straight
// CHECK-NEXT: %[[A:.*]] = arith.addi %arg0, %arg0
// CHECK-NEXT: %[[B:.*]] = arith.addi %[[A]], %[[A]]
// CHECK-NEXT: return %[[B]]
func.func @straight(%x: i32) -> i32 {
  %a = call @twice(%x) : (i32) -> i32
  %b = call @twice(%a) : (i32) -> i32
  return %b : i32
}

func.func @branching(%c: i1, %x: i32) -> i32 {
  cf.cond_br %c, ^loud, ^quiet
^loud:
  vector.print %x : i32
  return %x : i32
^quiet:
  %zero = arith.constant 0 : i32
  return %zero : i32
}

// CHECK-LABEL: @blocks_only_where_they_fit
// CHECK: cf.cond_br %arg0, ^[[LOUD:.*]], ^[[JOIN:.*]](%{{.*}} : i32)
// CHECK: ^[[JOIN]](%[[R:.*]]: i32):
// CHECK: scf.if
// CHECK-NEXT: func.call @branching(%arg1, %[[R]])
func.func @blocks_only_where_they_fit(%c: i1, %d: i1, %x: i32) {
  %r = call @branching(%c, %x) : (i1, i32) -> i32
  scf.if %c {
    %s = func.call @branching(%d, %r) : (i1, i32) -> i32
  }
  return
}

func.func private @forever() {
  call @forever() : () -> ()
  return
}

// CHECK-LABEL: @kept
// CHECK-NEXT: call @forever
// CHECK-NEXT: call @straight(%arg0) {no_inline}
func.func @kept(%x: i32) {
  call @forever() : () -> ()
  %r = call @straight(%x) {no_inline} : (i32) -> i32
  return
}

func.func @element(%m: memref<8xf32>, %i: index) -> f32 {
  %v = affine.load %m[%i] : memref<8xf32>
  return %v : f32
}

// CHECK-LABEL: @symbol_becomes_dimension
// CHECK: affine.for %[[I:.*]] =
// CHECK-NEXT: affine.load %arg0[%[[I]]]
func.func @symbol_becomes_dimension(%m: memref<8xf32>) {
  affine.for %i = 0 to 8 {
    %a = func.call @element(%m, %i) : (memref<8xf32>, index) -> f32
    affine.store %a, %m[0] : memref<8xf32>
  }
  return
}

llvm.func @use(!llvm.ptr)

llvm.func @stack(%n: i32, %p: !llvm.ptr {llvm.byval = f64}) {
  %one = llvm.mlir.constant(1 : i32) : i32
  %fixed = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  %varying = llvm.alloca %n x i32 : (i32) -> !llvm.ptr
  llvm.call @use(%fixed) : (!llvm.ptr) -> ()
  llvm.call @use(%varying) : (!llvm.ptr) -> ()
  llvm.call @use(%p) : (!llvm.ptr) -> ()
  llvm.return
}

// CHECK-LABEL: @gives_the_stack_back
// CHECK: %[[FIXED:.*]] = llvm.alloca %{{.*}} x i32
// CHECK: %[[COPY:.*]] = llvm.alloca %{{.*}} x f64
// CHECK: "llvm.intr.memcpy"(%[[COPY]], %arg1
// CHECK: %[[SAVED:.*]] = llvm.intr.stacksave
// CHECK: llvm.intr.lifetime.start %[[FIXED]]
// CHECK: llvm.call @use(%[[COPY]])
// CHECK: llvm.intr.stackrestore %[[SAVED]]
// CHECK: llvm.intr.lifetime.end %[[FIXED]]
llvm.func @gives_the_stack_back(%n: i32, %p: !llvm.ptr) {
  llvm.call @stack(%n, %p) : (i32, !llvm.ptr) -> ()
  llvm.return
}

llvm.func @copy(%to: !llvm.ptr {llvm.noalias}, %from: !llvm.ptr {llvm.noalias}) {
  %v = llvm.load %from : !llvm.ptr -> f32
  llvm.store %v, %to : f32, !llvm.ptr
  llvm.return
}

// CHECK-LABEL: @noalias_becomes_scopes
// CHECK-NEXT: noalias.scope.decl #[[TO:.*]]
// CHECK-NEXT: noalias.scope.decl #[[FROM:.*]]
// CHECK-NEXT: llvm.load %arg1 {alias_scopes = [#[[FROM]]], noalias_scopes = [#[[TO]]]}
// CHECK-NEXT: llvm.store {{.*}} {alias_scopes = [#[[TO]]], noalias_scopes = [#[[FROM]]]}
llvm.func @noalias_becomes_scopes(%a: !llvm.ptr, %b: !llvm.ptr) {
  llvm.call @copy(%a, %b) : (!llvm.ptr, !llvm.ptr) -> ()
  llvm.return
}

#domain = #llvm.alias_scope_domain<id = distinct[0]<>>
#scope = #llvm.alias_scope<id = distinct[1]<>, domain = #domain>
#group = #llvm.access_group<id = distinct[2]<>>

// CHECK-LABEL: @scoped
// CHECK-NEXT: alias_scopes = [#[[OWN:.*]]]}
llvm.func @scoped(%p: !llvm.ptr) {
  llvm.store %p, %p {alias_scopes = [#scope]} : !llvm.ptr, !llvm.ptr
  llvm.return
}

// CHECK-LABEL: @scopes_are_renewed
// CHECK-NOT: #[[OWN]]]
// CHECK: llvm.store {{.*}} {access_groups = [#access_group], alias_scopes =
// CHECK-NOT: #[[OWN]]]
llvm.func @scopes_are_renewed(%p: !llvm.ptr) {
  llvm.call @scoped(%p) {access_groups = [#group]} : (!llvm.ptr) -> ()
  llvm.return
}

spirv.module Logical GLSL450 {
  spirv.func @id(%x: i32) -> i32 "None" {
    spirv.ReturnValue %x : i32
  }
  // CHECK-LABEL: spirv.func @shader
  // CHECK-NEXT: spirv.ReturnValue %arg0
  spirv.func @shader(%x: i32) -> i32 "None" {
    %r = spirv.FunctionCall @id(%x) : (i32) -> i32
    spirv.ReturnValue %r : i32
  }
}
