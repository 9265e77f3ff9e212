// RUN: gpuopt %s --verify-roundtrip | FileCheck %s
// RUN: gpuopt %s -canonicalize | FileCheck %s --check-prefix=FOLDED

// CHECK: shape.function_library @library {
// CHECK-NEXT: func @same
shape.function_library @library {
  shape.func @same(%v: !shape.value_shape) -> !shape.shape {
    %0 = shape.shape_of %v : !shape.value_shape -> !shape.shape
    shape.return %0 : !shape.shape
  }
} mapping {math.exp = @same}

// CHECK-LABEL: @unknown
// CHECK: shape.reduce(%{{.*}}, %{{.*}}) : !shape.shape -> !shape.size {
func.func @unknown(%t: tensor<?xf32>, %e: tensor<2xindex>, %s: !shape.shape, %n: !shape.size) {
  %0 = shape.from_extent_tensor %e : tensor<2xindex>
  %1 = shape.meet %0, %s, error = "differ" : !shape.shape, !shape.shape -> !shape.shape
  %2 = shape.with_shape %t, %1 : tensor<?xf32>, !shape.shape
  %3 = shape.value_of %2 : tensor<?xf32>
  %4 = shape.value_as_shape %e : tensor<2xindex> -> !shape.shape
  %5 = shape.min %s, %4 : !shape.shape, !shape.shape -> !shape.shape
  %6 = "shape.debug_print"(%5) : (!shape.shape) -> !shape.shape
  %7 = shape.reduce(%s, %n) : !shape.shape -> !shape.size {
  ^bb0(%i: index, %size: !shape.size, %total: !shape.size):
    shape.yield %size : !shape.size
  }
  return
}

// FOLDED-LABEL: @sizes
// FOLDED-DAG: shape.const_size 24
// FOLDED-DAG: shape.const_size 5
// FOLDED-DAG: shape.const_shape [2, 3, 4, 3, 1] : !shape.shape
// FOLDED-NOT: shape.broadcast
func.func @sizes(%t: tensor<2x1x4xf32>, %d: tensor<?x7xf32>, %i: index) -> (!shape.size, !shape.size, !shape.shape, !shape.shape, tensor<2xindex>, index, index, index, i1, i1, !shape.shape) {
  %one = shape.const_size 1
  %three = shape.const_size 3
  %a = shape.shape_of %t : tensor<2x1x4xf32> -> !shape.shape
  %b = shape.from_extents %three, %one : !shape.size, !shape.size
  %c = shape.broadcast %a, %b : !shape.shape, !shape.shape -> !shape.shape
  %count = shape.num_elements %c : !shape.shape -> !shape.size
  %rank = shape.rank %c : !shape.shape -> !shape.size
  %last = shape.get_extent %b, %one : !shape.shape, !shape.size -> !shape.size
  %nine = shape.mul %rank, %three : !shape.size, !shape.size -> !shape.size
  %ten = shape.add %nine, %last : !shape.size, !shape.size -> !shape.size
  %two = shape.const_size 2
  %five = shape.div %ten, %two : !shape.size, !shape.size -> !shape.size
  %joined = shape.concat %c, %b : !shape.shape, !shape.shape -> !shape.shape
  %head, %tail = "shape.split_at"(%c, %one) : (!shape.shape, !shape.size) -> (!shape.shape, !shape.shape)
  %extents = shape.to_extent_tensor %b : !shape.shape -> tensor<2xindex>
  %seven = shape.dim %d, %one : tensor<?x7xf32>, !shape.size -> !shape.size
  %index = shape.size_to_index %seven : !shape.size
  %size = shape.index_to_size %i
  %back = shape.size_to_index %size : !shape.size
  %dynamic = shape.shape_of %d : tensor<?x7xf32> -> tensor<?xindex>
  %known = shape.rank %dynamic : tensor<?xindex> -> index
  %same = shape.shape_eq %a, %b : !shape.shape, !shape.shape
  %fits = shape.is_broadcastable %dynamic, %dynamic : tensor<?xindex>, tensor<?xindex>
  %most = shape.max %b, %b : !shape.shape, !shape.shape -> !shape.shape
  %any = shape.any %most, %b : !shape.shape, !shape.shape -> !shape.shape
  return %count, %five, %joined, %tail, %extents, %index, %back, %known, %same, %fits, %any : !shape.size, !shape.size, !shape.shape, !shape.shape, tensor<2xindex>, index, index, index, i1, i1, !shape.shape
}

// FOLDED-LABEL: @checks
// FOLDED-NEXT: return
func.func @checks(%s: !shape.shape, %x: f32) -> f32 {
  %true = arith.constant true
  %scalar = shape.const_shape [] : !shape.shape
  %0 = shape.cstr_broadcastable %s, %scalar : !shape.shape, !shape.shape
  %1 = shape.cstr_eq %s, %s : !shape.shape, !shape.shape
  %2 = shape.cstr_require %true, "never"
  %3 = shape.const_witness true
  %all = shape.assuming_all %0, %1, %2, %3
  %y = shape.assuming %all -> (f32) {
    shape.assuming_yield %x : f32
  }
  return %y : f32
}
