// RUN: gpuopt %s --pass-pipeline='builtin.module(func.func(sharding-propagation,cse))' | FileCheck %s

shard.grid @g(shape = 2x2)

// The columns of the product are split, so those of the second factor are, and the first is whole.
// CHECK-LABEL: @backward
// CHECK: %[[COLUMNS:.*]] = shard.sharding @g split_axes = {{\[\[}}], [1]] :
// CHECK: %[[WHOLE:.*]] = shard.sharding @g split_axes = {{\[\[}}]] :
// CHECK: shard.shard %arg0 to %[[WHOLE]] annotate_for_users
// CHECK: shard.shard %arg1 to %[[COLUMNS]] annotate_for_users
func.func @backward(%a: tensor<4x6xf32>, %b: tensor<6x8xf32>) -> tensor<4x8xf32> {
  %zero = arith.constant dense<0.0> : tensor<4x8xf32>
  %p = linalg.matmul ins(%a, %b : tensor<4x6xf32>, tensor<6x8xf32>) outs(%zero : tensor<4x8xf32>) -> tensor<4x8xf32>
  %s = shard.sharding @g split_axes = [[], [1]] : !shard.sharding
  %r = shard.shard %p to %s : tensor<4x8xf32>
  return %r : tensor<4x8xf32>
}

// CHECK-LABEL: @forward
// CHECK: %[[E:.*]] = tosa.exp
// CHECK-NEXT: shard.shard %[[E]]
func.func @forward(%a: tensor<4x6xf32>) -> tensor<4x6xf32> {
  %s = shard.sharding @g split_axes = [[0]] : !shard.sharding
  %x = shard.shard %a to %s : tensor<4x6xf32>
  %t = tosa.tanh %x : (tensor<4x6xf32>) -> tensor<4x6xf32>
  %e = tosa.exp %t : (tensor<4x6xf32>) -> tensor<4x6xf32>
  return %e : tensor<4x6xf32>
}

// CHECK-LABEL: @conflict
// CHECK: tosa.abs
func.func @conflict(%a: tensor<4x6xf32>) -> (tensor<4x6xf32>, tensor<4x6xf32>) {
  %rows = shard.sharding @g split_axes = [[0]] : !shard.sharding
  %columns = shard.sharding @g split_axes = [[], [0]] : !shard.sharding
  %x = shard.shard %a to %rows annotate_for_users : tensor<4x6xf32>
  %t = tosa.abs %x : (tensor<4x6xf32>) -> tensor<4x6xf32>
  %y = shard.shard %t to %columns annotate_for_users : tensor<4x6xf32>
  return %y, %t : tensor<4x6xf32>, tensor<4x6xf32>
}
