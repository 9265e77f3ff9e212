// RUN: gpuopt %s -canonicalize | FileCheck %s

!pair = !llvm.struct<(i32, array<2 x i32>)>

// CHECK-LABEL: @extract_what_was_inserted(
// CHECK-SAME: %[[X:[a-z0-9]+]]: i32,
// CHECK-NEXT: llvm.return %[[X]]
llvm.func @extract_what_was_inserted(%s: !pair, %x: i32, %y: i32) -> i32 {
  %0 = llvm.insertvalue %x, %s[1, 0] : !pair
  %1 = llvm.insertvalue %y, %0[0] : !pair
  %2 = llvm.extractvalue %1[1] : !pair
  %3 = llvm.extractvalue %2[0] : !llvm.array<2 x i32>
  llvm.return %3 : i32
}

// CHECK-LABEL: @constant_indices(
// CHECK-NEXT: %[[AT:.*]] = llvm.getelementptr %arg0[12]
// CHECK-NEXT: llvm.return %[[AT]]
llvm.func @constant_indices(%p: !llvm.ptr) -> !llvm.ptr {
  %zero = llvm.mlir.constant(0 : i32) : i32
  %two = llvm.mlir.constant(2 : i32) : i32
  %three = llvm.mlir.constant(3 : i32) : i32
  %twelve = llvm.shl %three, %two : i32
  %0 = llvm.getelementptr %p[%zero] : (!llvm.ptr, i32) -> !llvm.ptr, f32
  %1 = llvm.getelementptr %0[%twelve] : (!llvm.ptr, i32) -> !llvm.ptr, f32
  llvm.return %1 : !llvm.ptr
}

// CHECK-LABEL: @there_and_back(
// CHECK-NEXT: llvm.return %arg0
llvm.func @there_and_back(%x: f32) -> f32 {
  %0 = llvm.bitcast %x : f32 to i32
  %1 = llvm.bitcast %0 : i32 to f32
  llvm.return %1 : f32
}
