// RUN: gpuopt %s | FileCheck %s
// RUN: gpuopt %s --mlir-print-op-generic | gpuopt | FileCheck %s

// CHECK-LABEL: @of_masks(
// CHECK-SAME: %[[MASK:[^:]*]]: {{[^%]*}}, %[[DIM:[^:]*]]:
// CHECK-NEXT: hlfir.all %[[MASK]] : (!hlfir.expr<4x8x!fir.logical<4>>) -> !fir.logical<4>
// CHECK-NEXT: hlfir.any %[[MASK]] dim %[[DIM]] : (!hlfir.expr<4x8x!fir.logical<4>>, i32) -> !hlfir.expr<?x!fir.logical<4>>
// CHECK-NEXT: hlfir.count %[[MASK]] : (!hlfir.expr<4x8x!fir.logical<4>>) -> i32
// CHECK-NEXT: return
func.func @of_masks(%mask: !hlfir.expr<4x8x!fir.logical<4>>, %dim: i32) {
  %0 = hlfir.all %mask : (!hlfir.expr<4x8x!fir.logical<4>>) -> !fir.logical<4>
  %1 = hlfir.any %mask dim %dim : (!hlfir.expr<4x8x!fir.logical<4>>, i32) -> !hlfir.expr<?x!fir.logical<4>>
  %2 = hlfir.count %mask : (!hlfir.expr<4x8x!fir.logical<4>>) -> i32
  return
}

