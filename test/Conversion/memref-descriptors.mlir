// RUN: gpuopt %s -finalize-memref-to-llvm -convert-func-to-llvm -reconcile-unrealized-casts -canonicalize | FileCheck %s

// Each rule reads or makes a descriptor. What is returned is one field of it, so that little else is left.

memref.global "private" @unset : memref<2xf32> = uninitialized
memref.global constant @scalar : memref<f32> = dense<1.5>

// CHECK-LABEL: @ranks(
// CHECK-NEXT: %[[POISON:.*]] = llvm.mlir.poison : !llvm.struct<(i64, i64)>
// CHECK-NEXT: %[[C2:.*]] = llvm.mlir.constant(2 : index) : i64
// CHECK-NEXT: %[[INSERTVALUE:.*]] = llvm.insertvalue %arg0, %[[POISON]][0] : !llvm.struct<(i64, i64)>
// CHECK-NEXT: %[[INSERTVALUE_2:.*]] = llvm.insertvalue %[[C2]], %[[INSERTVALUE]][1] : !llvm.struct<(i64, i64)>
// CHECK-NEXT: llvm.return %[[INSERTVALUE_2]]
func.func @ranks(%any: memref<*xf32>, %m: memref<4x4xf32>) -> (index, index) {
  %0 = memref.rank %any : memref<*xf32>
  %1 = memref.rank %m : memref<4x4xf32>
  return %0, %1 : index, index
}

// CHECK-LABEL: @size_of_any_dimension(
// CHECK-NEXT: %[[C1:.*]] = llvm.mlir.constant(1 : index) : i64
// CHECK-NEXT: %[[POISON:.*]] = llvm.mlir.poison : !llvm.struct<(ptr, ptr, i64, array<2 x i64>, array<2 x i64>)>
// CHECK-NEXT: %[[INSERTVALUE:.*]] = llvm.insertvalue %arg0, %[[POISON]][0] : !llvm.struct<(ptr, ptr, i64, array<2 x i64>, array<2 x i64>)>
// CHECK-NEXT: %[[INSERTVALUE_2:.*]] = llvm.insertvalue %arg1, %[[INSERTVALUE]][1] : !llvm.struct<(ptr, ptr, i64, array<2 x i64>, array<2 x i64>)>
// CHECK-NEXT: %[[INSERTVALUE_3:.*]] = llvm.insertvalue %arg2, %[[INSERTVALUE_2]][2] : !llvm.struct<(ptr, ptr, i64, array<2 x i64>, array<2 x i64>)>
// CHECK-NEXT: %[[INSERTVALUE_4:.*]] = llvm.insertvalue %arg3, %[[INSERTVALUE_3]][3, 0] : !llvm.struct<(ptr, ptr, i64, array<2 x i64>, array<2 x i64>)>
// CHECK-NEXT: %[[INSERTVALUE_5:.*]] = llvm.insertvalue %arg5, %[[INSERTVALUE_4]][4, 0] : !llvm.struct<(ptr, ptr, i64, array<2 x i64>, array<2 x i64>)>
// CHECK-NEXT: %[[INSERTVALUE_6:.*]] = llvm.insertvalue %arg4, %[[INSERTVALUE_5]][3, 1] : !llvm.struct<(ptr, ptr, i64, array<2 x i64>, array<2 x i64>)>
// CHECK-NEXT: %[[EXTRACTVALUE:.*]] = llvm.extractvalue %[[INSERTVALUE_6]][3] : !llvm.struct<(ptr, ptr, i64, array<2 x i64>, array<2 x i64>)>
// CHECK-NEXT: %[[ALLOCA:.*]] = llvm.alloca %[[C1]] x !llvm.array<2 x i64> : (i64) -> !llvm.ptr
// CHECK-NEXT: llvm.store %[[EXTRACTVALUE]], %[[ALLOCA]] : !llvm.array<2 x i64>, !llvm.ptr
// CHECK-NEXT: %[[GEP:.*]] = llvm.getelementptr %[[ALLOCA]][0, %arg7] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<2 x i64>
// CHECK-NEXT: %[[LOAD:.*]] = llvm.load %[[GEP]] : !llvm.ptr -> i64
// CHECK-NEXT: llvm.return %[[LOAD]]
func.func @size_of_any_dimension(%m: memref<?x?xf32>, %i: index) -> index {
  %0 = memref.dim %m, %i : memref<?x?xf32>
  return %0 : index
}

