// RUN: gpuopt %s -canonicalize --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: @mask_of_all_scalable_lanes(
// CHECK-NEXT: %[[CST:.*]] = arith.constant dense<true> : vector<[4]xi1>
// CHECK-NEXT: return %[[CST]]
func.func @mask_of_all_scalable_lanes() -> vector<[4]xi1> {
  %four = arith.constant 4 : index
  %scale = vector.vscale
  %n = arith.muli %scale, %four : index
  %0 = vector.create_mask %n : vector<[4]xi1>
  return %0 : vector<[4]xi1>
}

// CHECK-LABEL: @slices_of_masks(
// CHECK-SAME: %[[N:[^:]*]]:
// CHECK-NEXT: %[[C3:.*]] = arith.constant 3 : index
// CHECK-NEXT: %[[CONSTANT_MASK:.*]] = vector.constant_mask [2] : vector<4xi1>
// CHECK-NEXT: %[[SUBI:.*]] = arith.subi %[[N]], %[[C3]] : index
// CHECK-NEXT: %[[CREATE_MASK:.*]] = vector.create_mask %[[SUBI]] : vector<4xi1>
// CHECK-NEXT: return %[[CONSTANT_MASK]], %[[CREATE_MASK]]
func.func @slices_of_masks(%n: index) -> (vector<4xi1>, vector<4xi1>) {
  %0 = vector.constant_mask [5] : vector<8xi1>
  %1 = vector.extract_strided_slice %0 {offsets = [3], sizes = [4], strides = [1]} : vector<8xi1> to vector<4xi1>
  %2 = vector.create_mask %n : vector<8xi1>
  %3 = vector.extract_strided_slice %2 {offsets = [3], sizes = [4], strides = [1]} : vector<8xi1> to vector<4xi1>
  return %1, %3 : vector<4xi1>, vector<4xi1>
}

// CHECK-LABEL: @rows_of_a_mask(
// CHECK-SAME: %[[N:[^:]*]]:
// CHECK-NEXT: %[[CST:.*]] = arith.constant dense<false> : vector<4xi1>
// CHECK-NEXT: %[[CREATE_MASK:.*]] = vector.create_mask %[[N]] : vector<4xi1>
// CHECK-NEXT: return %[[CREATE_MASK]], %[[CST]]
func.func @rows_of_a_mask(%n: index) -> (vector<4xi1>, vector<4xi1>) {
  %two = arith.constant 2 : index
  %0 = vector.create_mask %two, %n : vector<3x4xi1>
  %1 = vector.extract %0[1] : vector<4xi1> from vector<3x4xi1>
  %2 = vector.extract %0[2] : vector<4xi1> from vector<3x4xi1>
  return %1, %2 : vector<4xi1>, vector<4xi1>
}

// CHECK-LABEL: @masks_lose_unit_dimensions(
// CHECK-SAME: %[[N:[^:]*]]:
// CHECK-NEXT: %[[CREATE_MASK:.*]] = vector.create_mask %[[N]] : vector<4xi1>
// CHECK-NEXT: %[[CONSTANT_MASK:.*]] = vector.constant_mask [3] : vector<4xi1>
// CHECK-NEXT: return %[[CREATE_MASK]], %[[CONSTANT_MASK]]
func.func @masks_lose_unit_dimensions(%n: index) -> (vector<4xi1>, vector<4xi1>) {
  %one = arith.constant 1 : index
  %0 = vector.create_mask %n, %one : vector<4x1xi1>
  %1 = vector.shape_cast %0 : vector<4x1xi1> to vector<4xi1>
  %2 = vector.constant_mask [3, 1] : vector<4x1xi1>
  %3 = vector.shape_cast %2 : vector<4x1xi1> to vector<4xi1>
  return %1, %3 : vector<4xi1>, vector<4xi1>
}

