// RUN: gpuopt %s -resolve-shaped-type-result-dims -mlir-print-local-scope | FileCheck %s
// RUN: gpuopt %s -resolve-ranked-shaped-type-result-dims -mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: @pad_and_concat(
// CHECK-SAME: [[A:%arg0]]:{{.*}}[[B:%arg1]]:{{.*}}[[N:%arg2]]:
// CHECK-NEXT: [[C4:%[^ ]+]] = arith.constant 4 : index
// CHECK-NEXT: [[C0:%[^ ]+]] = arith.constant 0 : index
// CHECK-NEXT: [[DIM:%[^ ]+]] = tensor.dim [[A]], [[C0]]
// CHECK-NEXT: [[DIM_2:%[^ ]+]] = tensor.dim [[B]], [[C0]]
// CHECK-NEXT: [[V0:%[^ ]+]] = affine.apply affine_map<()[s0, s1] -> (s0 + s1)>(){{\[}}[[DIM]], [[DIM_2]]]
// CHECK-NEXT: [[DIM_3:%[^ ]+]] = tensor.dim [[A]], [[C0]]
// CHECK-NEXT: [[V1:%[^ ]+]] = affine.apply affine_map<()[s0, s1] -> (s0 + s1 + 1)>(){{\[}}[[DIM_3]], [[N]]]
// CHECK-NEXT: return [[V0]], [[C4]], [[V1]]
func.func @pad_and_concat(%a: tensor<?x?xf32>, %b: tensor<?x4xf32>, %n: index, %x: f32) -> (index, index, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %joined = tensor.concat dim(0) %a, %b : (tensor<?x?xf32>, tensor<?x4xf32>) -> tensor<?x?xf32>
  %padded = tensor.pad %a low[1, 0] high[%n, 0] { ^bb0(%i: index, %j: index): tensor.yield %x : f32 } : tensor<?x?xf32> to tensor<?x?xf32>
  %0 = tensor.dim %joined, %c0 : tensor<?x?xf32>
  %1 = tensor.dim %joined, %c1 : tensor<?x?xf32>
  %2 = tensor.dim %padded, %c0 : tensor<?x?xf32>
  return %0, %1, %2 : index, index, index
}

// CHECK-LABEL: @reshapes(
// CHECK-SAME: [[T:%arg0]]:{{.*}}[[N:%arg1]]:
// CHECK-NEXT: [[C2:%[^ ]+]] = arith.constant 2 : index
// CHECK-NEXT: [[C0:%[^ ]+]] = arith.constant 0 : index
// CHECK-NEXT: [[DIM:%[^ ]+]] = tensor.dim [[T]], [[C0]]
// CHECK-NEXT: [[DIM_2:%[^ ]+]] = tensor.dim [[T]], [[C2]]
// CHECK-NEXT: [[V0:%[^ ]+]] = affine.apply affine_map<()[s0, s1] -> ((s0 * s1) * 3)>(){{\[}}[[DIM]], [[DIM_2]]]
// CHECK-NEXT: return [[V0]], [[N]], [[N]]
func.func @reshapes(%t: tensor<?x3x?xf32>, %n: index, %buffer: memref<?xf32>) -> (index, index, index) {
  %c0 = arith.constant 0 : index
  %flat = tensor.collapse_shape %t [[0, 1, 2]] : tensor<?x3x?xf32> into tensor<?xf32>
  %rows = tensor.expand_shape %flat [[0, 1]] output_shape [%n, 3] : tensor<?xf32> into tensor<?x3xf32>
  %view = memref.expand_shape %buffer [[0, 1]] output_shape [%n, 3] : memref<?xf32> into memref<?x3xf32>
  %0 = tensor.dim %flat, %c0 : tensor<?xf32>
  %1 = tensor.dim %rows, %c0 : tensor<?x3xf32>
  %2 = memref.dim %view, %c0 : memref<?x3xf32>
  return %0, %1, %2 : index, index, index
}

// CHECK-LABEL: @slices_and_splats(
// CHECK-SAME: [[T:%arg0]]:{{.*}}[[N:%arg1]]:{{.*}}[[M:%arg2]]:
// CHECK-NEXT: [[C0:%[^ ]+]] = arith.constant 0 : index
// CHECK-NEXT: [[DIM:%[^ ]+]] = tensor.dim [[T]], [[C0]]
// CHECK-NEXT: return [[N]], [[DIM]], [[M]]
func.func @slices_and_splats(%t: tensor<?x?xf32>, %n: index, %m: index, %x: f32) -> (index, index, index) {
  %c0 = arith.constant 0 : index
  %row = tensor.extract_slice %t[0, 0] [1, %n] [1, 1] : tensor<?x?xf32> to tensor<?xf32>
  %put = tensor.insert_slice %row into %t[1, 0] [1, %n] [1, 1] : tensor<?xf32> into tensor<?x?xf32>
  %splat = tensor.splat %x[%m] : tensor<?xf32>
  %0 = tensor.dim %row, %c0 : tensor<?xf32>
  %1 = tensor.dim %put, %c0 : tensor<?x?xf32>
  %2 = tensor.dim %splat, %c0 : tensor<?xf32>
  return %0, %1, %2 : index, index, index
}

// CHECK-LABEL: @shared_output(
// CHECK-SAME: [[T:%arg0]]:
// CHECK-NEXT: [[C0:%[^ ]+]] = arith.constant 0 : index
// CHECK-NEXT: [[V0:%[^ ]+]] = scf.forall ([[ARG1:%arg1]]) in (4) shared_outs([[ARG2:%arg2]] = [[T]]) -> (tensor<?xindex>) {
// CHECK-NEXT: [[DIM:%[^ ]+]] = tensor.dim [[T]], [[C0]]
// CHECK-NEXT: [[FROM_ELEMENTS:%[^ ]+]] = tensor.from_elements [[DIM]] : tensor<1xindex>
// CHECK: tensor.parallel_insert_slice [[FROM_ELEMENTS]] into [[ARG2]]{{\[}}[[ARG1]]] [1] [1] : tensor<1xindex> into tensor<?xindex>
// CHECK: return [[V0]]
func.func @shared_output(%t: tensor<?xindex>) -> tensor<?xindex> {
  %c0 = arith.constant 0 : index
  %0 = scf.forall (%i) in (4) shared_outs(%out = %t) -> tensor<?xindex> {
    %n = tensor.dim %out, %c0 : tensor<?xindex>
    %one = tensor.from_elements %n : tensor<1xindex>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %one into %out[%i] [1] [1] : tensor<1xindex> into tensor<?xindex>
    }
  }
  return %0 : tensor<?xindex>
}
