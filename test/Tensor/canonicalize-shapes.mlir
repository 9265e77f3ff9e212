// RUN: gpuopt %s -canonicalize -mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: @slice_by_constants(
// CHECK-SAME: [[T:%arg0]]:{{.*}}[[N:%arg1]]:
// CHECK-NEXT: [[SLICE:%[^ ]+]] = tensor.extract_slice [[T]][2, 0] [2, [[N]]] [1, 2]
// CHECK-NEXT: [[CAST:%[^ ]+]] = tensor.cast [[SLICE]] : tensor<2x?xf32> to tensor<?x?xf32>
// CHECK-NEXT: return [[CAST]]
func.func @slice_by_constants(%t: tensor<?x?xf32>, %n: index) -> tensor<?x?xf32> {
  %c2 = arith.constant 2 : index
  %0 = tensor.extract_slice %t[%c2, 0] [%c2, %n] [1, %c2] : tensor<?x?xf32> to tensor<?x?xf32>
  return %0 : tensor<?x?xf32>
}

// CHECK-LABEL: @slice_out_of_bounds_stays(
// CHECK-SAME: [[T:%arg0]]:
// CHECK-NEXT: [[C9:%[^ ]+]] = arith.constant 9 : index
// CHECK-NEXT: [[SLICE:%[^ ]+]] = tensor.extract_slice [[T]][0] {{\[}}[[C9]]] [1]
// CHECK-NEXT: return [[SLICE]]
func.func @slice_out_of_bounds_stays(%t: tensor<4xf32>) -> tensor<?xf32> {
  %c9 = arith.constant 9 : index
  %0 = tensor.extract_slice %t[0] [%c9] [1] : tensor<4xf32> to tensor<?xf32>
  return %0 : tensor<?xf32>
}

// CHECK-LABEL: @slice_between_casts(
// CHECK-SAME: [[T:%arg0]]:
// CHECK-NEXT: [[SLICE:%[^ ]+]] = tensor.extract_slice [[T]][1, 1] [1, 3] [1, 1]
// CHECK-NEXT: return [[SLICE]]
func.func @slice_between_casts(%t: tensor<8x8xf32>, %n: index) -> tensor<3xf32> {
  %0 = tensor.cast %t : tensor<8x8xf32> to tensor<?x?xf32>
  %1 = tensor.extract_slice %0[1, 1] [1, %n] [1, 1] : tensor<?x?xf32> to tensor<?xf32>
  %2 = tensor.cast %1 : tensor<?xf32> to tensor<3xf32>
  return %2 : tensor<3xf32>
}

// CHECK-LABEL: @slices_that_do_nothing(
// CHECK-SAME: [[T:%arg0]]:{{.*}}[[U:%arg1]]:
// CHECK-NEXT: return [[T]], [[U]]
func.func @slices_that_do_nothing(%t: tensor<6xf32>, %u: tensor<2xf32>, %none: tensor<0xf32>, %i: index) -> (tensor<6xf32>, tensor<2xf32>) {
  %all = tensor.extract_slice %t[0] [6] [1] : tensor<6xf32> to tensor<6xf32>
  %part = tensor.extract_slice %all[%i] [2] [1] : tensor<6xf32> to tensor<2xf32>
  %back = tensor.insert_slice %part into %all[%i] [2] [1] : tensor<2xf32> into tensor<6xf32>
  %same = tensor.insert_slice %none into %back[1] [0] [1] : tensor<0xf32> into tensor<6xf32>
  %whole = tensor.insert_slice %same into %t[0] [6] [1] : tensor<6xf32> into tensor<6xf32>
  %put = tensor.insert_slice %u into %t[%i] [2] [2] : tensor<2xf32> into tensor<6xf32>
  %got = tensor.extract_slice %put[%i] [2] [2] : tensor<6xf32> to tensor<2xf32>
  return %whole, %got : tensor<6xf32>, tensor<2xf32>
}

// CHECK-LABEL: @overwritten_slice(
// CHECK-SAME: [[T:%arg0]]:{{.*}}[[B:%arg2]]:{{.*}}[[I:%arg3]]:
// CHECK-NEXT: [[INSERTED:%[^ ]+]] = tensor.insert_slice [[B]] into [[T]]{{\[}}[[I]]] [2] [1]
// CHECK-NEXT: return [[INSERTED]]
func.func @overwritten_slice(%t: tensor<6xf32>, %a: tensor<2xf32>, %b: tensor<2xf32>, %i: index) -> tensor<6xf32> {
  %0 = tensor.insert_slice %a into %t[%i] [2] [1] : tensor<2xf32> into tensor<6xf32>
  %1 = tensor.insert_slice %b into %0[%i] [2] [1] : tensor<2xf32> into tensor<6xf32>
  return %1 : tensor<6xf32>
}