// CHECK-LABEL: @address(
// CHECK-NEXT: %[[PTRTOINT:.*]] = llvm.ptrtoint %arg1 : !llvm.ptr to i64
// CHECK-NEXT: llvm.return %[[PTRTOINT]]
func.func @address(%m: memref<4xf32>) -> index {
  %0 = memref.extract_aligned_pointer_as_index %m : memref<4xf32> -> index
  return %0 : index
}

// CHECK-LABEL: @address_without_a_rank(
// CHECK-NEXT: %[[GEP:.*]] = llvm.getelementptr %arg1[1] : (!llvm.ptr) -> !llvm.ptr, !llvm.ptr
// CHECK-NEXT: %[[LOAD:.*]] = llvm.load %[[GEP]] : !llvm.ptr -> !llvm.ptr
// CHECK-NEXT: %[[PTRTOINT:.*]] = llvm.ptrtoint %[[LOAD]] : !llvm.ptr to i64
// CHECK-NEXT: llvm.return %[[PTRTOINT]]
func.func @address_without_a_rank(%m: memref<*xf32>) -> index {
  %0 = memref.extract_aligned_pointer_as_index %m : memref<*xf32> -> index
  return %0 : index
}

// CHECK-LABEL: @promises(
// CHECK-NEXT: %[[C16:.*]] = llvm.mlir.constant(16 : index) : i64
// CHECK-NEXT: %[[TRUE:.*]] = llvm.mlir.constant(true) : i1
// CHECK-NEXT: llvm.intr.assume %[[TRUE]] ["align"(%arg1, %[[C16]] : !llvm.ptr, i64)] : i1
// CHECK-NEXT: llvm.intr.assume %[[TRUE]] ["separate_storage"(%arg1, %arg6 : !llvm.ptr, !llvm.ptr)] : i1
// CHECK-NEXT: %[[GEP:.*]] = llvm.getelementptr %arg6[%arg10] : (!llvm.ptr, i64) -> !llvm.ptr, f32
// CHECK-NEXT: "llvm.intr.prefetch"(%[[GEP]]) <{cache = 1 : i32, hint = 2 : i32, rw = 1 : i32}> : (!llvm.ptr) -> ()
// CHECK-NEXT: llvm.return
func.func @promises(%a: memref<4xf32>, %b: memref<4xf32>, %i: index) {
  %0 = memref.assume_alignment %a, 16 : memref<4xf32>
  %1:2 = memref.distinct_objects %0, %b : memref<4xf32>, memref<4xf32>
  memref.prefetch %1#1[%i], write, locality<2>, data : memref<4xf32>
  return
}

// CHECK-LABEL: @rank_regained(
// CHECK-NEXT: %[[LOAD:.*]] = llvm.load %arg1 : !llvm.ptr -> !llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>
// CHECK-NEXT: %[[EXTRACTVALUE:.*]] = llvm.extractvalue %[[LOAD]][1] : !llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>
// CHECK-NEXT: %[[GEP:.*]] = llvm.getelementptr inbounds|nuw %[[EXTRACTVALUE]][%arg2] : (!llvm.ptr, i64) -> !llvm.ptr, f32
// CHECK-NEXT: %[[LOAD_2:.*]] = llvm.load %[[GEP]] : !llvm.ptr -> f32
// CHECK-NEXT: llvm.return %[[LOAD_2]]
func.func @rank_regained(%any: memref<*xf32>, %i: index) -> f32 {
  %0 = memref.cast %any : memref<*xf32> to memref<?xf32>
  %1 = memref.load %0[%i] : memref<?xf32>
  return %1 : f32
}

