// RUN: gpuopt %s -linalg-fuse-elementwise-ops --mlir-print-local-scope | FileCheck %s

#id = affine_map<(i, j) -> (i, j)>
#swap = affine_map<(i, j) -> (j, i)>
#row = affine_map<(i, j) -> (i)>
#line = affine_map<(i) -> (i)>
#unary = {indexing_maps = [#id, #id], iterator_types = ["parallel", "parallel"]}
!t = tensor<4x4xindex>
!i = tensor<4x4xi32>

// CHECK-LABEL: @into_a_reduction_through_a_transpose
// CHECK-NEXT: linalg.generic {{.*}}(d1, d0)>, {{.*}}"reduction"]} ins(%arg0 : {{.*}} outs(%arg1 :
// CHECK-NEXT: ^bb0([[X:%.*]]: index, [[SUM:%.*]]: index):
// CHECK-NEXT: [[I:%.*]] = linalg.index 1
// CHECK-NEXT: [[Y:%.*]] = arith.muli [[X]], [[I]]
// CHECK-NEXT: arith.addi [[Y]], [[SUM]]
// CHECK-NOT: linalg.generic
func.func @into_a_reduction_through_a_transpose(%a: !t, %v: tensor<4xindex>) -> tensor<4xindex> {
  %0 = linalg.generic #unary ins(%a : !t) outs(%a : !t) {
  ^bb0(%x: index, %old: index):
    %i = linalg.index 0 : index
    %y = arith.muli %x, %i : index
    linalg.yield %y : index
  } -> !t
  %1 = linalg.generic {indexing_maps = [#swap, #row], iterator_types = ["parallel", "reduction"]} ins(%0 : !t) outs(%v : tensor<4xindex>) {
  ^bb0(%x: index, %sum: index):
    %y = arith.addi %x, %sum : index
    linalg.yield %y : index
  } -> tensor<4xindex>
  return %1 : tensor<4xindex>
}