// CHECK-LABEL: @transposed_masks(
// CHECK-SAME: %[[M:[^:]*]]: {{[^%]*}}, %[[N:[^:]*]]:
// CHECK-NEXT: %[[CREATE_MASK:.*]] = vector.create_mask %[[N]], %[[M]] : vector<3x2xi1>
// CHECK-NEXT: %[[CONSTANT_MASK:.*]] = vector.constant_mask [2, 1] : vector<3x2xi1>
// CHECK-NEXT: return %[[CREATE_MASK]], %[[CONSTANT_MASK]]
func.func @transposed_masks(%m: index, %n: index) -> (vector<3x2xi1>, vector<3x2xi1>) {
  %0 = vector.create_mask %m, %n : vector<2x3xi1>
  %1 = vector.transpose %0, [1, 0] : vector<2x3xi1> to vector<3x2xi1>
  %2 = vector.constant_mask [1, 2] : vector<2x3xi1>
  %3 = vector.transpose %2, [1, 0] : vector<2x3xi1> to vector<3x2xi1>
  return %1, %3 : vector<3x2xi1>, vector<3x2xi1>
}

// CHECK-LABEL: @all_lanes_or_none(
// CHECK-SAME: %[[M:[^:]*]]: {{[^%]*}}, %[[I:[^:]*]]: {{[^%]*}}, %{{[^:]*}}: {{[^%]*}}, %{{[^:]*}}: {{[^%]*}}, %[[PAD:[^:]*]]:
// CHECK-NEXT: %[[LOAD:.*]] = vector.load %[[M]][%[[I]]] : memref<?xf32>, vector<4xf32>
// CHECK-NEXT: %[[TRANSFER_READ:.*]] = vector.transfer_read %[[M]][%[[I]]], %[[PAD]] : memref<?xf32>, vector<4xf32>
// CHECK-NEXT: return %[[LOAD]], %[[TRANSFER_READ]]
func.func @all_lanes_or_none(%m: memref<?xf32>, %i: index, %v: vector<4xf32>, %at: vector<4xi32>, %pad: f32) -> (vector<4xf32>, vector<4xf32>) {
  %all = arith.constant dense<true> : vector<4xi1>
  %none = arith.constant dense<false> : vector<4xi1>
  %0 = vector.maskedload %m[%i], %all, %v : memref<?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  %1 = vector.transfer_read %m[%i], %pad, %all : memref<?xf32>, vector<4xf32>
  vector.scatter %m[%i] [%at], %none, %v : memref<?xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32>
  return %0, %1 : vector<4xf32>, vector<4xf32>
}

// CHECK-LABEL: @adjacent_lanes(
// CHECK-SAME: %[[M:[^:]*]]: {{[^%]*}}, %[[I:[^:]*]]: {{[^%]*}}, %[[MASK:[^:]*]]: {{[^%]*}}, %[[V:[^:]*]]:
// CHECK-NEXT: %[[MASKEDLOAD:.*]] = vector.maskedload %[[M]][%[[I]]], %[[MASK]], %[[V]] : memref<?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
// CHECK-NEXT: vector.maskedstore %[[M]][%[[I]]], %[[MASK]], %[[MASKEDLOAD]] : memref<?xf32>, vector<4xi1>, vector<4xf32>
// CHECK-NEXT: return
func.func @adjacent_lanes(%m: memref<?xf32>, %i: index, %mask: vector<4xi1>, %v: vector<4xf32>) {
  %steps = vector.step : vector<4xindex>
  %listed = arith.constant dense<[0, 1, 2, 3]> : vector<4xi32>
  %0 = vector.gather %m[%i] [%steps], %mask, %v : memref<?xf32>, vector<4xindex>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  vector.scatter %m[%i] [%listed], %mask, %0 : memref<?xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32>
  return
}

// CHECK-LABEL: @steps_against_a_bound(
// CHECK-NEXT: %[[CST:.*]] = arith.constant dense<true> : vector<4xi1>
// CHECK-NEXT: %[[CST_2:.*]] = arith.constant dense<false> : vector<4xi1>
// CHECK-NEXT: %[[CST_3:.*]] = arith.constant dense<3> : vector<4xindex>
// CHECK-NEXT: %[[STEP:.*]] = vector.step : vector<4xindex>
// CHECK-NEXT: %[[CMPI:.*]] = arith.cmpi ult, %[[STEP]], %[[CST_3]] : vector<4xindex>
// CHECK-NEXT: return %[[CST]], %[[CST_2]], %[[CMPI]]
func.func @steps_against_a_bound() -> (vector<4xi1>, vector<4xi1>, vector<4xi1>) {
  %steps = vector.step : vector<4xindex>
  %three = arith.constant dense<3> : vector<4xindex>
  %four = arith.constant dense<4> : vector<4xindex>
  %0 = arith.cmpi ult, %steps, %four : vector<4xindex>
  %1 = arith.cmpi eq, %steps, %four : vector<4xindex>
  %2 = arith.cmpi ult, %steps, %three : vector<4xindex>
  return %0, %1, %2 : vector<4xi1>, vector<4xi1>, vector<4xi1>
}

