// RUN: gpuopt %s --pass-pipeline="builtin.module(func.func(affine-scalrep,affine-loop-invariant-code-motion,affine-simplify-structures,affine-simplify-min-max,affine-expand-index-ops-as-affine))" --mlir-print-local-scope | FileCheck %s
// RUN: gpuopt %s -affine-expand-index-ops | FileCheck %s --check-prefix=ARITH

// CHECK-LABEL: @forwarded
// CHECK-SAME: %{{.*}}: memref<8xi32>, %[[X:.*]]: i32
// CHECK-NEXT: %[[TWICE:.*]] = arith.addi %[[X]], %[[X]]
// CHECK-NEXT: affine.for
// CHECK-NEXT: affine.store %[[TWICE]]
// CHECK-NEXT: }
func.func @forwarded(%out: memref<8xi32>, %x: i32) {
  %scratch = memref.alloc() : memref<9xi32>
  affine.for %i = 0 to 8 {
    affine.store %x, %scratch[%i + 1] : memref<9xi32>
    %next = affine.apply affine_map<(d0) -> (d0 + 1)>(%i)
    %v = affine.load %scratch[%next] : memref<9xi32>
    %w = arith.addi %v, %v : i32
    affine.store %v, %out[%i] : memref<8xi32>
    affine.store %w, %out[%i] : memref<8xi32>
  }
  return
}

// CHECK-LABEL: @overwritten_in_the_loop
// CHECK: affine.for
// CHECK-NEXT: affine.load
func.func @overwritten_in_the_loop(%m: memref<8xi32>, %x: i32) {
  affine.store %x, %m[3] : memref<8xi32>
  affine.for %i = 0 to 8 {
    %v = affine.load %m[3] : memref<8xi32>
    %w = arith.addi %v, %v : i32
    affine.store %w, %m[%i] : memref<8xi32>
  }
  return
}

// CHECK-LABEL: @never
// CHECK-NEXT: return
func.func @never(%m: memref<i32>, %x: i32, %n: index) {
  affine.if affine_set<(d0) : (d0 * 2 - 1 == 0)>(%n) {
    affine.store %x, %m[] : memref<i32>
  }
  return
}

// CHECK-LABEL: @at_most
// CHECK-NEXT: %[[LEAST:.*]] = affine.min affine_map<()[s0] -> (16, s0)>
// CHECK-NEXT: return %[[LEAST]]
func.func @at_most(%n: index) -> index {
  %a = affine.min affine_map<()[s0] -> (16, s0)>()[%n]
  %b = affine.min affine_map<()[s0] -> (s0, 32)>()[%a]
  return %b : index
}

// CHECK-LABEL: @digits
// CHECK: (s0 floordiv 8)
// CHECK: (s0 mod 8)
// CHECK: (s0 * 5 + s1)
// ARITH-LABEL: @digits
// ARITH: arith.floordivsi
// ARITH: arith.remsi
// ARITH: arith.muli
func.func @digits(%n: index, %k: index) -> (index, index, index) {
  %i, %j = affine.delinearize_index %n into (4, 8) : index, index
  %joined = affine.linearize_index [%n, %k] by (5) : index
  return %i, %j, %joined : index, index, index
}
