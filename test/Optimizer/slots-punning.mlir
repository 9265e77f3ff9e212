// RUN: gpuopt %s --split-input-file -sroa -mem2reg | FileCheck %s

// An `llvm.alloca` is promoted even where it is accessed as another type, or as bytes.

// CHECK-LABEL: @low_half
// CHECK-NEXT: llvm.mlir.constant
// CHECK-NEXT: %[[BITS:.*]] = llvm.bitcast %arg0 : vector<2xf32> to i64
// CHECK-NEXT: %[[LOW:.*]] = llvm.trunc %[[BITS]] : i64 to i32
// CHECK-NEXT: %[[FLOAT:.*]] = llvm.bitcast %[[LOW]] : i32 to f32
// CHECK-NEXT: llvm.return %[[FLOAT]]
llvm.func @low_half(%pair: vector<2xf32>) -> f32 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %slot = llvm.alloca %one x vector<2xf32> : (i32) -> !llvm.ptr
  llvm.store %pair, %slot : vector<2xf32>, !llvm.ptr
  %0 = llvm.load %slot : !llvm.ptr -> f32
  llvm.return %0 : f32
}

// CHECK-LABEL: @other_space
// CHECK: %[[CAST:.*]] = llvm.addrspacecast %arg0 : !llvm.ptr<1> to !llvm.ptr
// CHECK-NEXT: llvm.return %[[CAST]]
llvm.func @other_space(%pointer: !llvm.ptr<1>) -> !llvm.ptr {
  %one = llvm.mlir.constant(1 : i32) : i32
  %slot = llvm.alloca %one x !llvm.ptr<1> : (i32) -> !llvm.ptr
  llvm.store %pointer, %slot : !llvm.ptr<1>, !llvm.ptr
  %0 = llvm.load %slot : !llvm.ptr -> !llvm.ptr
  llvm.return %0 : !llvm.ptr
}

// CHECK-LABEL: @filled
// CHECK: %[[BYTE:.*]] = llvm.zext %arg0 : i8 to i16
// CHECK: %[[HIGH:.*]] = llvm.shl %[[BYTE]]
// CHECK-NEXT: %[[BOTH:.*]] = llvm.or %[[BYTE]], %[[HIGH]]
// CHECK-NEXT: llvm.return %[[BOTH]]
llvm.func @filled(%byte: i8) -> i16 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %slot = llvm.alloca %one x i16 : (i32) -> !llvm.ptr
  "llvm.intr.memset.inline"(%slot, %byte) <{isVolatile = false, len = 2 : i32}> : (!llvm.ptr, i8) -> ()
  %0 = llvm.load %slot : !llvm.ptr -> i16
  llvm.return %0 : i16
}

// CHECK-LABEL: @copied_in
// CHECK-NOT: llvm.alloca
// CHECK: %[[MEMBER:.*]] = llvm.getelementptr %arg0[0, 1]
// CHECK: %[[VALUE:.*]] = llvm.load %[[MEMBER]] : !llvm.ptr -> i32
// CHECK-NEXT: llvm.return %[[VALUE]]
llvm.func @copied_in(%source: !llvm.ptr) -> i32 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %slot = llvm.alloca %one x !llvm.array<2 x i32> : (i32) -> !llvm.ptr
  "llvm.intr.memcpy.inline"(%slot, %source) <{isVolatile = false, len = 8 : i32}> : (!llvm.ptr, !llvm.ptr) -> ()
  %second = llvm.getelementptr %slot[0, 1] : (!llvm.ptr) -> !llvm.ptr, !llvm.array<2 x i32>
  %0 = llvm.load %second : !llvm.ptr -> i32
  llvm.return %0 : i32
}

// -----

// On a big-endian target, the start of a slot is its high end.
module attributes {dlti.dl_spec = #dlti.dl_spec<"dlti.endianness" = "big">} {
  // CHECK-LABEL: @first_byte
  // CHECK: %[[WIDE:.*]] = llvm.zext %arg1 : i8 to i32
  // CHECK: %[[NEW:.*]] = llvm.shl %[[WIDE]]
  // CHECK: %[[MASK:.*]] = llvm.mlir.constant(16777215 : i32)
  // CHECK: %[[KEPT:.*]] = llvm.and %arg0, %[[MASK]]
  // CHECK: %[[WORD:.*]] = llvm.or %[[KEPT]], %[[NEW]]
  // CHECK: %[[HIGH:.*]] = llvm.lshr %[[WORD]]
  // CHECK: llvm.trunc %[[HIGH]] : i32 to i16
  llvm.func @first_byte(%word: i32, %byte: i8) -> i16 {
    %one = llvm.mlir.constant(1 : i32) : i32
    %slot = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
    llvm.store %word, %slot : i32, !llvm.ptr
    llvm.store %byte, %slot : i8, !llvm.ptr
    %0 = llvm.load %slot : !llvm.ptr -> i16
    llvm.return %0 : i16
  }
}
