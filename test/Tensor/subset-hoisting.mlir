// RUN: gpuopt %s -loop-invariant-subset-hoisting -mlir-print-local-scope | FileCheck %s

func.func private @work(tensor<4xf32>) -> tensor<4xf32>

// CHECK-LABEL: @out_of_two_loops(
// CHECK-SAME: [[INIT:%arg0]]:{{.*}}[[N:%arg1]]:{{.*}}[[STEP:%arg2]]:
// CHECK-NEXT: [[V0:%[^ ]+]] = arith.addi [[N]], [[STEP]]
// CHECK-NEXT: [[V1:%[^ ]+]] = arith.addi [[STEP]], [[N]]
// CHECK-NEXT: [[SLICE:%[^ ]+]] = tensor.extract_slice [[INIT]]{{\[}}[[V0]]] [4] [1]
// CHECK-NEXT: [[V2:%[^ ]+]]:2 = scf.for [[ARG3:%arg3]] = [[STEP]] to [[N]] step [[STEP]] iter_args([[ARG4:%arg4]] = [[INIT]], [[ARG5:%arg5]] = [[SLICE]]) -> (tensor<?xf32>, tensor<4xf32>) {
// CHECK-NEXT: [[V3:%[^ ]+]]:2 = scf.for [[ARG6:%arg6]] = [[STEP]] to [[N]] step [[STEP]] iter_args([[ARG7:%arg7]] = [[ARG4]], [[ARG8:%arg8]] = [[ARG5]]) -> (tensor<?xf32>, tensor<4xf32>) {
// CHECK-NEXT: [[V4:%[^ ]+]] = func.call @work([[ARG8]])
// CHECK-NEXT: scf.yield [[ARG7]], [[V4]]
// CHECK: scf.yield [[V3]]#0, [[V3]]#1
// CHECK: [[INSERTED:%[^ ]+]] = tensor.insert_slice [[V2]]#1 into [[V2]]#0{{\[}}[[V1]]] [4] [1]
// CHECK-NEXT: return [[INSERTED]]
func.func @out_of_two_loops(%init: tensor<?xf32>, %n: index, %step: index) -> tensor<?xf32> {
  %same = arith.addi %n, %step : index
  %also = arith.addi %step, %n : index
  %0 = scf.for %i = %step to %n step %step iter_args(%outer = %init) -> tensor<?xf32> {
    %1 = scf.for %j = %step to %n step %step iter_args(%t = %outer) -> tensor<?xf32> {
      %old = tensor.extract_slice %t[%same] [4] [1] : tensor<?xf32> to tensor<4xf32>
      %new = func.call @work(%old) : (tensor<4xf32>) -> tensor<4xf32>
      %u = tensor.insert_slice %new into %t[%also] [4] [1] : tensor<4xf32> into tensor<?xf32>
      scf.yield %u : tensor<?xf32>
    }
    scf.yield %1 : tensor<?xf32>
  }
  return %0 : tensor<?xf32>
}

// CHECK-LABEL: @two_parts(
// CHECK-SAME: [[INIT:%arg0]]:{{.*}}[[N:%arg1]]:{{.*}}[[STEP:%arg2]]:{{.*}}[[PAD:%arg3]]:
// CHECK-NEXT: [[C8:%[^ ]+]] = arith.constant 8 : index
// CHECK-NEXT: [[SLICE:%[^ ]+]] = tensor.extract_slice [[INIT]][0] [4] [1]
// CHECK-NEXT: [[V0:%[^ ]+]] = vector.transfer_read [[INIT]]{{\[}}[[C8]]], [[PAD]]
// CHECK-NEXT: [[V1:%[^ ]+]]:3 = scf.for [[ARG4:%arg4]] = [[STEP]] to [[N]] step [[STEP]] iter_args([[ARG5:%arg5]] = [[INIT]], [[ARG6:%arg6]] = [[SLICE]], [[ARG7:%arg7]] = [[V0]]) -> (tensor<16xf32>, tensor<4xf32>, vector<4xf32>) {
// CHECK-NEXT: [[V3:%[^ ]+]] = func.call @work([[ARG6]])
// CHECK-NEXT: [[V4:%[^ ]+]] = arith.addf [[ARG7]], [[ARG7]]
// CHECK-NEXT: scf.yield [[ARG5]], [[V3]], [[V4]]
// CHECK: [[V2:%[^ ]+]] = vector.transfer_write [[V1]]#2, [[V1]]#0{{\[}}[[C8]]]
// CHECK-NEXT: [[INSERTED:%[^ ]+]] = tensor.insert_slice [[V1]]#1 into [[V2]][0] [4] [1]
// CHECK-NEXT: return [[INSERTED]]
func.func @two_parts(%init: tensor<16xf32>, %n: index, %step: index, %pad: f32) -> tensor<16xf32> {
  %c8 = arith.constant 8 : index
  %0 = scf.for %i = %step to %n step %step iter_args(%t = %init) -> tensor<16xf32> {
    %old = tensor.extract_slice %t[0] [4] [1] : tensor<16xf32> to tensor<4xf32>
    %v = vector.transfer_read %t[%c8], %pad : tensor<16xf32>, vector<4xf32>
    %new = func.call @work(%old) : (tensor<4xf32>) -> tensor<4xf32>
    %w = arith.addf %v, %v : vector<4xf32>
    %1 = tensor.insert_slice %new into %t[0] [4] [1] : tensor<4xf32> into tensor<16xf32>
    %2 = vector.transfer_write %w, %1[%c8] : vector<4xf32>, tensor<16xf32>
    scf.yield %2 : tensor<16xf32>
  }
  return %0 : tensor<16xf32>
}