// CHECK-LABEL: @needless_operands_go
// CHECK: [[TWO:%.*]] = arith.constant 2 : i32
// CHECK-NEXT: [[EMPTY:%.*]] = tensor.empty
// CHECK-NEXT: linalg.generic {{.*}} ins(%arg0 : tensor<4x4xi32>) outs([[EMPTY]] : tensor<4x4xi32>)
// CHECK-NEXT: ^bb0([[X:%.*]]: i32, %{{.*}}: i32):
// CHECK-NEXT: arith.muli [[X]], [[TWO]]
// CHECK-NEXT: arith.muli [[X]], %arg1
func.func @needless_operands_go(%a: !i, %n: i32) -> !i {
  %twos = arith.constant dense<2> : !i
  %fill = linalg.fill ins(%n : i32) outs(%a : !i) -> !i
  %0:2 = linalg.generic {indexing_maps = [#id, #id, #id, #id, #id, #id], iterator_types = ["parallel", "parallel"]}
      ins(%a, %twos, %a, %fill : !i, !i, !i, !i) outs(%a, %a : !i, !i) {
  ^bb0(%x: i32, %two: i32, %y: i32, %m: i32, %old: i32, %unwanted: i32):
    %p = arith.muli %x, %two : i32
    %q = arith.muli %y, %m : i32
    %s = arith.addi %p, %q : i32
    %u = arith.addi %unwanted, %x : i32
    linalg.yield %s, %u : i32, i32
  } -> (!i, !i)
  return %0#0 : !i
}

// CHECK-LABEL: @reshapes_move_outwards
// CHECK: linalg.generic {{.*}} ins(%arg0 : tensor<2x3xindex>)
// CHECK: affine.apply affine_map<()[s0, s1] -> (s0 + s1 * 3)>
// CHECK: [[PAD:%.*]] = tensor.pad %arg1 low[0, 0, 1]
// CHECK: tensor.collapse_shape [[PAD]]
func.func @reshapes_move_outwards(%a: tensor<2x3xindex>, %b: tensor<2x3x4xf32>, %x: f32) -> (tensor<2x3xindex>, tensor<6x5xf32>) {
  %flat = tensor.collapse_shape %a [[0, 1]] : tensor<2x3xindex> into tensor<6xindex>
  %room = tensor.empty() : tensor<6xindex>
  %0 = linalg.generic {indexing_maps = [#line, #line], iterator_types = ["parallel"]} ins(%flat : tensor<6xindex>) outs(%room : tensor<6xindex>) {
  ^bb0(%y: index, %old: index):
    %i = linalg.index 0 : index
    %z = arith.addi %y, %i : index
    linalg.yield %z : index
  } -> tensor<6xindex>
  %1 = tensor.expand_shape %0 [[0, 1]] output_shape [2, 3] : tensor<6xindex> into tensor<2x3xindex>
  %2 = tensor.collapse_shape %b [[0, 1], [2]] : tensor<2x3x4xf32> into tensor<6x4xf32>
  %3 = tensor.pad %2 low[0, 1] high[0, 0] {
  ^bb0(%i: index, %j: index):
    tensor.yield %x : f32
  } : tensor<6x4xf32> to tensor<6x5xf32>
  return %1, %3 : tensor<2x3xindex>, tensor<6x5xf32>
}

// CHECK-LABEL: @expand_moves_up
// CHECK-NEXT: [[WIDE:%.*]] = tensor.expand_shape %arg0 {{.*}} into tensor<2x3x2x?xf32>
// CHECK: [[T:%.*]] = linalg.transpose {{.*}} permutation = [2, 3, 0, 1]
// CHECK: tensor.pad {{.*}} low[0, 0, 1]
func.func @expand_moves_up(%a: tensor<2x3x?xf32>, %e: tensor<?x6xf32>, %n: index, %x: f32) -> tensor<2x?x7xf32> {
  %0 = tensor.collapse_shape %a [[0, 1], [2]] : tensor<2x3x?xf32> into tensor<6x?xf32>
  %1 = linalg.transpose ins(%0 : tensor<6x?xf32>) outs(%e : tensor<?x6xf32>) permutation = [1, 0]
  %2 = tensor.pad %1 low[0, 1] high[0, 0] {
  ^bb0(%i: index, %j: index):
    tensor.yield %x : f32
  } : tensor<?x6xf32> to tensor<?x7xf32>
  %3 = tensor.expand_shape %2 [[0, 1], [2]] output_shape [2, %n, 7] : tensor<?x7xf32> into tensor<2x?x7xf32>
  return %3 : tensor<2x?x7xf32>
}

// CHECK-LABEL: @constant_is_transposed
// CHECK-NEXT: arith.constant dense<{{\[}}[1, 4], [2, 5], [3, 6]]>
func.func @constant_is_transposed(%e: tensor<3x2xi16>) -> tensor<3x2xi16> {
  %c = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi16>
  %0 = linalg.transpose ins(%c : tensor<2x3xi16>) outs(%e : tensor<3x2xi16>) permutation = [1, 0]
  return %0 : tensor<3x2xi16>
}

// CHECK-LABEL: @assertions_also_stay_behind
// CHECK: cf.assert
// CHECK-NEXT: linalg.yield
// CHECK: cf.assert
// CHECK-NEXT: arith.muli
func.func @assertions_also_stay_behind(%a: !i, %holds: i1) -> !i {
  %0 = linalg.generic #unary ins(%a : !i) outs(%a : !i) {
  ^bb0(%x: i32, %old: i32):
    cf.assert %holds, "checked"
    linalg.yield %x : i32
  } -> !i
  %1 = linalg.generic #unary ins(%0 : !i) outs(%a : !i) {
  ^bb0(%x: i32, %old: i32):
    %y = arith.muli %x, %x : i32
    linalg.yield %y : i32
  } -> !i
  return %1 : !i
}