// CHECK-LABEL: @mask_around_nothing(
// CHECK-SAME: %[[MASK:[^:]*]]: {{[^%]*}}, %[[A:[^:]*]]: {{[^%]*}}, %[[B:[^:]*]]:
// CHECK-NEXT: %[[SELECT:.*]] = arith.select %[[MASK]], %[[A]], %[[B]] : vector<4xi1>, vector<4xf32>
// CHECK-NEXT: return %[[SELECT]]
func.func @mask_around_nothing(%mask: vector<4xi1>, %a: vector<4xf32>, %b: vector<4xf32>) -> vector<4xf32> {
  %0 = vector.mask %mask, %b { vector.yield %a : vector<4xf32> } : vector<4xi1> -> vector<4xf32>
  return %0 : vector<4xf32>
}

// CHECK-LABEL: @reductions_of_one_element(
// CHECK-SAME: %[[V:[^:]*]]: {{[^%]*}}, %[[X:[^:]*]]: {{[^%]*}}, %[[COLUMN:[^:]*]]: {{[^%]*}}, %[[ACC:[^:]*]]:
// CHECK-NEXT: %[[EXTRACT:.*]] = vector.extract %[[V]][0] : f32 from vector<1xf32>
// CHECK-NEXT: %[[ADDF:.*]] = arith.addf %[[EXTRACT]], %[[X]] : f32
// CHECK-NEXT: %[[SHAPE_CAST:.*]] = vector.shape_cast %[[COLUMN]] : vector<4x1xf32> to vector<4xf32>
// CHECK-NEXT: %[[MULF:.*]] = arith.mulf %[[ACC]], %[[SHAPE_CAST]] : vector<4xf32>
// CHECK-NEXT: return %[[ADDF]], %[[MULF]]
func.func @reductions_of_one_element(%v: vector<1xf32>, %x: f32, %column: vector<4x1xf32>, %acc: vector<4xf32>) -> (f32, vector<4xf32>) {
  %0 = vector.reduction <add>, %v, %x : vector<1xf32> into f32
  %1 = vector.multi_reduction <mul>, %column, %acc [1] : vector<4x1xf32> to vector<4xf32>
  return %0, %1 : f32, vector<4xf32>
}

// CHECK-LABEL: @sum_becomes_the_accumulator(
// CHECK-SAME: %[[A:[^:]*]]: {{[^%]*}}, %[[B:[^:]*]]: {{[^%]*}}, %[[X:[^:]*]]:
// CHECK-NEXT: %[[CONTRACT:.*]] = vector.contract {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>, affine_map<(d0) -> ()>], iterator_types = ["reduction"], kind = #vector.kind<add>} %[[A]], %[[B]], %[[X]] : vector<4xf32>, vector<4xf32> into f32
// CHECK-NEXT: return %[[CONTRACT]]
func.func @sum_becomes_the_accumulator(%a: vector<4xf32>, %b: vector<4xf32>, %x: f32) -> f32 {
  %zero = arith.constant 0.0 : f32
  %0 = vector.contract {indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>], iterator_types = ["reduction"]} %a, %b, %zero : vector<4xf32>, vector<4xf32> into f32
  %1 = arith.addf %0, %x : f32
  return %1 : f32
}

// CHECK-LABEL: @read_past_another_write(
// CHECK-SAME: %{{[^:]*}}: {{[^%]*}}, %[[A:[^:]*]]:
// CHECK-NEXT: return %[[A]]
func.func @read_past_another_write(%t: tensor<8xf32>, %a: vector<4xf32>, %b: vector<4xf32>, %pad: f32) -> vector<4xf32> {
  %zero = arith.constant 0 : index
  %four = arith.constant 4 : index
  %0 = vector.transfer_write %a, %t[%zero] : vector<4xf32>, tensor<8xf32>
  %1 = vector.transfer_write %b, %0[%four] : vector<4xf32>, tensor<8xf32>
  %2 = vector.transfer_read %1[%zero], %pad : tensor<8xf32>, vector<4xf32>
  return %2 : vector<4xf32>
}

