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

// CHECK-LABEL: @extract_from_sparse_and_complex_constants(
// CHECK-DAG: %[[GIVEN:.*]] = llvm.mlir.constant(7 : i32)
// CHECK-DAG: %[[ABSENT:.*]] = llvm.mlir.constant(0 : i32)
// CHECK-DAG: %[[IMAGINARY:.*]] = llvm.mlir.constant(4 : i32)
// CHECK: llvm.call @three(%[[GIVEN]], %[[ABSENT]], %[[IMAGINARY]])
llvm.func @extract_from_sparse_and_complex_constants() {
  %few = llvm.mlir.constant(sparse<[[1], [3]], [5, 7]> : tensor<4xi32>) : !llvm.array<4 x i32>
  %pairs = llvm.mlir.constant(dense<[(1, 2), (3, 4)]> : tensor<2xcomplex<i32>>) : !llvm.array<2 x struct<(i32, i32)>>
  %0 = llvm.extractvalue %few[3] : !llvm.array<4 x i32>
  %1 = llvm.extractvalue %few[2] : !llvm.array<4 x i32>
  %2 = llvm.extractvalue %pairs[1, 1] : !llvm.array<2 x struct<(i32, i32)>>
  llvm.call @three(%0, %1, %2) : (i32, i32, i32) -> ()
  llvm.return
}
llvm.func @three(i32, i32, i32)