// CHECK-LABEL: @insert_by_constants(
// CHECK-SAME: [[T:%arg0]]:{{.*}}[[PART:%arg1]]:
// CHECK-NEXT: [[CAST:%[^ ]+]] = tensor.cast [[PART]] : tensor<?xf32> to tensor<3xf32>
// CHECK-NEXT: [[INSERTED:%[^ ]+]] = tensor.insert_slice [[CAST]] into [[T]][3, 0] [1, 3] [1, 1] : tensor<3xf32> into tensor<?x?xf32>
// CHECK-NEXT: return [[INSERTED]]
func.func @insert_by_constants(%t: tensor<?x?xf32>, %part: tensor<?xf32>) -> tensor<?x?xf32> {
  %c3 = arith.constant 3 : index
  %0 = tensor.insert_slice %part into %t[%c3, 0] [1, %c3] [1, 1] : tensor<?xf32> into tensor<?x?xf32>
  return %0 : tensor<?x?xf32>
}

// CHECK-LABEL: @insert_between_casts(
// CHECK-SAME: [[T:%arg0]]:{{.*}}[[PART:%arg1]]:
// CHECK-NEXT: [[INSERTED:%[^ ]+]] = tensor.insert_slice [[PART]] into [[T]][2] [3] [1]
// CHECK-NEXT: [[CAST:%[^ ]+]] = tensor.cast [[INSERTED]] : tensor<8xf32> to tensor<?xf32>
// CHECK-NEXT: return [[CAST]]
func.func @insert_between_casts(%t: tensor<8xf32>, %part: tensor<3xf32>, %n: index) -> tensor<?xf32> {
  %0 = tensor.cast %t : tensor<8xf32> to tensor<?xf32>
  %1 = tensor.cast %part : tensor<3xf32> to tensor<?xf32>
  %2 = tensor.insert_slice %1 into %0[2] [%n] [1] : tensor<?xf32> into tensor<?xf32>
  return %2 : tensor<?xf32>
}

// CHECK-LABEL: @vector_goes_straight_to_its_place(
// CHECK-SAME: [[V:%arg0]]:{{.*}}[[T:%arg2]]:{{.*}}[[I:%arg3]]:{{.*}}[[N:%arg4]]:
// CHECK-NEXT: [[C0:%[^ ]+]] = arith.constant 0 : index
// CHECK-NEXT: [[SLICE:%[^ ]+]] = tensor.extract_slice [[T]]{{\[}}[[I]]] {{\[}}[[N]]] [1]
// CHECK-NEXT: [[V0:%[^ ]+]] = vector.transfer_write [[V]], [[SLICE]]{{\[}}[[C0]]]
// CHECK-NEXT: [[INSERTED:%[^ ]+]] = tensor.insert_slice [[V0]] into [[T]]{{\[}}[[I]]] {{\[}}[[N]]] [1]
// CHECK-NEXT: return [[INSERTED]]
func.func @vector_goes_straight_to_its_place(%v: vector<4xf32>, %scratch: tensor<4xf32>, %t: tensor<?xf32>, %i: index, %n: index) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %0 = vector.transfer_write %v, %scratch[%c0] {in_bounds = [true]} : vector<4xf32>, tensor<4xf32>
  %1 = tensor.extract_slice %0[0] [%n] [1] : tensor<4xf32> to tensor<?xf32>
  %2 = tensor.insert_slice %1 into %t[%i] [%n] [1] : tensor<?xf32> into tensor<?xf32>
  return %2 : tensor<?xf32>
}