// CHECK-LABEL: @read_in_another_order(
// CHECK-SAME: %{{[^:]*}}: {{[^%]*}}, %[[V:[^:]*]]:
// CHECK-NEXT: %[[TRANSPOSE:.*]] = vector.transpose %[[V]], [1, 0] : vector<2x4xf32> to vector<4x2xf32>
// CHECK-NEXT: return %[[TRANSPOSE]]
func.func @read_in_another_order(%t: tensor<8x8xf32>, %v: vector<2x4xf32>, %i: index, %pad: f32) -> vector<4x2xf32> {
  %0 = vector.transfer_write %v, %t[%i, %i] {in_bounds = [true, true]} : vector<2x4xf32>, tensor<8x8xf32>
  %1 = vector.transfer_read %0[%i, %i], %pad {in_bounds = [true, true], permutation_map = affine_map<(a, b) -> (b, a)>} : tensor<8x8xf32>, vector<4x2xf32>
  return %1 : vector<4x2xf32>
}

// CHECK-LABEL: @overwritten(
// CHECK-SAME: %[[T:[^:]*]]: {{[^%]*}}, %[[A:[^:]*]]: {{[^%]*}}, %[[B:[^:]*]]:
// CHECK-NEXT: %[[C0:.*]] = arith.constant 0 : index
// CHECK-NEXT: %[[C4:.*]] = arith.constant 4 : index
// CHECK-NEXT: %[[TRANSFER_WRITE:.*]] = vector.transfer_write %[[A]], %[[T]][%[[C4]]] {in_bounds = [true]} : vector<4xf32>, tensor<8xf32>
// CHECK-NEXT: %[[TRANSFER_WRITE_2:.*]] = vector.transfer_write %[[B]], %[[TRANSFER_WRITE]][%[[C0]]] {in_bounds = [true]} : vector<4xf32>, tensor<8xf32>
// CHECK-NEXT: return %[[TRANSFER_WRITE_2]]
func.func @overwritten(%t: tensor<8xf32>, %a: vector<4xf32>, %b: vector<4xf32>) -> tensor<8xf32> {
  %zero = arith.constant 0 : index
  %four = arith.constant 4 : index
  %0 = vector.transfer_write %a, %t[%zero] : vector<4xf32>, tensor<8xf32>
  %1 = vector.transfer_write %a, %0[%four] : vector<4xf32>, tensor<8xf32>
  %2 = vector.transfer_write %b, %1[%zero] : vector<4xf32>, tensor<8xf32>
  return %2 : tensor<8xf32>
}

// CHECK-LABEL: @written_back(
// CHECK-SAME: %[[T:[^:]*]]: {{[^%]*}}, %{{[^:]*}}: {{[^%]*}}, %[[LONG:[^:]*]]:
// CHECK-NEXT: return %[[T]], %[[LONG]]
func.func @written_back(%t: tensor<4xf32>, %other: tensor<4xf32>, %long: tensor<?xf32>, %i: index, %pad: f32) -> (tensor<4xf32>, tensor<?xf32>) {
  %zero = arith.constant 0 : index
  %0 = vector.transfer_read %t[%zero], %pad : tensor<4xf32>, vector<4xf32>
  %1 = vector.transfer_write %0, %other[%zero] : vector<4xf32>, tensor<4xf32>
  %2 = vector.transfer_read %long[%i], %pad : tensor<?xf32>, vector<4xf32>
  %3 = vector.transfer_write %2, %long[%i] : vector<4xf32>, tensor<?xf32>
  return %1, %3 : tensor<4xf32>, tensor<?xf32>
}

