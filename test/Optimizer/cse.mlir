// RUN: gpuopt %s -cse | FileCheck %s

// CHECK-LABEL: @operand_order_matters_unless_commutative
// CHECK-NEXT: %[[SUM:.*]] = arith.addi
// CHECK-NEXT: %[[A:.*]] = arith.subi
// CHECK-NEXT: %[[B:.*]] = arith.subi
// CHECK-NEXT: return %[[SUM]], %[[SUM]], %[[A]], %[[B]]
func.func @operand_order_matters_unless_commutative(%x: i32, %y: i32) -> (i32, i32, i32, i32) {
  %0 = arith.addi %x, %y : i32
  %1 = arith.addi %y, %x : i32
  %2 = arith.subi %x, %y : i32
  %3 = arith.subi %y, %x : i32
  return %0, %1, %2, %3 : i32, i32, i32, i32
}

// CHECK-LABEL: @write_parts_two_reads
// CHECK-NEXT: %[[OLD:.*]] = memref.load
// CHECK-NEXT: memref.store %[[OLD]]
// CHECK-NEXT: %[[NEW:.*]] = memref.load
// CHECK-NEXT: return %[[OLD]], %[[NEW]]
func.func @write_parts_two_reads(%m: memref<f32>, %n: memref<f32>) -> (f32, f32) {
  %0 = memref.load %m[] : memref<f32>
  %1 = memref.load %m[] : memref<f32>
  memref.store %1, %n[] : memref<f32>
  %2 = memref.load %m[] : memref<f32>
  return %0, %2 : f32, f32
}

// CHECK-LABEL: @siblings_do_not_share
// CHECK: ^bb1:
// CHECK-NEXT: arith.muli
// CHECK: ^bb2:
// CHECK-NEXT: arith.muli
func.func @siblings_do_not_share(%c: i1, %x: i32) -> i32 {
  cf.cond_br %c, ^yes, ^no
^yes:
  %0 = arith.muli %x, %x : i32
  return %0 : i32
^no:
  %1 = arith.muli %x, %x : i32
  return %1 : i32
}

// CHECK-LABEL: @like_regions
// CHECK: %[[R:.*]] = scf.if
// CHECK-NOT: scf.if
// CHECK: return %[[R]], %[[R]]
func.func @like_regions(%c: i1, %x: i32) -> (i32, i32) {
  %0 = scf.if %c -> i32 {
    %a = arith.muli %x, %x : i32
    scf.yield %a : i32
  } else {
    scf.yield %x : i32
  }
  %1 = scf.if %c -> i32 {
    %b = arith.muli %x, %x : i32
    scf.yield %b : i32
  } else {
    scf.yield %x : i32
  }
  return %0, %1 : i32, i32
}