// CHECK-LABEL: @reshapes_merge(
// CHECK-SAME: [[T:%arg0]]:{{.*}}[[N:%arg1]]:{{.*}}[[U:%arg2]]:
// CHECK-NEXT: [[C2:%[^ ]+]] = arith.constant 2 : index
// CHECK-NEXT: [[COLLAPSED:%[^ ]+]] = tensor.collapse_shape [[T]] {{\[\[}}0, 1, 2]] : tensor<2x3x4xf32> into tensor<24xf32>
// CHECK-NEXT: [[COLLAPSED_2:%[^ ]+]] = tensor.collapse_shape [[T]] {{\[\[}}0, 1], [2]] : tensor<2x3x4xf32> into tensor<6x4xf32>
// CHECK-NEXT: [[V0:%[^ ]+]] = arith.muli [[N]], [[C2]]
// CHECK-NEXT: [[EXPANDED:%[^ ]+]] = tensor.expand_shape [[U]] {{\[\[}}0, 1]] output_shape {{\[}}[[V0]], 5] : tensor<?xf32> into tensor<?x5xf32>
// CHECK-NEXT: return [[COLLAPSED]], [[COLLAPSED_2]], [[EXPANDED]]
func.func @reshapes_merge(%t: tensor<2x3x4xf32>, %n: index, %u: tensor<?xf32>) -> (tensor<24xf32>, tensor<6x4xf32>, tensor<?x5xf32>) {
  %0 = tensor.collapse_shape %t [[0, 1], [2]] : tensor<2x3x4xf32> into tensor<6x4xf32>
  %1 = tensor.collapse_shape %0 [[0, 1]] : tensor<6x4xf32> into tensor<24xf32>
  %2 = tensor.expand_shape %1 [[0, 1]] output_shape [6, 4] : tensor<24xf32> into tensor<6x4xf32>
  %3 = tensor.expand_shape %u [[0, 1, 2]] output_shape [%n, 2, 5] : tensor<?xf32> into tensor<?x2x5xf32>
  %4 = tensor.collapse_shape %3 [[0, 1], [2]] : tensor<?x2x5xf32> into tensor<?x5xf32>
  return %1, %2, %4 : tensor<24xf32>, tensor<6x4xf32>, tensor<?x5xf32>
}

// CHECK-LABEL: @reshapes_before_casts(
// CHECK-SAME: [[T:%arg0]]:{{.*}}[[N:%arg1]]:
// CHECK-NEXT: [[COLLAPSED:%[^ ]+]] = tensor.collapse_shape [[T]] {{\[\[}}0, 1]] : tensor<6x4xf32> into tensor<24xf32>
// CHECK-NEXT: [[CAST:%[^ ]+]] = tensor.cast [[COLLAPSED]] : tensor<24xf32> to tensor<?xf32>
// CHECK-NEXT: [[CAST_2:%[^ ]+]] = tensor.cast [[T]] : tensor<6x4xf32> to tensor<6x?xf32>
// CHECK-NEXT: [[EXPANDED:%[^ ]+]] = tensor.expand_shape [[CAST_2]] {{\[\[}}0, 1], [2]] output_shape [2, 3, [[N]]] : tensor<6x?xf32> into tensor<2x3x?xf32>
// CHECK-NEXT: [[CAST_3:%[^ ]+]] = tensor.cast [[EXPANDED]] : tensor<2x3x?xf32> to tensor<?x?x?xf32>
// CHECK-NEXT: return [[CAST]], [[CAST_3]]
func.func @reshapes_before_casts(%t: tensor<6x4xf32>, %n: index) -> (tensor<?xf32>, tensor<?x?x?xf32>) {
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %0 = tensor.cast %t : tensor<6x4xf32> to tensor<?x?xf32>
  %1 = tensor.collapse_shape %0 [[0, 1]] : tensor<?x?xf32> into tensor<?xf32>
  %2 = tensor.expand_shape %0 [[0, 1], [2]] output_shape [%c2, %c3, %n] : tensor<?x?xf32> into tensor<?x?x?xf32>
  return %1, %2 : tensor<?xf32>, tensor<?x?x?xf32>
}

// CHECK-LABEL: @made_in_the_final_shape(
// CHECK-SAME: [[X:%arg0]]:{{.*}}[[Y:%arg1]]:
// CHECK-NEXT: [[CST:%[^ ]+]] = arith.constant dense<{{\[\[}}1, 2], [3, 4]]> : tensor<2x2xi32>
// CHECK-NEXT: [[SPLAT:%[^ ]+]] = tensor.splat [[X]] : tensor<2x2xi32>
// CHECK-NEXT: [[FROM_ELEMENTS:%[^ ]+]] = tensor.from_elements [[X]], [[Y]] : tensor<2xi32>
// CHECK-NEXT: return [[CST]], [[SPLAT]], [[FROM_ELEMENTS]]
func.func @made_in_the_final_shape(%x: i32, %y: i32) -> (tensor<2x2xi32>, tensor<2x2xi32>, tensor<2xi32>) {
  %row = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  %0 = tensor.expand_shape %row [[0, 1]] output_shape [2, 2] : tensor<4xi32> into tensor<2x2xi32>
  %splat = tensor.splat %x : tensor<4xi32>
  %1 = tensor.expand_shape %splat [[0, 1]] output_shape [2, 2] : tensor<4xi32> into tensor<2x2xi32>
  %pair = tensor.from_elements %x, %y : tensor<1x2xi32>
  %2 = tensor.collapse_shape %pair [[0, 1]] : tensor<1x2xi32> into tensor<2xi32>
  return %0, %1, %2 : tensor<2x2xi32>, tensor<2x2xi32>, tensor<2xi32>
}