// CHECK-LABEL: @load_before_the_cast(
// CHECK-SAME: %[[M:[^:]*]]: {{[^%]*}}, %[[I:[^:]*]]:
// CHECK-NEXT: %[[LOAD:.*]] = vector.load %[[M]][%[[I]]] : memref<8xf32>, vector<4xf32>
// CHECK-NEXT: return %[[LOAD]]
func.func @load_before_the_cast(%m: memref<8xf32>, %i: index) -> vector<4xf32> {
  %0 = memref.cast %m : memref<8xf32> to memref<?xf32>
  %1 = vector.load %0[%i] : memref<?xf32>, vector<4xf32>
  return %1 : vector<4xf32>
}

// CHECK-LABEL: @transposed_twice(
// CHECK-SAME: %[[V:[^:]*]]:
// CHECK-NEXT: %[[TRANSPOSE:.*]] = vector.transpose %[[V]], [2, 1, 0] : vector<2x3x4xf32> to vector<4x3x2xf32>
// CHECK-NEXT: return %[[TRANSPOSE]]
func.func @transposed_twice(%v: vector<2x3x4xf32>) -> vector<4x3x2xf32> {
  %0 = vector.transpose %v, [1, 2, 0] : vector<2x3x4xf32> to vector<3x4x2xf32>
  %1 = vector.transpose %0, [1, 0, 2] : vector<3x4x2xf32> to vector<4x3x2xf32>
  return %1 : vector<4x3x2xf32>
}

// CHECK-LABEL: @rearranged_broadcasts(
// CHECK-SAME: %[[V:[^:]*]]:
// CHECK-NEXT: %[[BROADCAST:.*]] = vector.broadcast %[[V]] : vector<4xf32> to vector<3x2x4xf32>
// CHECK-NEXT: %[[BROADCAST_2:.*]] = vector.broadcast %[[V]] : vector<4xf32> to vector<6x4xf32>
// CHECK-NEXT: %[[EXTRACT_STRIDED_SLICE:.*]] = vector.extract_strided_slice %[[V]] {offsets = [2], sizes = [2], strides = [1]} : vector<4xf32> to vector<2xf32>
// CHECK-NEXT: %[[BROADCAST_3:.*]] = vector.broadcast %[[EXTRACT_STRIDED_SLICE]] : vector<2xf32> to vector<1x2xf32>
// CHECK-NEXT: return %[[BROADCAST]], %[[BROADCAST_2]], %[[BROADCAST_3]]
func.func @rearranged_broadcasts(%v: vector<4xf32>) -> (vector<3x2x4xf32>, vector<6x4xf32>, vector<1x2xf32>) {
  %0 = vector.broadcast %v : vector<4xf32> to vector<3x4xf32>
  %1 = vector.broadcast %0 : vector<3x4xf32> to vector<2x3x4xf32>
  %2 = vector.transpose %1, [1, 0, 2] : vector<2x3x4xf32> to vector<3x2x4xf32>
  %3 = vector.shape_cast %1 : vector<2x3x4xf32> to vector<6x4xf32>
  %4 = vector.extract_strided_slice %0 {offsets = [1, 2], sizes = [1, 2], strides = [1, 1]} : vector<3x4xf32> to vector<1x2xf32>
  return %2, %3, %4 : vector<3x2x4xf32>, vector<6x4xf32>, vector<1x2xf32>
}

// CHECK-LABEL: @elements_of_a_broadcast(
// CHECK-SAME: %[[V:[^:]*]]:
// CHECK-NEXT: %[[TO_ELEMENTS:.*]]:2 = vector.to_elements %[[V]] : vector<2xf32>
// CHECK-NEXT: return %[[TO_ELEMENTS]]#0, %[[TO_ELEMENTS]]#1
func.func @elements_of_a_broadcast(%v: vector<2xf32>) -> (f32, f32) {
  %0 = vector.broadcast %v : vector<2xf32> to vector<2x2xf32>
  %1:4 = vector.to_elements %0 : vector<2x2xf32>
  return %1#2, %1#1 : f32, f32
}

