// RUN: gpuopt %s --verify-roundtrip | FileCheck %s

// CHECK-LABEL: @values(
func.func @values(%x: f32, %n: index, %any: tensor<*xf32>) {
  // CHECK: [[EMPTY:%[0-9]+]] = tensor.empty([[N:%arg[0-9]]]) : tensor<?x2xf32, "kept">
  %0 = tensor.empty(%n) : tensor<?x2xf32, "kept">
  // CHECK: %splat = tensor.splat [[X:%arg[0-9]]]{{\[}}[[N]]] : tensor<?xf32>
  %1 = tensor.splat %x[%n] : tensor<?xf32>
  // CHECK: %from_elements = tensor.from_elements [[X]], [[X]] : tensor<1x2xf32>
  %2 = tensor.from_elements %x, %x : tensor<1x2xf32>
  // CHECK: %cast = tensor.cast {{.*}} : tensor<*xf32> to tensor<3xf32>
  %3 = tensor.cast %any : tensor<*xf32> to tensor<3xf32>
  // CHECK: tensor.bitcast %cast : tensor<3xf32> to tensor<3xui32>
  %4 = tensor.bitcast %3 : tensor<3xf32> to tensor<3xui32>
  // CHECK: %dim = tensor.dim {note} [[EMPTY]], [[N]] :
  %5 = tensor.dim {note} %0, %n : tensor<?x2xf32, "kept">
  // CHECK: %rank = tensor.rank {{.*}} : tensor<*xf32>
  %6 = tensor.rank %any : tensor<*xf32>
  // CHECK: %extracted = tensor.extract %splat[%dim] : tensor<?xf32>
  %7 = tensor.extract %1[%5] : tensor<?xf32>
  // CHECK: %inserted = tensor.insert %extracted into %cast[%rank] : tensor<3xf32>
  %8 = tensor.insert %7 into %3[%6] : tensor<3xf32>
  return
}

// CHECK-LABEL: @shapes(
func.func @shapes(%t: tensor<?x6xf32>, %n: index, %shape: tensor<?xi32>) {
  // CHECK: %extracted_slice = tensor.extract_slice [[T:%arg0]]{{\[}}[[N:%arg1]], 0] [1, 3] [1, 2] : tensor<?x6xf32> to tensor<3xf32>
  %0 = tensor.extract_slice %t[%n, 0][1, 3][1, 2] : tensor<?x6xf32> to tensor<3xf32>
  // CHECK: %inserted_slice = tensor.insert_slice %extracted_slice into [[T]][0, 1] [3, 1] [1, 1] : tensor<3xf32> into
  %1 = tensor.insert_slice %0 into %t[0, 1][3, 1][1, 1] : tensor<3xf32> into tensor<?x6xf32>
  // CHECK: %expanded = tensor.expand_shape [[T]] {{.*}} output_shape {{\[}}[[N]], 2, 3] : tensor<?x6xf32> into tensor<?x2x3xf32>
  %2 = tensor.expand_shape %t [[0], [1, 2]] output_shape [%n, 2, 3] : tensor<?x6xf32> into tensor<?x2x3xf32>
  // CHECK: %collapsed = tensor.collapse_shape %expanded {{.*}} : tensor<?x2x3xf32> into tensor<?x3xf32>
  %3 = tensor.collapse_shape %2 [[0, 1], [2]] : tensor<?x2x3xf32> into tensor<?x3xf32>
  // CHECK: %reshape = tensor.reshape [[T]]({{.*}}) : (tensor<?x6xf32>, tensor<?xi32>) -> tensor<*xf32>
  %4 = tensor.reshape %t(%shape) : (tensor<?x6xf32>, tensor<?xi32>) -> tensor<*xf32>
  // CHECK: %concat = tensor.concat dim(1) [[T]], %collapsed : (tensor<?x6xf32>, tensor<?x3xf32>) -> tensor<?x9xf32>
  %5 = tensor.concat dim(1) %t, %3 : (tensor<?x6xf32>, tensor<?x3xf32>) -> tensor<?x9xf32>
  return
}

// CHECK-LABEL: @regions_and_coordinates(
func.func @regions_and_coordinates(%n: index, %t: tensor<4x5xf32>, %at: tensor<3x1xindex>) {
  // CHECK: %generated = tensor.generate [[N:%arg0]] {
  // CHECK: tensor.yield {{.*}} : index
  %0 = tensor.generate %n { ^bb0(%i: index): tensor.yield %i : index } : tensor<?xindex>
  // CHECK: %padded = tensor.pad %generated nofold low[1] high{{\[}}[[N]]] {
  // CHECK: } {note} : tensor<?xindex> to tensor<9xindex>
  %1 = tensor.pad %0 nofold low[1] high[%n] { ^bb0(%i: index): tensor.yield %n : index } {note} : tensor<?xindex> to tensor<9xindex>
  // CHECK: %gather = tensor.gather {{.*}} gather_dims([1]) : ({{.*}}) -> tensor<3x4x1xf32>
  %2 = tensor.gather %t[%at] gather_dims([1]) : (tensor<4x5xf32>, tensor<3x1xindex>) -> tensor<3x4x1xf32>
  // CHECK: %scatter = tensor.scatter %gather into {{.*}} scatter_dims([1]) unique :
  %3 = tensor.scatter %2 into %t[%at] scatter_dims([1]) unique : (tensor<3x4x1xf32>, tensor<4x5xf32>, tensor<3x1xindex>) -> tensor<4x5xf32>
  return
}
