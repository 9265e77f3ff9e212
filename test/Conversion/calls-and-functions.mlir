// RUN: gpuopt %s -convert-func-to-llvm -convert-cf-to-llvm -reconcile-unrealized-casts | FileCheck %s

// CHECK-LABEL: @pair(
// CHECK-SAME: %[[X:[^:]*]]:
// CHECK-NEXT: %[[POISON:.*]] = llvm.mlir.poison : !llvm.struct<(i32, i32)>
// CHECK-NEXT: %[[INSERTVALUE:.*]] = llvm.insertvalue %[[X]], %[[POISON]][0] : !llvm.struct<(i32, i32)>
// CHECK-NEXT: %[[INSERTVALUE_2:.*]] = llvm.insertvalue %[[X]], %[[INSERTVALUE]][1] : !llvm.struct<(i32, i32)>
// CHECK-NEXT: llvm.return %[[INSERTVALUE_2]]
func.func @pair(%x: i32) -> (i32, i32) attributes {llvm.emit_c_interface} {
  return %x, %x : i32, i32
}

// CHECK-LABEL: @second_result(
// CHECK-SAME: %[[X:[^:]*]]:
// CHECK-NEXT: %[[PAIR:.*]] = llvm.call @pair(%[[X]]) : (i32) -> !llvm.struct<(i32, i32)>
// CHECK-NEXT: llvm.extractvalue %[[PAIR]][0] : !llvm.struct<(i32, i32)>
// CHECK-NEXT: %[[EXTRACTVALUE:.*]] = llvm.extractvalue %[[PAIR]][1] : !llvm.struct<(i32, i32)>
// CHECK-NEXT: llvm.return %[[EXTRACTVALUE]]
func.func @second_result(%x: i32) -> i32 {
  %0:2 = func.call @pair(%x) : (i32) -> (i32, i32)
  return %0#1 : i32
}

// CHECK-LABEL: @through_a_pointer(
// CHECK-SAME: %[[X:[^:]*]]:
// CHECK-NEXT: %[[ADDRESSOF:.*]] = llvm.mlir.addressof @second_result : !llvm.ptr
// CHECK-NEXT: %[[CALL:.*]] = llvm.call %[[ADDRESSOF]](%[[X]]) : !llvm.ptr, (i32) -> i32
// CHECK-NEXT: llvm.return %[[CALL]]
func.func @through_a_pointer(%x: i32) -> i32 {
  %f = func.constant @second_result : (i32) -> i32
  %0 = func.call_indirect %f(%x) : (i32) -> i32
  return %0 : i32
}

// CHECK-LABEL: @assertion(
// CHECK-SAME: %[[C:[^:]*]]:
// CHECK-NEXT: llvm.cond_br %[[C]], ^bb1, ^bb2
// CHECK-NEXT: ^bb1:
// CHECK-NEXT: llvm.return
// CHECK-NEXT: ^bb2:
// CHECK-NEXT: %[[ADDRESSOF:.*]] = llvm.mlir.addressof @assert_msg : !llvm.ptr
// CHECK-NEXT: %[[GEP:.*]] = llvm.getelementptr %[[ADDRESSOF]][0] : (!llvm.ptr) -> !llvm.ptr, !llvm.array<9 x i8>
// CHECK-NEXT: llvm.call @puts(%[[GEP]]) : (!llvm.ptr) -> ()
// CHECK-NEXT: llvm.call @abort() : () -> ()
// CHECK-NEXT: llvm.unreachable
func.func @assertion(%c: i1) {
  cf.assert %c, "it holds"
  return
}