// CHECK-LABEL: @listed_elements(
// CHECK-SAME: %[[A:[^:]*]]: {{[^%]*}}, %[[B:[^:]*]]: {{[^%]*}}, %[[C:[^:]*]]:
// CHECK-NEXT: %[[FROM_ELEMENTS:.*]] = vector.from_elements %[[C]], %[[A]] : vector<2xf32>
// CHECK-NEXT: %[[FROM_ELEMENTS_2:.*]] = vector.from_elements %[[A]], %[[C]], %[[B]], %[[A]] : vector<2x2xf32>
// CHECK-NEXT: %[[BROADCAST:.*]] = vector.broadcast %[[B]] : f32 to vector<2xf32>
// CHECK-NEXT: return %[[FROM_ELEMENTS]], %[[B]], %[[FROM_ELEMENTS_2]], %[[BROADCAST]]
func.func @listed_elements(%a: f32, %b: f32, %c: f32) -> (vector<2xf32>, f32, vector<2x2xf32>, vector<2xf32>) {
  %0 = vector.from_elements %a, %b, %c, %a : vector<2x2xf32>
  %1 = vector.extract %0[1] : vector<2xf32> from vector<2x2xf32>
  %2 = vector.extract %0[0, 1] : f32 from vector<2x2xf32>
  %3 = vector.transpose %0, [1, 0] : vector<2x2xf32> to vector<2x2xf32>
  %4 = vector.from_elements %b, %b : vector<2xf32>
  return %1, %2, %3, %4 : vector<2xf32>, f32, vector<2x2xf32>, vector<2xf32>
}

// CHECK-LABEL: @a_row_put_together_again(
// CHECK-SAME: %[[V:[^:]*]]:
// CHECK-NEXT: %[[EXTRACT:.*]] = vector.extract %[[V]][1] : vector<2xf32> from vector<3x2xf32>
// CHECK-NEXT: return %[[EXTRACT]]
func.func @a_row_put_together_again(%v: vector<3x2xf32>) -> vector<2xf32> {
  %0 = vector.extract %v[1, 0] : f32 from vector<3x2xf32>
  %1 = vector.extract %v[1, 1] : f32 from vector<3x2xf32>
  %2 = vector.from_elements %0, %1 : vector<2xf32>
  return %2 : vector<2xf32>
}

// CHECK-LABEL: @the_only_row(
// CHECK-SAME: %[[V:[^:]*]]: {{[^%]*}}, %[[ROW:[^:]*]]:
// CHECK-NEXT: %[[SHAPE_CAST:.*]] = vector.shape_cast %[[V]] : vector<2x2xf32> to vector<4xf32>
// CHECK-NEXT: %[[BROADCAST:.*]] = vector.broadcast %[[ROW]] : vector<4xf32> to vector<1x4xf32>
// CHECK-NEXT: return %[[SHAPE_CAST]], %[[BROADCAST]]
func.func @the_only_row(%v: vector<2x2xf32>, %row: vector<4xf32>, %old: vector<1x4xf32>) -> (vector<4xf32>, vector<1x4xf32>) {
  %0 = vector.shape_cast %v : vector<2x2xf32> to vector<1x4xf32>
  %1 = vector.extract %0[0] : vector<4xf32> from vector<1x4xf32>
  %2 = vector.insert %row, %old[0] : vector<4xf32> into vector<1x4xf32>
  return %1, %2 : vector<4xf32>, vector<1x4xf32>
}

// CHECK-LABEL: @shuffles(
// CHECK-SAME: %[[A:[^:]*]]: {{[^%]*}}, %[[B:[^:]*]]: {{[^%]*}}, %{{[^:]*}}: {{[^%]*}}, %[[Y:[^:]*]]:
// CHECK-NEXT: %[[INTERLEAVE:.*]] = vector.interleave %[[A]], %[[B]] : vector<2xf32> -> vector<4xf32>
// CHECK-NEXT: %[[EXTRACT:.*]] = vector.extract %[[B]][1] : f32 from vector<2xf32>
// CHECK-NEXT: %[[BROADCAST:.*]] = vector.broadcast %[[Y]] : vector<f32> to vector<1xf32>
// CHECK-NEXT: return %[[INTERLEAVE]], %[[B]], %[[EXTRACT]], %[[BROADCAST]]
func.func @shuffles(%a: vector<2xf32>, %b: vector<2xf32>, %x: vector<f32>, %y: vector<f32>) -> (vector<4xf32>, vector<2xf32>, f32, vector<1xf32>) {
  %0 = vector.shuffle %a, %b [0, 2, 1, 3] : vector<2xf32>, vector<2xf32>
  %1 = vector.shuffle %a, %b [2, 3] : vector<2xf32>, vector<2xf32>
  %2 = vector.shuffle %a, %b [3, 0] : vector<2xf32>, vector<2xf32>
  %3 = vector.extract %2[0] : f32 from vector<2xf32>
  %4 = vector.shuffle %x, %y [1] : vector<f32>, vector<f32>
  return %0, %1, %3, %4 : vector<4xf32>, vector<2xf32>, f32, vector<1xf32>
}