// CHECK-LABEL: @overlap_stays(
// CHECK-SAME: [[INIT:%arg0]]:{{.*}}[[N:%arg1]]:{{.*}}[[STEP:%arg2]]:
// CHECK-NEXT: [[V0:%[^ ]+]] = scf.for [[ARG3:%arg3]] = [[STEP]] to [[N]] step [[STEP]] iter_args([[ARG4:%arg4]] = [[INIT]]) -> (tensor<16xf32>) {
// CHECK-NEXT: [[SLICE:%[^ ]+]] = tensor.extract_slice [[ARG4]][0] [4] [1]
// CHECK-NEXT: [[V1:%[^ ]+]] = func.call @work([[SLICE]])
// CHECK-NEXT: [[INSERTED:%[^ ]+]] = tensor.insert_slice [[V1]] into [[ARG4]][0] [4] [1]
// CHECK-NEXT: [[INSERTED_2:%[^ ]+]] = tensor.insert_slice [[SLICE]] into [[INSERTED]][3] [4] [1]
// CHECK-NEXT: scf.yield [[INSERTED_2]]
// CHECK: return [[V0]]
func.func @overlap_stays(%init: tensor<16xf32>, %n: index, %step: index) -> tensor<16xf32> {
  %0 = scf.for %i = %step to %n step %step iter_args(%t = %init) -> tensor<16xf32> {
    %old = tensor.extract_slice %t[0] [4] [1] : tensor<16xf32> to tensor<4xf32>
    %new = func.call @work(%old) : (tensor<4xf32>) -> tensor<4xf32>
    %1 = tensor.insert_slice %new into %t[0] [4] [1] : tensor<4xf32> into tensor<16xf32>
    %2 = tensor.insert_slice %old into %1[3] [4] [1] : tensor<4xf32> into tensor<16xf32>
    scf.yield %2 : tensor<16xf32>
  }
  return %0 : tensor<16xf32>
}

// CHECK-LABEL: @moving_part_stays(
// CHECK-SAME: [[INIT:%arg0]]:{{.*}}[[N:%arg1]]:{{.*}}[[STEP:%arg2]]:
// CHECK-NEXT: [[V0:%[^ ]+]] = scf.for [[ARG3:%arg3]] = [[STEP]] to [[N]] step [[STEP]] iter_args([[ARG4:%arg4]] = [[INIT]]) -> (tensor<?xf32>) {
// CHECK-NEXT: [[SLICE:%[^ ]+]] = tensor.extract_slice [[ARG4]]{{\[}}[[ARG3]]] [4] [1]
// CHECK-NEXT: [[V1:%[^ ]+]] = func.call @work([[SLICE]])
// CHECK-NEXT: [[INSERTED:%[^ ]+]] = tensor.insert_slice [[V1]] into [[ARG4]]{{\[}}[[ARG3]]] [4] [1]
// CHECK-NEXT: scf.yield [[INSERTED]]
// CHECK: return [[V0]]
func.func @moving_part_stays(%init: tensor<?xf32>, %n: index, %step: index) -> tensor<?xf32> {
  %0 = scf.for %i = %step to %n step %step iter_args(%t = %init) -> tensor<?xf32> {
    %old = tensor.extract_slice %t[%i] [4] [1] : tensor<?xf32> to tensor<4xf32>
    %new = func.call @work(%old) : (tensor<4xf32>) -> tensor<4xf32>
    %1 = tensor.insert_slice %new into %t[%i] [4] [1] : tensor<4xf32> into tensor<?xf32>
    scf.yield %1 : tensor<?xf32>
  }
  return %0 : tensor<?xf32>
}
