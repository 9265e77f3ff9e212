// RUN: gpuopt %s -reify-result-shapes -mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: @concat(
// CHECK-SAME: [[A:%arg0]]:{{.*}}[[B:%arg1]]:
// CHECK-NEXT: [[C4:%[^ ]+]] = arith.constant 4 : index
// CHECK-NEXT: [[C0:%[^ ]+]] = arith.constant 0 : index
// CHECK-NEXT: [[C2:%[^ ]+]] = arith.constant 2 : index
// CHECK-NEXT: [[C0_2:%[^ ]+]] = arith.constant 0 : index
// CHECK-NEXT: [[C3:%[^ ]+]] = arith.constant 3 : index
// CHECK-NEXT: [[C5:%[^ ]+]] = arith.constant 5 : index
// CHECK-NEXT: [[CONCAT:%[^ ]+]] = tensor.concat dim(0) [[A]], [[B]]
// CHECK-NEXT: [[CAST:%[^ ]+]] = tensor.cast [[CONCAT]] : tensor<5x4xf32> to tensor<?x?xf32>
// CHECK-NEXT: return [[CAST]]
func.func @concat(%a: tensor<2x?xf32>, %b: tensor<3x4xf32>) -> tensor<?x?xf32> {
  %0 = tensor.concat dim(0) %a, %b : (tensor<2x?xf32>, tensor<3x4xf32>) -> tensor<?x?xf32>
  return %0 : tensor<?x?xf32>
}

// CHECK-LABEL: @padded_to_a_tile(
// CHECK-SAME: [[T:%arg0]]:{{.*}}[[N:%arg1]]:{{.*}}[[X:%arg2]]:
// CHECK-NEXT: [[V0:%[^ ]+]] = affine.apply affine_map<()[s0] -> (-s0 + 16)>(){{\[}}[[N]]]
// CHECK-NEXT: [[SLICE:%[^ ]+]] = tensor.extract_slice [[T]][0] {{\[}}[[N]]] [1]
// CHECK-NEXT: [[C0:%[^ ]+]] = arith.constant 0 : index
// CHECK-NEXT: [[PADDED:%[^ ]+]] = tensor.pad [[SLICE]] low[0] high{{\[}}[[V0]]] {
// CHECK: } : tensor<?xf32> to tensor<16xf32>
// CHECK-NEXT: [[CAST:%[^ ]+]] = tensor.cast [[PADDED]] : tensor<16xf32> to tensor<?xf32>
// CHECK-NEXT: return [[CAST]]
func.func @padded_to_a_tile(%t: tensor<64xf32>, %n: index, %x: f32) -> tensor<?xf32> {
  %rest = affine.apply affine_map<()[n] -> (16 - n)>()[%n]
  %0 = tensor.extract_slice %t[0] [%n] [1] : tensor<64xf32> to tensor<?xf32>
  %1 = tensor.pad %0 low[0] high[%rest] { ^bb0(%i: index): tensor.yield %x : f32 } : tensor<?xf32> to tensor<?xf32>
  return %1 : tensor<?xf32>
}
