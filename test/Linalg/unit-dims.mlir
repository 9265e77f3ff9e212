// RUN: gpuopt %s -linalg-fold-unit-extent-dims | FileCheck %s --check-prefixes=CHECK,RESHAPE
// RUN: gpuopt %s -linalg-fold-unit-extent-dims=use-rank-reducing-slices | FileCheck %s --check-prefixes=CHECK,SLICE

// CHECK-LABEL: @reduction_of_one_is_elementwise
// RESHAPE: [[IN:%.*]] = tensor.collapse_shape %arg0 {{.*}} into tensor<?xindex>
// RESHAPE: [[INIT:%.*]] = tensor.collapse_shape %arg1
// SLICE: [[IN:%.*]] = tensor.extract_slice %arg0{{.*}} to tensor<?xindex>
// SLICE: [[INIT:%.*]] = tensor.extract_slice %arg1
// CHECK: [[R:%.*]] = linalg.generic {{.*}}["parallel"]} ins([[IN]], [[INIT]] :
// CHECK: linalg.index 0
// RESHAPE: tensor.expand_shape [[R]]
// SLICE: tensor.insert_slice [[R]] into %arg1
func.func @reduction_of_one_is_elementwise(%a: tensor<1x?x1xindex>, %b: tensor<1x?xindex>) -> tensor<1x?xindex> {
  %0 = linalg.generic {indexing_maps = [affine_map<(i, j, k) -> (i, j, k)>, affine_map<(i, j, k) -> (i, j)>], iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%a : tensor<1x?x1xindex>) outs(%b : tensor<1x?xindex>) {
  ^bb0(%x: index, %sum: index):
    %j = linalg.index 1 : index
    %y = arith.muli %x, %j : index
    %z = arith.addi %y, %sum : index
    linalg.yield %z : index
  } -> tensor<1x?xindex>
  return %0 : tensor<1x?xindex>
}

// CHECK-LABEL: @pad
// CHECK: tensor.pad {{.*}} low[2] high[1]
func.func @pad(%a: tensor<1x4xf32>, %x: f32) -> tensor<1x7xf32> {
  %0 = tensor.pad %a low[0, 2] high[0, 1] {
  ^bb0(%i: index, %j: index):
    tensor.yield %x : f32
  } : tensor<1x4xf32> to tensor<1x7xf32>
  return %0 : tensor<1x7xf32>
}

// CHECK-LABEL: @slices
// RESHAPE-NEXT: [[ROW:%.*]] = tensor.extract_slice {{.*}} to tensor<4xf32>
// RESHAPE-NEXT: tensor.insert_slice [[ROW]]
// SLICE-NEXT: tensor.extract_slice {{.*}} to tensor<1x4xf32>
func.func @slices(%a: tensor<4x4xf32>) -> tensor<4x4xf32> {
  %0 = tensor.extract_slice %a[1, 0] [1, 4] [1, 1] : tensor<4x4xf32> to tensor<1x4xf32>
  %1 = tensor.insert_slice %0 into %a[2, 0] [1, 4] [1, 1] : tensor<1x4xf32> into tensor<4x4xf32>
  return %1 : tensor<4x4xf32>
}
