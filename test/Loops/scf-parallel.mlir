// RUN: gpuopt %s -scf-forall-to-parallel -cse -scf-parallel-loop-fusion -scf-parallel-loop-tiling=parallel-loop-tile-sizes=8 -scf-parallel-loop-specialization | FileCheck %s
// RUN: gpuopt %s -scf-forall-to-for -scf-parallel-for-to-nested-fors | FileCheck %s --check-prefix=FOR

// CHECK-LABEL: @two_steps
// CHECK: scf.parallel (%[[TILE:.*]]) =
// CHECK-NEXT: %[[SIZE:.*]] = affine.min
// CHECK-NEXT: scf.parallel (%[[K:.*]]) = (%{{.*}}) to (%[[SIZE]])
// CHECK-NEXT: %[[I:.*]] = arith.addi %[[K]], %[[TILE]]
// CHECK-NEXT: memref.store %{{.*}}[%[[I]]]
// CHECK-NEXT: memref.load %{{.*}}[%[[I]]]
// FOR-LABEL: @two_steps
// FOR-COUNT-2: scf.for %{{.*}} to %arg1
func.func @two_steps(%m: memref<?xi32>, %n: index, %x: i32) {
  scf.forall (%i) in (%n) {
    memref.store %x, %m[%i] : memref<?xi32>
  }
  scf.forall (%i) in (%n) {
    %v = memref.load %m[%i] : memref<?xi32>
    %w = arith.muli %v, %v : i32
    memref.store %w, %m[%i] : memref<?xi32>
  }
  return
}

// CHECK-LABEL: @mostly_four
// CHECK: scf.if
// CHECK-NEXT: scf.parallel {{.*}} to (%c4
// CHECK: else
// FOR-LABEL: @mostly_four
// FOR: scf.for
// FOR-NOT: scf.parallel
func.func @mostly_four(%m: memref<?xi32>, %k: index, %x: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = affine.min affine_map<()[s0] -> (s0, 4)>()[%k]
  scf.parallel (%i) = (%c0) to (%n) step (%c1) {
    memref.store %x, %m[%i] : memref<?xi32>
  }
  return
}
