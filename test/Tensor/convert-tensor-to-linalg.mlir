// RUN: gpuopt %s -convert-tensor-to-linalg -mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: @by_one_value(
// CHECK-SAME: [[T:%arg0]]:{{.*}}[[N:%arg1]]:
// CHECK-NEXT: [[C0:%[^ ]+]] = arith.constant 0 : index
// CHECK-NEXT: [[DIM:%[^ ]+]] = tensor.dim [[T]], [[C0]]
// CHECK-NEXT: [[C1:%[^ ]+]] = arith.constant 1 : index
// CHECK-NEXT: [[V0:%[^ ]+]] = arith.addi [[DIM]], [[C1]]
// CHECK-NEXT: [[V1:%[^ ]+]] = arith.addi [[V0]], [[N]]
// CHECK-NEXT: [[V2:%[^ ]+]] = tensor.empty([[V1]]) : tensor<?x5xf32>
// CHECK-NEXT: [[CST:%[^ ]+]] = arith.constant 0.000000e+00 : f32
// CHECK-NEXT: [[V3:%[^ ]+]] = linalg.fill ins([[CST]]
// CHECK-NEXT: [[C0_2:%[^ ]+]] = arith.constant 0 : index
// CHECK-NEXT: [[DIM_2:%[^ ]+]] = tensor.dim [[T]], [[C0_2]]
// CHECK-NEXT: [[INSERTED:%[^ ]+]] = tensor.insert_slice [[T]] into [[V3]][1, 3] {{\[}}[[DIM_2]], 2] [1, 1]
// CHECK-NEXT: return [[INSERTED]]
func.func @by_one_value(%t: tensor<?x2xf32>, %n: index) -> tensor<?x5xf32> {
  %0 = tensor.pad %t low[1, 3] high[%n, 0] {
  ^bb0(%i: index, %j: index):
    %zero = arith.constant 0.0 : f32
    tensor.yield %zero : f32
  } : tensor<?x2xf32> to tensor<?x5xf32>
  return %0 : tensor<?x5xf32>
}

// CHECK-LABEL: @by_its_index(
// CHECK-SAME: [[T:%arg0]]:
// CHECK-NEXT: [[V0:%[^ ]+]] = tensor.empty() : tensor<5xindex>
// CHECK-NEXT: [[GENERATED:%[^ ]+]] = tensor.generate  {
// CHECK: } : tensor<5xindex>
// CHECK-NEXT: [[INSERTED:%[^ ]+]] = tensor.insert_slice [[T]] into [[GENERATED]][1] [2] [1]
// CHECK-NEXT: return [[INSERTED]]
func.func @by_its_index(%t: tensor<2xindex>) -> tensor<5xindex> {
  %0 = tensor.pad %t low[1] high[2] { ^bb0(%i: index): tensor.yield %i : index } : tensor<2xindex> to tensor<5xindex>
  return %0 : tensor<5xindex>
}