// CHECK-LABEL: @reshape_to_its_own_shape(
// CHECK-SAME: [[T:%arg0]]:
// CHECK-NEXT: return [[T]]
func.func @reshape_to_its_own_shape(%t: tensor<?x3xf32>, %other: tensor<1xindex>) -> tensor<?x3xf32> {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %n = tensor.dim %t, %c0 : tensor<?x3xf32>
  %shape = tensor.from_elements %n, %c3 : tensor<2xindex>
  %0 = tensor.reshape %t(%other) : (tensor<?x3xf32>, tensor<1xindex>) -> tensor<?xf32>
  %1 = tensor.reshape %0(%shape) : (tensor<?xf32>, tensor<2xindex>) -> tensor<?x3xf32>
  return %1 : tensor<?x3xf32>
}

// CHECK-LABEL: @concat_shares_sizes(
// CHECK-SAME: [[A:%arg0]]:{{.*}}[[B:%arg1]]:
// CHECK-NEXT: [[CAST:%[^ ]+]] = tensor.cast [[A]] : tensor<2x?xf32> to tensor<2x5xf32>
// CHECK-NEXT: [[CONCAT:%[^ ]+]] = tensor.concat dim(0) [[CAST]], [[B]] : (tensor<2x5xf32>, tensor<3x5xf32>) -> tensor<5x5xf32>
// CHECK-NEXT: [[CAST_2:%[^ ]+]] = tensor.cast [[CONCAT]] : tensor<5x5xf32> to tensor<?x?xf32>
// CHECK-NEXT: [[CAST_3:%[^ ]+]] = tensor.cast [[B]] : tensor<3x5xf32> to tensor<?x5xf32>
// CHECK-NEXT: return [[CAST_2]], [[CAST_3]]
func.func @concat_shares_sizes(%a: tensor<2x?xf32>, %b: tensor<3x5xf32>) -> (tensor<?x?xf32>, tensor<?x5xf32>) {
  %0 = tensor.concat dim(0) %a, %b : (tensor<2x?xf32>, tensor<3x5xf32>) -> tensor<?x?xf32>
  %1 = tensor.concat dim(0) %b : (tensor<3x5xf32>) -> tensor<?x5xf32>
  return %0, %1 : tensor<?x?xf32>, tensor<?x5xf32>
}

// CHECK-LABEL: @padding_of_nothing(
// CHECK-SAME: [[T:%arg0]]:{{.*}}[[X:%arg1]]:
// CHECK-NEXT: [[CAST:%[^ ]+]] = tensor.cast [[T]] : tensor<?xf32> to tensor<4xf32>
// CHECK-NEXT: [[PADDED:%[^ ]+]] = tensor.pad [[T]] nofold low[0] high[0] {
// CHECK: } : tensor<?xf32> to tensor<?xf32>
// CHECK-NEXT: return [[CAST]], [[PADDED]]
func.func @padding_of_nothing(%t: tensor<?xf32>, %x: f32) -> (tensor<4xf32>, tensor<?xf32>) {
  %0 = tensor.pad %t low[0] high[0] { ^bb0(%i: index): tensor.yield %x : f32 } : tensor<?xf32> to tensor<4xf32>
  %1 = tensor.pad %t nofold low[0] high[0] { ^bb0(%i: index): tensor.yield %x : f32 } : tensor<?xf32> to tensor<?xf32>
  return %0, %1 : tensor<4xf32>, tensor<?xf32>
}