// CHECK-LABEL: @slices(
// CHECK-SAME: %[[V:[^:]*]]: {{[^%]*}}, %[[PART:[^:]*]]:
// CHECK-NEXT: %[[EXTRACT:.*]] = vector.extract %[[V]][2] : vector<4xf32> from vector<4x4xf32>
// CHECK-NEXT: %[[SHAPE_CAST:.*]] = vector.shape_cast %[[EXTRACT]] : vector<4xf32> to vector<1x4xf32>
// CHECK-NEXT: %[[EXTRACT_2:.*]] = vector.extract %[[V]][2] : vector<4xf32> from vector<4x4xf32>
// CHECK-NEXT: %[[EXTRACT_3:.*]] = vector.extract %[[PART]][1] : vector<2xf32> from vector<2x2xf32>
// CHECK-NEXT: %[[SHAPE_CAST_2:.*]] = vector.shape_cast %[[EXTRACT_3]] : vector<2xf32> to vector<1x2xf32>
// CHECK-NEXT: return %[[SHAPE_CAST]], %[[V]], %[[EXTRACT_2]], %[[SHAPE_CAST_2]]
func.func @slices(%v: vector<4x4xf32>, %part: vector<2x2xf32>) -> (vector<1x4xf32>, vector<4x4xf32>, vector<4xf32>, vector<1x2xf32>) {
  %0 = vector.extract_strided_slice %v {offsets = [2, 0], sizes = [1, 4], strides = [1, 1]} : vector<4x4xf32> to vector<1x4xf32>
  %1 = vector.extract_strided_slice %v {offsets = [1, 0], sizes = [2, 4], strides = [1, 1]} : vector<4x4xf32> to vector<2x4xf32>
  %2 = vector.insert_strided_slice %1, %v {offsets = [1, 0], strides = [1, 1]} : vector<2x4xf32> into vector<4x4xf32>
  %3 = vector.extract %1[1] : vector<4xf32> from vector<2x4xf32>
  %4 = vector.insert_strided_slice %part, %v {offsets = [1, 1], strides = [1, 1]} : vector<2x2xf32> into vector<4x4xf32>
  %5 = vector.extract_strided_slice %4 {offsets = [2, 1], sizes = [1, 2], strides = [1, 1]} : vector<4x4xf32> to vector<1x2xf32>
  return %0, %2, %3, %5 : vector<1x4xf32>, vector<4x4xf32>, vector<4xf32>, vector<1x2xf32>
}

// CHECK-LABEL: @into_constants(
// CHECK-NEXT: %[[CST:.*]] = arith.constant dense<[1, 8, 9, 4]> : vector<4xi32>
// CHECK-NEXT: %[[CST_2:.*]] = arith.constant dense<[1, 2, 3, 7]> : vector<4xi32>
// CHECK-NEXT: return %[[CST]], %[[CST_2]]
func.func @into_constants() -> (vector<4xi32>, vector<4xi32>) {
  %all = arith.constant dense<[1, 2, 3, 4]> : vector<4xi32>
  %part = arith.constant dense<[8, 9]> : vector<2xi32>
  %seven = arith.constant 7 : i32
  %0 = vector.insert_strided_slice %part, %all {offsets = [1], strides = [1]} : vector<2xi32> into vector<4xi32>
  %1 = vector.insert %seven, %all[3] : i32 into vector<4xi32>
  return %0, %1 : vector<4xi32>, vector<4xi32>
}

