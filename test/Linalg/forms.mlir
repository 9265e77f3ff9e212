// RUN: gpuopt %s -convert-elementwise-to-linalg -linalg-inline-scalar-operands -linalg-specialize-generic-ops \
// RUN:   -linalg-morph-ops=named-to-category -linalg-fold-into-elementwise --mlir-print-local-scope | FileCheck %s

#id = affine_map<(i, j) -> (i, j)>
#swap = affine_map<(i, j) -> (j, i)>
#row = affine_map<(i, j) -> (i)>
!t = tensor<4x4xf32>

// CHECK-LABEL: @arithmetic_on_tensors
// CHECK-NEXT: [[D:%.*]] = linalg.elementwise kind=#linalg.elementwise_kind<sub> ins(%arg1, %arg0 :
// CHECK-NEXT: [[ROOM:%.*]] = tensor.empty() : tensor<4x4xi1>
// CHECK-NEXT: linalg.generic {{.*}} ins([[D]], %arg0 : {{.*}} outs([[ROOM]] :
// CHECK: arith.cmpf olt
func.func @arithmetic_on_tensors(%a: !t, %b: !t) -> tensor<4x4xi1> {
  %0 = arith.subf %b, %a : !t
  %1 = arith.cmpf olt, %0, %a : !t
  return %1 : tensor<4x4xi1>
}

// CHECK-LABEL: @maps_are_taken_out_and_the_transpose_put_back
// CHECK: [[WIDE:%.*]] = linalg.broadcast ins(%arg1 : {{.*}} dimensions = [1]
// CHECK-NEXT: linalg.elementwise kind=#linalg.elementwise_kind<div> indexing_maps = [{{.*}}(d1, d0)>, {{.*}}] ins([[WIDE]], %arg0 :
func.func @maps_are_taken_out_and_the_transpose_put_back(%a: !t, %v: tensor<4xf32>) -> !t {
  %0 = linalg.generic {indexing_maps = [#swap, #row, #id], iterator_types = ["parallel", "parallel"]} ins(%a, %v : !t, tensor<4xf32>) outs(%a : !t) {
  ^bb0(%x: f32, %y: f32, %old: f32):
    %q = arith.divf %y, %x : f32
    linalg.yield %q : f32
  } -> !t
  return %0 : !t
}

// CHECK-LABEL: @one_element_is_fetched_in_the_body
// CHECK: linalg.generic {{.*}}]} outs(%arg1 :
// CHECK-NEXT: ^bb0(
// CHECK-NEXT: tensor.extract %arg0[%c2]
func.func @one_element_is_fetched_in_the_body(%v: tensor<4xf32>, %a: !t) -> !t {
  %0 = linalg.generic {indexing_maps = [affine_map<(i, j) -> (2)>, #id], iterator_types = ["parallel", "parallel"]} ins(%v : tensor<4xf32>) outs(%a : !t) {
  ^bb0(%x: f32, %old: f32):
    linalg.yield %x : f32
  } -> !t
  return %0 : !t
}
