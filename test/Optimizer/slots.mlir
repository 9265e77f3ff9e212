// RUN: gpuopt %s -sroa -mem2reg | FileCheck %s

// CHECK-LABEL: @joins
// CHECK-NOT: memref
// CHECK: cf.cond_br %arg0, ^[[THEN:.*]], ^[[JOIN:.*]](%arg1 : i32)
// CHECK: cf.br ^[[JOIN]](%arg2 : i32)
// CHECK: ^[[JOIN]](%[[R:.*]]: i32):
// CHECK-NEXT: return %[[R]]
func.func @joins(%c: i1, %x: i32, %y: i32) -> i32 {
  %c1 = arith.constant 1 : index
  %pair = memref.alloca() : memref<2xi32>
  memref.store %x, %pair[%c1] : memref<2xi32>
  cf.cond_br %c, ^then, ^join
^then:
  memref.store %y, %pair[%c1] : memref<2xi32>
  cf.br ^join
^join:
  %r = memref.load %pair[%c1] : memref<2xi32>
  return %r : i32
}

// CHECK-LABEL: @stays
// CHECK-NEXT: memref.alloca() : memref<2xi32>
// CHECK-NEXT: memref.alloca() : memref<i32>
func.func @stays(%c: i1, %i: index) {
  %indexed = memref.alloca() : memref<2xi32>
  %nested = memref.alloca() : memref<i32>
  %v = memref.load %indexed[%i] : memref<2xi32>
  scf.if %c {
    memref.store %v, %nested[] : memref<i32>
  }
  return
}

// CHECK-LABEL: @through_a_pointer_to_a_slot
// CHECK-NOT: llvm.alloca
// CHECK: llvm.return %arg0
llvm.func @through_a_pointer_to_a_slot(%x: i32) -> i32 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %slot = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  %address = llvm.alloca %one x !llvm.ptr : (i32) -> !llvm.ptr
  llvm.intr.lifetime.start %slot : !llvm.ptr
  llvm.store %slot, %address : !llvm.ptr, !llvm.ptr
  %p = llvm.load %address : !llvm.ptr -> !llvm.ptr
  llvm.store %x, %p : i32, !llvm.ptr
  %r = llvm.load %slot : !llvm.ptr -> i32
  llvm.return %r : i32
}

// CHECK-LABEL: @other_types
// CHECK: %[[BITS:.*]] = llvm.bitcast %arg0 : f32 to i32
// CHECK: %[[LOW:.*]] = llvm.zext %arg1 : i8 to i32
// CHECK: %[[MASK:.*]] = llvm.mlir.constant(-256 : i32)
// CHECK: %[[KEPT:.*]] = llvm.and %[[BITS]], %[[MASK]]
// CHECK: %[[BOTH:.*]] = llvm.or %[[KEPT]], %[[LOW]]
// CHECK: llvm.trunc %[[BOTH]] : i32 to i16
llvm.func @other_types(%x: f32, %byte: i8) -> i16 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %slot = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  llvm.store %x, %slot : f32, !llvm.ptr
  llvm.store %byte, %slot : i8, !llvm.ptr
  %r = llvm.load %slot : !llvm.ptr -> i16
  llvm.return %r : i16
}

// CHECK-LABEL: @filled_struct
// CHECK-NOT: llvm.alloca
// CHECK: %[[FILLED:.*]] = llvm.mlir.constant(257 : i16)
// CHECK: llvm.return %[[FILLED]]
llvm.func @filled_struct() -> i16 {
  %one = llvm.mlir.constant(1 : i8) : i8
  %length = llvm.mlir.constant(4 : i32) : i32
  %slot = llvm.alloca %one x !llvm.struct<(i8, i16)> : (i8) -> !llvm.ptr
  "llvm.intr.memset"(%slot, %one, %length) <{isVolatile = false}> : (!llvm.ptr, i8, i32) -> ()
  %second = llvm.getelementptr %slot[2] : (!llvm.ptr) -> !llvm.ptr, i8
  %r = llvm.load %second : !llvm.ptr -> i16
  llvm.return %r : i16
}

// CHECK-LABEL: @copied_array
// CHECK-NOT: llvm.alloca
// CHECK: %[[FROM:.*]] = llvm.getelementptr %arg0[0, 1]
// CHECK: %[[R:.*]] = llvm.load %[[FROM]]
// CHECK: llvm.return %[[R]]
llvm.func @copied_array(%from: !llvm.ptr) -> f32 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %length = llvm.mlir.constant(8 : i32) : i32
  %slot = llvm.alloca %one x !llvm.array<2 x f32> : (i32) -> !llvm.ptr
  "llvm.intr.memcpy"(%slot, %from, %length) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i32) -> ()
  %second = llvm.getelementptr %slot[0, 1] : (!llvm.ptr) -> !llvm.ptr, !llvm.array<2 x f32>
  %r = llvm.load %second : !llvm.ptr -> f32
  llvm.return %r : f32
}

#file = #llvm.di_file<"a.c" in "">
#variable = #llvm.di_local_variable<scope = #file, name = "x">

// CHECK-LABEL: @debugged
// CHECK: llvm.intr.dbg.value #{{.*}} = %arg0 : i32
// CHECK-NEXT: llvm.return
llvm.func @debugged(%x: i32) {
  %one = llvm.mlir.constant(1 : i32) : i32
  %slot = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  llvm.intr.dbg.declare #variable = %slot : !llvm.ptr
  llvm.store %x, %slot : i32, !llvm.ptr
  llvm.return
}
