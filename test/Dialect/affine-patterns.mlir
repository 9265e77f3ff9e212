// RUN: gpuopt %s -canonicalize --mlir-print-local-scope | FileCheck %s

memref.global "private" constant @table : memref<2x2xi32> = dense<[[1, 2], [3, 4]]>
func.func private @visit(index)

// CHECK-LABEL: @composed_condition_and_empty_else(
// CHECK-SAME: %[[N:[^:]*]]:
// CHECK-NEXT: affine.if affine_set<()[s0] : (s0 * 2 - 6 >= 0)>()[%[[N]]] {
// CHECK-NEXT: func.call @visit(%[[N]]) : (index) -> ()
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @composed_condition_and_empty_else(%n: index) {
  %0 = affine.apply affine_map<()[s] -> (s * 2)>()[%n]
  affine.if affine_set<()[s] : (s - 6 >= 0)>()[%0] {
    func.call @visit(%n) : (index) -> ()
  } else {
  }
  return
}

// CHECK-LABEL: @composed_bounds(
// CHECK-SAME: %[[N:[^:]*]]:
// CHECK-NEXT: affine.parallel (%[[ARG:[^ ]*]]) = (0) to (symbol(%[[N]]) + 3) {
// CHECK-NEXT: func.call @visit(%[[ARG]]) : (index) -> ()
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @composed_bounds(%n: index) {
  %0 = affine.apply affine_map<()[s] -> (s + 3)>()[%n]
  affine.parallel (%i) = (0) to (symbol(%0)) {
    func.call @visit(%i) : (index) -> ()
  }
  return
}

// CHECK-LABEL: @idle_loops(
// CHECK-SAME: %[[A:[^:]*]]: {{[^%]*}}, %[[B:[^:]*]]:
// CHECK-NEXT: return %[[A]], %[[A]], %[[B]]
func.func @idle_loops(%a: f32, %b: f32) -> (f32, f32, f32) {
  %0 = affine.for %i = 4 to 4 iter_args(%x = %a) -> f32 {
    affine.yield %b : f32
  }
  %1:2 = affine.for %i = 0 to 4 iter_args(%x = %a, %y = %a) -> (f32, f32) {
    affine.yield %x, %b : f32, f32
  }
  return %0, %1#0, %1#1 : f32, f32, f32
}

// CHECK-LABEL: @loads(
// CHECK-SAME: %[[M:[^:]*]]:
// CHECK-NEXT: %[[C3:.*]] = arith.constant 3 : i32
// CHECK-NEXT: %[[LOAD:.*]] = affine.load %[[M]][2] : memref<4xi32>
// CHECK-NEXT: return %[[C3]], %[[LOAD]]
func.func @loads(%m: memref<4xi32>) -> (i32, i32) {
  %table = memref.get_global @table : memref<2x2xi32>
  %0 = affine.load %table[1, 0] : memref<2x2xi32>
  %any = memref.cast %m : memref<4xi32> to memref<?xi32>
  %1 = affine.load %any[2] : memref<?xi32>
  return %0, %1 : i32, i32
}

// CHECK-LABEL: @known_digits(
// CHECK-NEXT: %[[C3:.*]] = arith.constant 3 : index
// CHECK-NEXT: %[[C1:.*]] = arith.constant 1 : index
// CHECK-NEXT: %[[C33:.*]] = arith.constant 33 : index
// CHECK-NEXT: return %[[C3]], %[[C1]], %[[C3]], %[[C33]]
func.func @known_digits() -> (index, index, index, index) {
  %three = arith.constant 3 : index
  %n = arith.constant 53 : index
  %0:3 = affine.delinearize_index %n into (8, %three, 5) : index, index, index
  %1 = affine.linearize_index [%three, %three] by (4, 10) : index
  return %0#0, %0#1, %0#2, %1 : index, index, index, index
}

// CHECK-LABEL: @digits_of_size_one(
// CHECK-SAME: %[[N:[^:]*]]: {{[^%]*}}, %[[I:[^:]*]]: {{[^%]*}}, %[[J:[^:]*]]:
// CHECK-NEXT: %[[C0:.*]] = arith.constant 0 : index
// CHECK-NEXT: %[[DELINEARIZE_INDEX:.*]]:2 = affine.delinearize_index %[[N]] into (4, 8) : index, index
// CHECK-NEXT: %[[LINEARIZE_INDEX:.*]] = affine.linearize_index disjoint [%[[I]], %[[J]]] by (4, 8) : index
// CHECK-NEXT: return %[[DELINEARIZE_INDEX]]#0, %[[C0]], %[[DELINEARIZE_INDEX]]#1, %[[LINEARIZE_INDEX]]
func.func @digits_of_size_one(%n: index, %i: index, %j: index) -> (index, index, index, index) {
  %0:3 = affine.delinearize_index %n into (4, 1, 8) : index, index, index
  %1 = affine.linearize_index disjoint [%i, %n, %j] by (4, 1, 8) : index
  return %0#0, %0#1, %0#2, %1 : index, index, index, index
}