// CHECK-LABEL: @inserted_twice(
// CHECK-SAME: %[[V:[^:]*]]: {{[^%]*}}, %{{[^:]*}}: {{[^%]*}}, %[[B:[^:]*]]:
// CHECK-NEXT: %[[INSERT:.*]] = vector.insert %[[B]], %[[V]] [2] : f32 into vector<4xf32>
// CHECK-NEXT: return %[[INSERT]]
func.func @inserted_twice(%v: vector<4xf32>, %a: f32, %b: f32) -> vector<4xf32> {
  %two = arith.constant 2 : index
  %0 = vector.insert %a, %v[2] : f32 into vector<4xf32>
  %1 = vector.insert %b, %0[%two] : f32 into vector<4xf32>
  return %1 : vector<4xf32>
}

// CHECK-LABEL: @poison_spreads(
// CHECK-NEXT: %[[POISON:.*]] = ub.poison : f32
// CHECK-NEXT: %[[POISON_2:.*]] = ub.poison : vector<4xf32>
// CHECK-NEXT: %[[POISON_3:.*]] = ub.poison : vector<2xf32>
// CHECK-NEXT: return %[[POISON]], %[[POISON]], %[[POISON_2]], %[[POISON_3]]
func.func @poison_spreads(%v: vector<4xf32>, %a: f32) -> (f32, f32, vector<4xf32>, vector<2xf32>) {
  %bad = ub.poison : vector<4xf32>
  %0 = vector.extract %bad[1] : f32 from vector<4xf32>
  %1 = vector.extract %v[-1] : f32 from vector<4xf32>
  %2 = vector.insert %a, %v[-1] : f32 into vector<4xf32>
  %3 = vector.shuffle %bad, %bad [5, 0] : vector<4xf32>, vector<4xf32>
  return %0, %1, %2, %3 : f32, f32, vector<4xf32>, vector<2xf32>
}

// CHECK-LABEL: @casts_of_shape(
// CHECK-SAME: %[[V:[^:]*]]: {{[^%]*}}, %[[COLUMN:[^:]*]]:
// CHECK-NEXT: %[[BROADCAST:.*]] = vector.broadcast %[[V]] : vector<4xf32> to vector<3x4xf32>
// CHECK-NEXT: %[[SHAPE_CAST:.*]] = vector.shape_cast %[[COLUMN]] : vector<4x1xf32> to vector<2x2xf32>
// CHECK-NEXT: return %[[BROADCAST]], %[[SHAPE_CAST]]
func.func @casts_of_shape(%v: vector<4xf32>, %column: vector<4x1xf32>) -> (vector<3x4xf32>, vector<2x2xf32>) {
  %0 = vector.shape_cast %v : vector<4xf32> to vector<1x4xf32>
  %1 = vector.broadcast %0 : vector<1x4xf32> to vector<3x4xf32>
  %2 = vector.transpose %column, [1, 0] : vector<4x1xf32> to vector<1x4xf32>
  %3 = vector.shape_cast %2 : vector<1x4xf32> to vector<2x2xf32>
  return %1, %3 : vector<3x4xf32>, vector<2x2xf32>
}

// CHECK-LABEL: @casts_of_bits(
// CHECK-SAME: %[[V:[^:]*]]:
// CHECK-NEXT: %[[CST:.*]] = arith.constant dense<2.00390625> : vector<1xf32>
// CHECK-NEXT: %[[CST_2:.*]] = arith.constant dense<16843009> : vector<1xi32>
// CHECK-NEXT: %[[BITCAST:.*]] = vector.bitcast %[[V]] : vector<4xi8> to vector<1xi32>
// CHECK-NEXT: return %[[BITCAST]], %[[CST_2]], %[[CST]]
func.func @casts_of_bits(%v: vector<4xi8>) -> (vector<1xi32>, vector<1xi32>, vector<1xf32>) {
  %bytes = arith.constant dense<1> : vector<4xi8>
  %halves = arith.constant dense<2.0> : vector<2xf16>
  %0 = vector.bitcast %v : vector<4xi8> to vector<2xi16>
  %1 = vector.bitcast %0 : vector<2xi16> to vector<1xi32>
  %2 = vector.bitcast %bytes : vector<4xi8> to vector<1xi32>
  %3 = vector.bitcast %halves : vector<2xf16> to vector<1xf32>
  return %1, %2, %3 : vector<1xi32>, vector<1xi32>, vector<1xf32>
}
