// RUN: gpuopt %s -fold-tensor-subset-ops -mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: @read_of_slice(
// CHECK-SAME: [[T:%arg0]]:{{.*}}[[I:%arg1]]:{{.*}}[[J:%arg2]]:{{.*}}[[PAD:%arg3]]:
// CHECK-NEXT: [[V0:%[^ ]+]] = affine.apply affine_map<()[s0] -> (s0 + 2)>(){{\[}}[[J]]]
// CHECK-NEXT: [[V1:%[^ ]+]] = affine.apply affine_map<()[s0] -> (s0 + 3)>(){{\[}}[[I]]]
// CHECK-NEXT: [[V2:%[^ ]+]] = vector.transfer_read [[T]]{{\[}}[[V0]], [[I]], [[V1]]], [[PAD]] {in_bounds = [true, true], permutation_map = affine_map<(d0, d1, d2) -> (d2, d0)>}
// CHECK-NEXT: return [[V2]]
func.func @read_of_slice(%t: tensor<?x?x?xf32>, %i: index, %j: index, %pad: f32) -> vector<4x2xf32> {
  %0 = tensor.extract_slice %t[2, %i, 3] [8, 1, 8] [1, 1, 1] : tensor<?x?x?xf32> to tensor<8x8xf32>
  %1 = vector.transfer_read %0[%j, %i], %pad {in_bounds = [true, true], permutation_map = affine_map<(a, b) -> (b, a)>} : tensor<8x8xf32>, vector<4x2xf32>
  return %1 : vector<4x2xf32>
}

// CHECK-LABEL: @read_under_a_mask(
// CHECK-SAME: [[T:%arg0]]:{{.*}}[[I:%arg1]]:{{.*}}[[PAD:%arg2]]:{{.*}}[[MASK:%arg3]]:
// CHECK-NEXT: [[V0:%[^ ]+]] = affine.apply affine_map<()[s0] -> (s0 + 5)>(){{\[}}[[I]]]
// CHECK-NEXT: [[V1:%[^ ]+]] = vector.mask [[MASK]] { vector.transfer_read [[T]]{{\[}}[[V0]]], [[PAD]] {in_bounds = [true]}
// CHECK-NEXT: return [[V1]]
func.func @read_under_a_mask(%t: tensor<?xf32>, %i: index, %pad: f32, %mask: vector<4xi1>) -> vector<4xf32> {
  %0 = tensor.extract_slice %t[5] [8] [1] : tensor<?xf32> to tensor<8xf32>
  %1 = vector.mask %mask { vector.transfer_read %0[%i], %pad {in_bounds = [true]} : tensor<8xf32>, vector<4xf32> } : vector<4xi1> -> vector<4xf32>
  return %1 : vector<4xf32>
}

// CHECK-LABEL: @read_past_the_slice_stays(
// CHECK-SAME: [[T:%arg0]]:{{.*}}[[I:%arg1]]:{{.*}}[[PAD:%arg2]]:
// CHECK-NEXT: [[SLICE:%[^ ]+]] = tensor.extract_slice [[T]][5] [8] [1]
// CHECK-NEXT: [[V0:%[^ ]+]] = vector.transfer_read [[SLICE]]{{\[}}[[I]]], [[PAD]]
// CHECK-NEXT: return [[V0]]
func.func @read_past_the_slice_stays(%t: tensor<?xf32>, %i: index, %pad: f32) -> vector<4xf32> {
  %0 = tensor.extract_slice %t[5] [8] [1] : tensor<?xf32> to tensor<8xf32>
  %1 = vector.transfer_read %0[%i], %pad : tensor<8xf32>, vector<4xf32>
  return %1 : vector<4xf32>
}

// CHECK-LABEL: @insert_of_write(
// CHECK-SAME: [[T:%arg0]]:{{.*}}[[V:%arg2]]:{{.*}}[[I:%arg3]]:
// CHECK-NEXT: [[C7:%[^ ]+]] = arith.constant 7 : index
// CHECK-NEXT: [[V0:%[^ ]+]] = vector.transfer_write [[V]], [[T]]{{\[}}[[I]], [[C7]]] {in_bounds = [true], permutation_map = affine_map<(d0, d1) -> (d0)>}
// CHECK-NEXT: return [[V0]]
func.func @insert_of_write(%t: tensor<?x?xf32>, %scratch: tensor<4xf32>, %v: vector<4xf32>, %i: index) -> tensor<?x?xf32> {
  %c0 = arith.constant 0 : index
  %0 = vector.transfer_write %v, %scratch[%c0] {in_bounds = [true]} : vector<4xf32>, tensor<4xf32>
  %1 = tensor.insert_slice %0 into %t[%i, 7] [4, 1] [1, 1] : tensor<4xf32> into tensor<?x?xf32>
  return %1 : tensor<?x?xf32>
}

// CHECK-LABEL: @insert_of_insert(
// CHECK-SAME: [[T:%arg0]]:{{.*}}[[PART:%arg2]]:{{.*}}[[I:%arg3]]:
// CHECK-NEXT: [[INSERTED:%[^ ]+]] = tensor.insert_slice [[PART]] into [[T]]{{\[}}[[I]], 3] [1, 4] [1, 1]
// CHECK-NEXT: return [[INSERTED]]
func.func @insert_of_insert(%t: tensor<?x?xf32>, %row: tensor<1x4xf32>, %part: tensor<4xf32>, %i: index) -> tensor<?x?xf32> {
  %0 = tensor.insert_slice %part into %row[0, 0] [1, 4] [1, 1] : tensor<4xf32> into tensor<1x4xf32>
  %1 = tensor.insert_slice %0 into %t[%i, 3] [1, 4] [1, 1] : tensor<1x4xf32> into tensor<?x?xf32>
  return %1 : tensor<?x?xf32>
}
