// RUN: gpuopt %s -loop-invariant-code-motion -control-flow-sink | FileCheck %s

// CHECK-LABEL: @as_far_as_it_can_go
// CHECK-NEXT: %[[SQUARE:.*]] = arith.muli %arg0, %arg0
// CHECK-NEXT: affine.for %[[I:.*]] =
// CHECK-NEXT: arith.addi %[[SQUARE]], %[[I]]
// CHECK-NEXT: scf.parallel
// CHECK-NEXT: memref.load
func.func @as_far_as_it_can_go(%x: index, %m: memref<?xindex>) {
  affine.for %i = 0 to %x {
    scf.parallel (%j) = (%x) to (%x) step (%x) {
      %square = arith.muli %x, %x : index
      %row = arith.addi %square, %i : index
      %v = memref.load %m[%row] : memref<?xindex>
      memref.store %v, %m[%j] : memref<?xindex>
    }
  }
  return
}

// CHECK-LABEL: @divisions
// CHECK: arith.divui %arg0, %{{block_dim_x}}
// CHECK-NEXT: arith.remsi
// CHECK-NEXT: affine.for
// CHECK-NEXT: arith.divsi
func.func @divisions(%x: index, %y: index) {
  %threads = gpu.block_dim x
  affine.for %i = 0 to 4 {
    %safe = arith.divui %x, %threads : index
    %reached = arith.remsi %x, %y : index
    %risky = arith.divsi %x, %y : index
    vector.print %risky : index
  }
  return
}

// CHECK-LABEL: @whole_conditional
// CHECK-NEXT: scf.if
// CHECK: affine.for
// CHECK-NEXT: vector.print
func.func @whole_conditional(%c: i1, %x: i32, %y: i32) {
  affine.for %i = 0 to 4 {
    %r = scf.if %c -> i32 { scf.yield %x : i32 } else { scf.yield %y : i32 }
    vector.print %r : i32
  }
  return
}

// CHECK-LABEL: @sinks
// CHECK-NEXT: arith.subi
// CHECK-NEXT: memref.load
// CHECK-NEXT: scf.if
// CHECK-NEXT: arith.muli
// CHECK-NEXT: arith.addi
func.func @sinks(%c: i1, %x: i32, %m: memref<i32>) {
  %both = arith.subi %x, %x : i32
  %loaded = memref.load %m[] : memref<i32>
  %square = arith.muli %x, %loaded : i32
  %sum = arith.addi %square, %both : i32
  scf.if %c {
    vector.print %sum : i32
  } else {
    vector.print %both : i32
  }
  return
}
