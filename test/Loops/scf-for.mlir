// RUN: gpuopt %s -scf-for-loop-peeling -scf-for-loop-canonicalization | FileCheck %s --check-prefix=PEEL
// RUN: gpuopt %s -scf-for-loop-range-folding -scf-for-loop-specialization | FileCheck %s --check-prefix=RANGE
// RUN: gpuopt %s -scf-for-to-while | FileCheck %s --check-prefix=WHILE

func.func private @work(index)

// PEEL-LABEL: @ragged
// PEEL: scf.for %{{.*}} = %c0 to %[[SPLIT:.*]] step %c4
// PEEL-NEXT: call @work(%c4)
// PEEL: scf.for %{{.*}} = %[[SPLIT]] to %dim step %c4
// PEEL-NEXT: affine.apply
// WHILE-LABEL: @ragged
// WHILE: scf.while (%[[I:.*]] = %c0)
// WHILE-NEXT: arith.cmpi slt, %[[I]], %dim
// WHILE: %[[NEXT:.*]] = arith.addi %{{.*}}, %c4
// WHILE: scf.yield %[[NEXT]]
func.func @ragged(%m: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %n = memref.dim %m, %c0 : memref<?xf32>
  scf.for %i = %c0 to %n step %c4 {
    %size = affine.min affine_map<(i)[n] -> (4, n - i)>(%i)[%n]
    func.call @work(%size) : (index) -> ()
  }
  return
}

// PEEL-LABEL: @whole
// PEEL: scf.for
// PEEL-NEXT: call @work(%c3)
// PEEL-NEXT: tensor.dim %arg0
func.func @whole(%t: tensor<?xf32>) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %c12 = arith.constant 12 : index
  %r = scf.for %i = %c0 to %c12 step %c3 iter_args(%u = %t) -> tensor<?xf32> {
    %size = affine.min affine_map<(i) -> (3, 12 - i)>(%i)
    func.call @work(%size) : (index) -> ()
    %n = tensor.dim %u, %c0 : tensor<?xf32>
    func.call @work(%n) : (index) -> ()
    scf.yield %u : tensor<?xf32>
  }
  return %r : tensor<?xf32>
}

// RANGE-LABEL: @shifted
// RANGE: %[[FIRST:.*]] = arith.addi %c0, %arg0
// RANGE: scf.for %[[I:.*]] = %[[FIRST]] to
// RANGE-NEXT: call @work(%[[I]])
// RANGE: scf.if
// RANGE-NEXT: scf.for %{{.*}} = %c0 to %c6
// RANGE: else
func.func @shifted(%k: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %k step %c1 {
    %j = arith.addi %i, %k : index
    func.call @work(%j) : (index) -> ()
  }
  %n = affine.min affine_map<()[s0] -> (s0, 6)>()[%k]
  scf.for %i = %c0 to %n step %c1 {
    func.call @work(%i) : (index) -> ()
  }
  return
}