// CHECK-LABEL: @other_space(
// CHECK-NEXT: %[[ADDRSPACECAST:.*]] = llvm.addrspacecast %arg1 : !llvm.ptr<1> to !llvm.ptr
// CHECK-NEXT: %[[GEP:.*]] = llvm.getelementptr inbounds|nuw %[[ADDRSPACECAST]][%arg5] : (!llvm.ptr, i64) -> !llvm.ptr, f32
// CHECK-NEXT: %[[LOAD:.*]] = llvm.load %[[GEP]] : !llvm.ptr -> f32
// CHECK-NEXT: llvm.return %[[LOAD]]
func.func @other_space(%m: memref<4xf32, 1>, %i: index) -> f32 {
  %0 = memref.memory_space_cast %m : memref<4xf32, 1> to memref<4xf32>
  %1 = memref.load %0[%i] : memref<4xf32>
  return %1 : f32
}

// CHECK-LABEL: @other_space_without_a_rank(
// CHECK: %[[MUL:.*]] = llvm.mul %{{.*}}, %{{.*}} : i64
// CHECK: %[[MUL_2:.*]] = llvm.mul %arg0, %{{.*}} : i64
// CHECK: %[[ADD:.*]] = llvm.add %[[MUL_2]], %{{.*}} : i64
// CHECK: %[[MUL_3:.*]] = llvm.mul %[[ADD]], %{{.*}} : i64
// CHECK: %[[ADD_2:.*]] = llvm.add %[[MUL]], %[[MUL_3]] : i64
// CHECK: %[[ALLOCA:.*]] = llvm.alloca %[[ADD_2]] x i8
// CHECK: %[[LOAD:.*]] = llvm.load %arg1 : !llvm.ptr -> !llvm.ptr<1>
// CHECK: %[[GEP:.*]] = llvm.getelementptr %arg1[1]
// CHECK: %[[LOAD_2:.*]] = llvm.load %[[GEP]] : !llvm.ptr -> !llvm.ptr<1>
// CHECK: %[[ADDRSPACECAST:.*]] = llvm.addrspacecast %[[LOAD]] : !llvm.ptr<1> to !llvm.ptr
// CHECK: %[[ADDRSPACECAST_2:.*]] = llvm.addrspacecast %[[LOAD_2]] : !llvm.ptr<1> to !llvm.ptr
// CHECK: llvm.store %[[ADDRSPACECAST]], %[[ALLOCA]] : !llvm.ptr, !llvm.ptr
// CHECK: %[[GEP_2:.*]] = llvm.getelementptr %[[ALLOCA]][1]
// CHECK: llvm.store %[[ADDRSPACECAST_2]], %[[GEP_2]] : !llvm.ptr, !llvm.ptr
// CHECK: %[[GEP_3:.*]] = llvm.getelementptr %arg1[2]
// CHECK: %[[GEP_4:.*]] = llvm.getelementptr %[[ALLOCA]][2]
// CHECK: %[[SUB:.*]] = llvm.sub %[[ADD_2]], %{{.*}} : i64
// CHECK: "llvm.intr.memcpy"(%[[GEP_4]], %[[GEP_3]], %[[SUB]]) <{isVolatile = false}>
// CHECK: %[[GEP_5:.*]] = llvm.getelementptr %[[ALLOCA]][0, 2]
// CHECK: %[[ADD_3:.*]] = llvm.add %arg2, %{{.*}} : i64
// CHECK: %[[GEP_6:.*]] = llvm.getelementptr %[[GEP_5]][%[[ADD_3]]]
// CHECK: %[[LOAD_3:.*]] = llvm.load %[[GEP_6]] : !llvm.ptr -> i64
// CHECK: llvm.return %[[LOAD_3]]
func.func @other_space_without_a_rank(%m: memref<*xf32, 1>, %i: index) -> index {
  %0 = memref.memory_space_cast %m : memref<*xf32, 1> to memref<*xf32>
  %1 = memref.dim %0, %i : memref<*xf32>
  return %1 : index
}