// CHECK-LABEL: @reductions(
// CHECK-SAME: %[[A:[^:]*]]: {{[^%]*}}, %[[MASK:[^:]*]]: {{[^%]*}}, %[[DIM:[^:]*]]: {{[^%]*}}, %[[BACK:[^:]*]]:
// CHECK-NEXT: hlfir.sum %[[A]] mask %[[MASK]] {fastmath = #arith.fastmath<reassoc>} : (!hlfir.expr<8xf32>, !hlfir.expr<8x!fir.logical<4>>) -> f32
// CHECK-NEXT: hlfir.product %[[A]] dim %[[DIM]] : (!hlfir.expr<8xf32>, i32) -> f32
// CHECK-NEXT: hlfir.maxval %[[A]] : (!hlfir.expr<8xf32>) -> f32
// CHECK-NEXT: hlfir.minval %[[A]] : (!hlfir.expr<8xf32>) -> f32
// CHECK-NEXT: hlfir.maxloc %[[A]] back %[[BACK]] : (!hlfir.expr<8xf32>, i1) -> !hlfir.expr<1xi32>
// CHECK-NEXT: hlfir.minloc %[[A]] dim %[[DIM]] : (!hlfir.expr<8xf32>, i32) -> i32
// CHECK-NEXT: hlfir.dot_product %[[A]] %[[A]] : (!hlfir.expr<8xf32>, !hlfir.expr<8xf32>) -> f32
// CHECK-NEXT: return
func.func @reductions(%a: !hlfir.expr<8xf32>, %mask: !hlfir.expr<8x!fir.logical<4>>, %dim: i32, %back: i1) {
  %0 = hlfir.sum %a mask %mask {fastmath = #arith.fastmath<reassoc>} : (!hlfir.expr<8xf32>, !hlfir.expr<8x!fir.logical<4>>) -> f32
  %1 = hlfir.product %a dim %dim : (!hlfir.expr<8xf32>, i32) -> f32
  %2 = hlfir.maxval %a : (!hlfir.expr<8xf32>) -> f32
  %3 = hlfir.minval %a : (!hlfir.expr<8xf32>) -> f32
  %4 = hlfir.maxloc %a back %back : (!hlfir.expr<8xf32>, i1) -> !hlfir.expr<1xi32>
  %5 = hlfir.minloc %a dim %dim : (!hlfir.expr<8xf32>, i32) -> i32
  %6 = hlfir.dot_product %a %a : (!hlfir.expr<8xf32>, !hlfir.expr<8xf32>) -> f32
  return
}

// CHECK-LABEL: @rearranged(
// CHECK-SAME: %[[A:[^:]*]]: {{[^%]*}}, %[[SIZES:[^:]*]]: {{[^%]*}}, %[[BY:[^:]*]]: {{[^%]*}}, %[[EDGE:[^:]*]]:
// CHECK-NEXT: %[[TRANSPOSE:.*]] = hlfir.transpose %[[A]] : (!hlfir.expr<2x4xf32>) -> !hlfir.expr<4x2xf32>
// CHECK-NEXT: hlfir.matmul %[[A]] %[[TRANSPOSE]] : (!hlfir.expr<2x4xf32>, !hlfir.expr<4x2xf32>) -> !hlfir.expr<2x2xf32>
// CHECK-NEXT: hlfir.cshift %[[A]] %[[BY]] dim %[[BY]] : (!hlfir.expr<2x4xf32>, i32, i32) -> !hlfir.expr<2x4xf32>
// CHECK-NEXT: hlfir.eoshift %[[A]] %[[BY]] boundary %[[EDGE]] : (!hlfir.expr<2x4xf32>, i32, f32) -> !hlfir.expr<2x4xf32>
// CHECK-NEXT: hlfir.reshape %[[A]] %[[SIZES]] pad %[[A]] : (!hlfir.expr<2x4xf32>, !hlfir.expr<1xi32>, !hlfir.expr<2x4xf32>) -> !hlfir.expr<?xf32>
// CHECK-NEXT: return
func.func @rearranged(%a: !hlfir.expr<2x4xf32>, %sizes: !hlfir.expr<1xi32>, %by: i32, %edge: f32) {
  %0 = hlfir.transpose %a : (!hlfir.expr<2x4xf32>) -> !hlfir.expr<4x2xf32>
  %1 = hlfir.matmul %a %0 : (!hlfir.expr<2x4xf32>, !hlfir.expr<4x2xf32>) -> !hlfir.expr<2x2xf32>
  %2 = hlfir.cshift %a %by dim %by : (!hlfir.expr<2x4xf32>, i32, i32) -> !hlfir.expr<2x4xf32>
  %3 = hlfir.eoshift %a %by boundary %edge : (!hlfir.expr<2x4xf32>, i32, f32) -> !hlfir.expr<2x4xf32>
  %4 = hlfir.reshape %a %sizes pad %a : (!hlfir.expr<2x4xf32>, !hlfir.expr<1xi32>, !hlfir.expr<2x4xf32>) -> !hlfir.expr<?xf32>
  return
}

// CHECK-LABEL: @element_by_element(
// CHECK-SAME: %[[A:[^:]*]]:
// CHECK-NEXT: %[[SHAPE_OF:.*]] = hlfir.shape_of %[[A]] : (!hlfir.expr<?xf32>) -> !fir.shape<1>
// CHECK-NEXT: hlfir.get_extent %[[SHAPE_OF]] {dim = 0 : index} : (!fir.shape<1>) -> index
// CHECK-NEXT: hlfir.elemental %[[SHAPE_OF]] unordered : (!fir.shape<1>) -> !hlfir.expr<?xf32> {
// CHECK-NEXT: ^bb0(%[[ARG:[^ ]*]]: index):
// CHECK-NEXT: %[[APPLY:.*]] = hlfir.apply %[[A]], %[[ARG]] : (!hlfir.expr<?xf32>, index) -> f32
// CHECK-NEXT: hlfir.yield_element %[[APPLY]] : f32
// CHECK-NEXT: }
// CHECK-NEXT: hlfir.eval_in_mem shape %[[SHAPE_OF]] : (!fir.shape<1>) -> !hlfir.expr<?xf32> {
// CHECK-NEXT: ^bb0(%{{.*}}: !fir.ref<!fir.array<?xf32>>):
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @element_by_element(%a: !hlfir.expr<?xf32>) {
  %shape = hlfir.shape_of %a : (!hlfir.expr<?xf32>) -> !fir.shape<1>
  %n = hlfir.get_extent %shape {dim = 0 : index} : (!fir.shape<1>) -> index
  %0 = hlfir.elemental %shape unordered : (!fir.shape<1>) -> !hlfir.expr<?xf32> {
  ^bb0(%i: index):
    %x = hlfir.apply %a, %i : (!hlfir.expr<?xf32>, index) -> f32
    hlfir.yield_element %x : f32
  }
  %1 = hlfir.eval_in_mem shape %shape : (!fir.shape<1>) -> !hlfir.expr<?xf32> {
  ^bb0(%room: !fir.ref<!fir.array<?xf32>>):
  }
  return
}

// CHECK-LABEL: @strings(
// CHECK-SAME: %[[S:[^:]*]]: {{[^%]*}}, %[[N:[^:]*]]: {{[^%]*}}, %[[BACK:[^:]*]]:
// CHECK-NEXT: %[[CONCAT:.*]] = hlfir.concat %[[S]], %[[S]] len %[[N]] : (!hlfir.expr<!fir.char<1,?>>, !hlfir.expr<!fir.char<1,?>>, index) -> !hlfir.expr<!fir.char<1,?>>
// CHECK-NEXT: %[[CHAR_TRIM:.*]] = hlfir.char_trim %[[CONCAT]] : (!hlfir.expr<!fir.char<1,?>>) -> !hlfir.expr<!fir.char<1,?>>
// CHECK-NEXT: hlfir.get_length %[[CHAR_TRIM]] : (!hlfir.expr<!fir.char<1,?>>) -> index
// CHECK-NEXT: hlfir.cmpchar slt %[[S]] %[[CHAR_TRIM]] : (!hlfir.expr<!fir.char<1,?>>, !hlfir.expr<!fir.char<1,?>>) -> i1
// CHECK-NEXT: hlfir.index %[[S]] in %[[CONCAT]] back %[[BACK]] : (!hlfir.expr<!fir.char<1,?>>, !hlfir.expr<!fir.char<1,?>>, i1) -> i32
// CHECK-NEXT: return
func.func @strings(%s: !hlfir.expr<!fir.char<1,?>>, %n: index, %back: i1) {
  %0 = hlfir.concat %s, %s len %n : (!hlfir.expr<!fir.char<1,?>>, !hlfir.expr<!fir.char<1,?>>, index) -> !hlfir.expr<!fir.char<1,?>>
  %1 = hlfir.char_trim %0 : (!hlfir.expr<!fir.char<1,?>>) -> !hlfir.expr<!fir.char<1,?>>
  %2 = hlfir.get_length %1 : (!hlfir.expr<!fir.char<1,?>>) -> index
  %3 = hlfir.cmpchar slt %s %1 : (!hlfir.expr<!fir.char<1,?>>, !hlfir.expr<!fir.char<1,?>>) -> i1
  %4 = hlfir.index %s in %0 back %back : (!hlfir.expr<!fir.char<1,?>>, !hlfir.expr<!fir.char<1,?>>, i1) -> i32
  return
}

// CHECK-LABEL: @as_arguments(
// CHECK-SAME: %[[X:[^:]*]]: {{[^%]*}}, %[[A:[^:]*]]: {{[^%]*}}, %[[TEMP:[^:]*]]:
// CHECK-NEXT: %[[ASSOCIATE:.*]]:3 = hlfir.associate %[[X]] {uniq_name = "x"} : (f32) -> (!fir.ref<f32>, !fir.ref<f32>, i1)
// CHECK-NEXT: hlfir.end_associate %[[ASSOCIATE]]#1, %[[ASSOCIATE]]#2 : !fir.ref<f32>, i1
// CHECK-NEXT: %[[COPY_IN:.*]]:2 = hlfir.copy_in %[[A]] to %[[TEMP]] : (!fir.box<!fir.array<?xf32>>, !fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>>) -> (!fir.box<!fir.array<?xf32>>, i1)
// CHECK-NEXT: hlfir.copy_out %[[TEMP]], %[[COPY_IN]]#1 to %[[A]] : (!fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>>, i1, !fir.box<!fir.array<?xf32>>) -> ()
// CHECK-NEXT: hlfir.null !fir.ref<none>
// CHECK-NEXT: return
func.func @as_arguments(%x: f32, %a: !fir.box<!fir.array<?xf32>>, %temp: !fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>>) {
  %0:3 = hlfir.associate %x {uniq_name = "x"} : (f32) -> (!fir.ref<f32>, !fir.ref<f32>, i1)
  hlfir.end_associate %0#1, %0#2 : !fir.ref<f32>, i1
  %1:2 = hlfir.copy_in %a to %temp : (!fir.box<!fir.array<?xf32>>, !fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>>) -> (!fir.box<!fir.array<?xf32>>, i1)
  hlfir.copy_out %temp, %1#1 to %a : (!fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>>, i1, !fir.box<!fir.array<?xf32>>) -> ()
  %2 = hlfir.null !fir.ref<none>
  return
}

// CHECK-LABEL: @vector_subscript(
// CHECK-SAME: %[[X:[^:]*]]: {{[^%]*}}, %[[SHAPE:[^:]*]]: {{[^%]*}}, %[[PLACE:[^:]*]]:
// CHECK-NEXT: hlfir.region_assign {
// CHECK-NEXT: hlfir.yield %[[X]]
// CHECK-NEXT: } to {
// CHECK-NEXT: hlfir.elemental_addr %[[SHAPE]] : !fir.shape<1> {
// CHECK-NEXT: ^bb0(%{{.*}}: index):
// CHECK-NEXT: hlfir.yield %[[PLACE]]
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @vector_subscript(%x: f32, %shape: !fir.shape<1>, %place: !fir.ref<f32>) {
  hlfir.region_assign {
    hlfir.yield %x : f32
  } to {
    hlfir.elemental_addr %shape : !fir.shape<1> {
    ^bb0(%i: index):
      hlfir.yield %place : !fir.ref<f32>
    }
  }
  return
}

// CHECK-LABEL: @descriptors(
// CHECK-SAME: %[[A:[^:]*]]: {{[^%]*}}, %[[DIM:[^:]*]]: {{[^%]*}}, %[[X:[^:]*]]:
// CHECK-NEXT: fir.box_addr %[[A]] : (!fir.box<!fir.array<?xf32>>) -> !fir.ref<!fir.array<?xf32>>
// CHECK-NEXT: %{{.*}}:3 = fir.box_dims %[[A]], %[[DIM]] : (!fir.box<!fir.array<?xf32>>, index) -> (index, index, index)
// CHECK-NEXT: fir.box_elesize %[[A]] : (!fir.box<!fir.array<?xf32>>) -> index
// CHECK-NEXT: %[[ABSENT:.*]] = fir.absent !fir.box<!fir.array<?xf32>>
// CHECK-NEXT: fir.is_present %[[ABSENT]] : (!fir.box<!fir.array<?xf32>>) -> i1
// CHECK-NEXT: %[[ZERO_BITS:.*]] = fir.zero_bits !fir.heap<f32>
// CHECK-NEXT: fir.freemem %[[ZERO_BITS]] : !fir.heap<f32>
// CHECK-NEXT: fir.no_reassoc %[[X]] : f32
// CHECK-NEXT: return
func.func @descriptors(%a: !fir.box<!fir.array<?xf32>>, %dim: index, %x: f32) {
  %0 = fir.box_addr %a : (!fir.box<!fir.array<?xf32>>) -> !fir.ref<!fir.array<?xf32>>
  %1:3 = fir.box_dims %a, %dim : (!fir.box<!fir.array<?xf32>>, index) -> (index, index, index)
  %2 = fir.box_elesize %a : (!fir.box<!fir.array<?xf32>>) -> index
  %3 = fir.absent !fir.box<!fir.array<?xf32>>
  %4 = fir.is_present %3 : (!fir.box<!fir.array<?xf32>>) -> i1
  %5 = fir.zero_bits !fir.heap<f32>
  fir.freemem %5 : !fir.heap<f32>
  %6 = fir.no_reassoc %x : f32
  return
}

// CHECK-LABEL: @other_boxes(
// CHECK-SAME: %[[S:[^:]*]]: {{[^%]*}}, %[[N:[^:]*]]: {{[^%]*}}, %[[F:[^:]*]]:
// CHECK-NEXT: fir.emboxchar %[[S]], %[[N]] : (!fir.ref<!fir.char<1,?>>, index) -> !fir.boxchar<1>
// CHECK-NEXT: fir.emboxproc %[[F]] : (() -> ()) -> !fir.boxproc<() -> ()>
// CHECK-NEXT: return
func.func @other_boxes(%s: !fir.ref<!fir.char<1,?>>, %n: index, %f: () -> ()) {
  %0 = fir.emboxchar %s, %n : (!fir.ref<!fir.char<1,?>>, index) -> !fir.boxchar<1>
  %1 = fir.emboxproc %f : (() -> ()) -> !fir.boxproc<() -> ()>
  return
}

// CHECK: fir.type_info @circle
// CHECK-NEXT: fir.dt_entry "area", @area_of_circle
fir.type_info @circle : !fir.type<circle{radius:f32}> dispatch_table {
  fir.dt_entry "area", @area_of_circle
}