// CHECK-LABEL: @leading_zero(
// CHECK-SAME: %[[I:[^:]*]]: {{[^%]*}}, %[[J:[^:]*]]:
// CHECK-NEXT: %[[LINEARIZE_INDEX:.*]] = affine.linearize_index [%[[I]], %[[J]]] by (4, 8) : index
// CHECK-NEXT: return %[[LINEARIZE_INDEX]]
func.func @leading_zero(%i: index, %j: index) -> index {
  %zero = arith.constant 0 : index
  %0 = affine.linearize_index [%zero, %i, %j] by (2, 4, 8) : index
  return %0 : index
}

// CHECK-LABEL: @joined_and_split_alike(
// CHECK-SAME: %[[I:[^:]*]]: {{[^%]*}}, %[[J:[^:]*]]:
// CHECK-NEXT: return %[[I]], %[[J]]
func.func @joined_and_split_alike(%i: index, %j: index) -> (index, index) {
  %0 = affine.linearize_index disjoint [%i, %j] by (4, 8) : index
  %1:2 = affine.delinearize_index %0 into (4, 8) : index, index
  return %1#0, %1#1 : index, index
}

// CHECK-LABEL: @same_last_digit(
// CHECK-SAME: %[[I:[^:]*]]: {{[^%]*}}, %[[J:[^:]*]]: {{[^%]*}}, %[[K:[^:]*]]:
// CHECK-NEXT: %[[LINEARIZE_INDEX:.*]] = affine.linearize_index disjoint [%[[I]], %[[J]]] by (2, 6) : index
// CHECK-NEXT: %[[DELINEARIZE_INDEX:.*]]:2 = affine.delinearize_index %[[LINEARIZE_INDEX]] into (3, 4) : index, index
// CHECK-NEXT: return %[[DELINEARIZE_INDEX]]#0, %[[DELINEARIZE_INDEX]]#1, %[[K]]
func.func @same_last_digit(%i: index, %j: index, %k: index) -> (index, index, index) {
  %0 = affine.linearize_index disjoint [%i, %j, %k] by (2, 6, 8) : index
  %1:3 = affine.delinearize_index %0 into (3, 4, 8) : index, index, index
  return %1#0, %1#1, %1#2 : index, index, index
}

// CHECK-LABEL: @last_digit_splits(
// CHECK-SAME: %[[I:[^:]*]]: {{[^%]*}}, %[[J:[^:]*]]:
// CHECK-NEXT: %[[DELINEARIZE_INDEX:.*]]:2 = affine.delinearize_index %[[J]] into (4, 8) : index, index
// CHECK-NEXT: return %[[I]], %[[DELINEARIZE_INDEX]]#0, %[[DELINEARIZE_INDEX]]#1
func.func @last_digit_splits(%i: index, %j: index) -> (index, index, index) {
  %0 = affine.linearize_index disjoint [%i, %j] by (3, 32) : index
  %1:3 = affine.delinearize_index %0 into (3, 4, 8) : index, index, index
  return %1#0, %1#1, %1#2 : index, index, index
}

// CHECK-LABEL: @some_digits_rejoin(
// CHECK-SAME: %[[N:[^:]*]]: {{[^%]*}}, %[[I:[^:]*]]:
// CHECK-NEXT: %[[DELINEARIZE_INDEX:.*]]:2 = affine.delinearize_index %[[N]] into (3, 32) : index, index
// CHECK-NEXT: %[[LINEARIZE_INDEX:.*]] = affine.linearize_index [%[[I]], %[[DELINEARIZE_INDEX]]#1] by (5, 32) : index
// CHECK-NEXT: return %[[DELINEARIZE_INDEX]]#0, %[[LINEARIZE_INDEX]]
func.func @some_digits_rejoin(%n: index, %i: index) -> (index, index) {
  %0:3 = affine.delinearize_index %n into (3, 4, 8) : index, index, index
  %1 = affine.linearize_index [%i, %0#1, %0#2] by (5, 4, 8) : index
  return %0#0, %1 : index, index
}

// CHECK-LABEL: @digits_added_up(
// CHECK-SAME: %[[N:[^:]*]]: {{[^%]*}}, %[[I:[^:]*]]:
// CHECK-NEXT: %[[APPLY:.*]] = affine.apply affine_map<()[s0, s1] -> (s0 + s1)>()[%[[I]], %[[N]]]
// CHECK-NEXT: return %[[APPLY]]
func.func @digits_added_up(%n: index, %i: index) -> index {
  %0:2 = affine.delinearize_index %n into (4, 8) : index, index
  %1 = affine.apply affine_map<()[a, b, c] -> (a * 8 + b + c)>()[%0#0, %0#1, %i]
  return %1 : index
}