// CHECK-LABEL: @transposed(
// CHECK-NEXT: %[[C4:.*]] = llvm.mlir.constant(4 : index) : i64
// CHECK-NEXT: %[[MUL:.*]] = llvm.mul %arg8, %[[C4]] overflow<nsw, nuw> : i64
// CHECK-NEXT: %[[ADD:.*]] = llvm.add %arg7, %[[MUL]] overflow<nsw, nuw> : i64
// CHECK-NEXT: %[[GEP:.*]] = llvm.getelementptr inbounds|nuw %arg1[%[[ADD]]] : (!llvm.ptr, i64) -> !llvm.ptr, f32
// CHECK-NEXT: %[[LOAD:.*]] = llvm.load %[[GEP]] : !llvm.ptr -> f32
// CHECK-NEXT: llvm.return %[[LOAD]]
func.func @transposed(%m: memref<?x4xf32>, %i: index, %j: index) -> f32 {
  %0 = memref.transpose %m (a, b) -> (b, a) : memref<?x4xf32> to memref<4x?xf32, strided<[1, 4]>>
  %1 = memref.load %0[%i, %j] : memref<4x?xf32, strided<[1, 4]>>
  return %1 : f32
}

// CHECK-LABEL: @view_of_bytes(
// CHECK-NEXT: %[[C1:.*]] = llvm.mlir.constant(1 : index) : i64
// CHECK-NEXT: %[[GEP:.*]] = llvm.getelementptr %arg1[%arg5] : (!llvm.ptr, i64) -> !llvm.ptr, i8
// CHECK-NEXT: %[[MUL:.*]] = llvm.mul %arg6, %[[C1]] : i64
// CHECK-NEXT: %[[MUL_2:.*]] = llvm.mul %arg7, %[[MUL]] overflow<nsw, nuw> : i64
// CHECK-NEXT: %[[ADD:.*]] = llvm.add %[[MUL_2]], %arg7 overflow<nsw, nuw> : i64
// CHECK-NEXT: %[[GEP_2:.*]] = llvm.getelementptr inbounds|nuw %[[GEP]][%[[ADD]]] : (!llvm.ptr, i64) -> !llvm.ptr, f32
// CHECK-NEXT: %[[LOAD:.*]] = llvm.load %[[GEP_2]] : !llvm.ptr -> f32
// CHECK-NEXT: llvm.return %[[LOAD]]
func.func @view_of_bytes(%bytes: memref<256xi8>, %shift: index, %n: index, %i: index) -> f32 {
  %0 = memref.view %bytes[%shift][%n] : memref<256xi8> to memref<4x?xf32>
  %1 = memref.load %0[%i, %i] : memref<4x?xf32>
  return %1 : f32
}

// CHECK-LABEL: @scope_with_a_result(
// CHECK-SAME: %[[I:[^:]*]]:
// CHECK-NEXT: %[[C4:.*]] = llvm.mlir.constant(4 : index) : i64
// CHECK-NEXT: %[[STACKSAVE:.*]] = llvm.intr.stacksave : !llvm.ptr
// CHECK-NEXT: llvm.br ^bb1
// CHECK-NEXT: ^bb1:
// CHECK-NEXT: %[[ALLOCA:.*]] = llvm.alloca %[[C4]] x f32 : (i64) -> !llvm.ptr
// CHECK-NEXT: %[[GEP:.*]] = llvm.getelementptr inbounds|nuw %[[ALLOCA]][%[[I]]] : (!llvm.ptr, i64) -> !llvm.ptr, f32
// CHECK-NEXT: %[[LOAD:.*]] = llvm.load %[[GEP]] : !llvm.ptr -> f32
// CHECK-NEXT: llvm.intr.stackrestore %[[STACKSAVE]] : !llvm.ptr
// CHECK-NEXT: llvm.br ^bb2(%[[LOAD]] : f32)
// CHECK-NEXT: ^bb2(%[[ARG:[^ ]*]]: f32):
// CHECK-NEXT: llvm.br ^bb3
// CHECK-NEXT: ^bb3:
// CHECK-NEXT: llvm.return %[[ARG]]
func.func @scope_with_a_result(%i: index) -> f32 {
  %0 = memref.alloca_scope -> f32 {
    %1 = memref.alloca() : memref<4xf32>
    %2 = memref.load %1[%i] : memref<4xf32>
    memref.alloca_scope.return %2 : f32
  }
  return %0 : f32
}
