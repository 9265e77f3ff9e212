// RUN: gpuopt %s -canonicalize | FileCheck %s

// CHECK-LABEL: @wait_for_a_transfer
// CHECK-NEXT: memref.dma_wait
func.func @wait_for_a_transfer(%tag: memref<i32>, %n: index) {
  memref.dma_wait %tag[], %n : memref<i32>
  return
}

// CHECK-LABEL: @divide_without_bits
// CHECK: arith.divsi
func.func @divide_without_bits() -> i0 {
  %zero = arith.constant 0 : i0
  %0 = arith.divsi %zero, %zero : i0
  return %0 : i0
}

// Either dimension could be the one that is dropped; the source's strides decide.
// CHECK-LABEL: @drop_one_of_two_unit_dimensions
// CHECK: memref.subview %{{.*}}[0, 0] [1, 1] [1, 1] : memref<4x?xf32> to memref<1xf32, strided<[?]>>
func.func @drop_one_of_two_unit_dimensions(%a: memref<4x?xf32>) -> memref<1xf32, strided<[?]>> {
  %one = arith.constant 1 : index
  %0 = memref.subview %a[0, 0] [1, 1] [%one, %one] : memref<4x?xf32> to memref<1xf32, strided<[?]>>
  return %0 : memref<1xf32, strided<[?]>>
}

// The first zero dies with the block argument, so the zero that a fold makes is hoisted in its own right.
// CHECK-LABEL: @constant_of_a_dead_argument
// CHECK-NEXT: arith.constant 0 : i32
// CHECK-NEXT: arith.constant 5 : i32
func.func @constant_of_a_dead_argument(%again: i1, %x: i32) -> (i32, i32) {
  %five = arith.constant 5 : i32
  %zero = arith.constant 0 : i32
  cf.br ^loop(%zero : i32)
^loop(%unused: i32):
  cf.cond_br %again, ^loop(%unused : i32), ^done
^done:
  %0 = arith.subi %x, %x : i32
  return %0, %five : i32, i32
}