// CHECK-LABEL: @pad_gains_sizes(
// CHECK-SAME: [[T:%arg0]]:{{.*}}[[X:%arg1]]:{{.*}}[[N:%arg2]]:
// CHECK-NEXT: [[PADDED:%[^ ]+]] = tensor.pad [[T]] low[2, 0] high[1, [[N]]] {
// CHECK: } : tensor<4x4xf32> to tensor<7x9xf32>
// CHECK-NEXT: [[CAST:%[^ ]+]] = tensor.cast [[PADDED]] : tensor<7x9xf32> to tensor<?x9xf32>
// CHECK-NEXT: return [[CAST]]
func.func @pad_gains_sizes(%t: tensor<4x4xf32>, %x: f32, %n: index) -> tensor<?x9xf32> {
  %c2 = arith.constant 2 : index
  %0 = tensor.cast %t : tensor<4x4xf32> to tensor<?x?xf32>
  %1 = tensor.pad %0 low[%c2, 0] high[1, %n] { ^bb0(%i: index, %j: index): tensor.yield %x : f32 } : tensor<?x?xf32> to tensor<?x?xf32>
  %2 = tensor.cast %1 : tensor<?x?xf32> to tensor<?x9xf32>
  return %2 : tensor<?x9xf32>
}

// CHECK-LABEL: @pads_add_up(
// CHECK-SAME: [[T:%arg0]]:{{.*}}[[X:%arg1]]:{{.*}}[[N:%arg2]]:
// CHECK-NEXT: [[V0:%[^ ]+]] = affine.apply affine_map<()[s0] -> (s0 + 3)>(){{\[}}[[N]]]
// CHECK-NEXT: [[PADDED:%[^ ]+]] = tensor.pad [[T]] low[3] high{{\[}}[[V0]]] {
// CHECK: } : tensor<?xf32> to tensor<?xf32>
// CHECK-NEXT: return [[PADDED]]
func.func @pads_add_up(%t: tensor<?xf32>, %x: f32, %n: index) -> tensor<?xf32> {
  %0 = tensor.pad %t low[1] high[%n] { ^bb0(%i: index): tensor.yield %x : f32 } : tensor<?xf32> to tensor<?xf32>
  %1 = tensor.pad %0 low[2] high[3] { ^bb0(%i: index): tensor.yield %x : f32 } : tensor<?xf32> to tensor<?xf32>
  return %1 : tensor<?xf32>
}

// CHECK-LABEL: @padded_slices_merge(
// CHECK-SAME: [[T:%arg0]]:{{.*}}[[ROWS:%arg1]]:{{.*}}[[COLUMNS:%arg2]]:{{.*}}[[BELOW:%arg3]]:{{.*}}[[RIGHT:%arg4]]:
// CHECK-NEXT: [[CST:%[^ ]+]] = arith.constant 0.000000e+00 : f32
// CHECK-NEXT: [[SLICE:%[^ ]+]] = tensor.extract_slice [[T]][8, 12] {{\[}}[[ROWS]], [[COLUMNS]]] [1, 1]
// CHECK-NEXT: [[PADDED:%[^ ]+]] = tensor.pad [[SLICE]] low[0, 0] high{{\[}}[[BELOW]], [[RIGHT]]] {
// CHECK: } : tensor<?x?xf32> to tensor<4x6xf32>
// CHECK-NEXT: return [[PADDED]]
func.func @padded_slices_merge(%t: tensor<32x32xf32>, %rows: index, %columns: index, %below: index, %right: index) -> tensor<4x6xf32> {
  %zero = arith.constant 0.0 : f32
  %0 = tensor.extract_slice %t[8, 0] [%rows, 32] [1, 1] : tensor<32x32xf32> to tensor<?x32xf32>
  %1 = tensor.pad %0 low[0, 0] high[%below, 0] { ^bb0(%i: index, %j: index): tensor.yield %zero : f32 } : tensor<?x32xf32> to tensor<4x32xf32>
  %2 = tensor.extract_slice %1[0, 12] [4, %columns] [1, 1] : tensor<4x32xf32> to tensor<4x?xf32>
  %3 = tensor.pad %2 low[0, 0] high[0, %right] { ^bb0(%i: index, %j: index): tensor.yield %zero : f32 } : tensor<4x?xf32> to tensor<4x6xf32>
  return %3 : tensor<4x6xf32>
}

// CHECK-LABEL: @collapse_keeps_its_type_without_the_cast(
// CHECK-SAME: [[T:%arg0]]:
// CHECK-NEXT: tensor.collapse_shape [[T]] {{.*}} : tensor<?x4xf32> into tensor<?xf32>
func.func @collapse_keeps_its_type_without_the_cast(%t: tensor<?x4xf32>) -> tensor<?xf32> {
  %any = tensor.cast %t : tensor<?x4xf32> to tensor<?x?xf32>
  %flat = tensor.collapse_shape %any [[0, 1]] : tensor<?x?xf32> into tensor<?xf32>
  return %flat : tensor<?xf32>
}
