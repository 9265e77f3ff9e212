// RUN: gpuopt %s -affine-loop-normalize -affine-simplify-structures --mlir-print-local-scope | FileCheck %s

func.func private @visit(index)

// CHECK-LABEL: @from_zero_by_one(
// CHECK-SAME: %[[N:[^:]*]]:
// CHECK-NEXT: affine.parallel (%[[ARG:[^ ]*]]) = (0) to ((symbol(%[[N]]) - 2) ceildiv 4) {
// CHECK-NEXT: %[[APPLY:.*]] = affine.apply affine_map<(d0) -> (d0 * 4 + 2)>(%[[ARG]])
// CHECK-NEXT: func.call @visit(%[[APPLY]]) : (index) -> ()
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @from_zero_by_one(%n: index) {
  affine.parallel (%i) = (2) to (symbol(%n)) step (4) {
    func.call @visit(%i) : (index) -> ()
  }
  return
}

// CHECK-LABEL: @contradiction(
// CHECK-NEXT: return
func.func @contradiction(%n: index) {
  affine.if affine_set<()[s] : (s - 10 >= 0, 5 - s >= 0)>()[%n] {
    func.call @visit(%n) : (index) -> ()
  }
  return
}
