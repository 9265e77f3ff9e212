// RUN: gpuopt %s -linalg-fuse-elementwise-ops --mlir-print-local-scope | FileCheck %s

#id = affine_map<(i) -> (i)>

// The fused op keeps an init that the producer reads, and yields that result too.
// CHECK-LABEL: @init_is_read(
// CHECK-SAME: %[[A:[^:]*]]: {{[^%]*}}, %[[B:[^:]*]]:
// CHECK: %[[FUSED:.*]]:2 = linalg.generic {{.*}} ins(%[[A]] : tensor<4xf32>) outs(%[[B]], %{{.*}} :
// CHECK: %[[SUM:.*]] = arith.addf
// CHECK-NEXT: %[[NEGATED:.*]] = arith.negf %[[SUM]]
// CHECK-NEXT: linalg.yield %[[SUM]], %[[NEGATED]]
// CHECK: return %[[FUSED]]#1
func.func @init_is_read(%a: tensor<4xf32>, %b: tensor<4xf32>) -> tensor<4xf32> {
  %sum = linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel"]} ins(%a : tensor<4xf32>) outs(%b : tensor<4xf32>) {
  ^bb0(%x: f32, %old: f32):
    %0 = arith.addf %x, %old : f32
    linalg.yield %0 : f32
  } -> tensor<4xf32>
  %room = tensor.empty() : tensor<4xf32>
  %negated = linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel"]} ins(%sum : tensor<4xf32>) outs(%room : tensor<4xf32>) {
  ^bb0(%x: f32, %old: f32):
    %0 = arith.negf %x : f32
    linalg.yield %0 : f32
  } -> tensor<4xf32>
  return %negated : tensor<4xf32>
}

// The size that a reshape is given moves up with it, to before the op that it passes.
// CHECK-LABEL: @size_moves_up(
// CHECK-SAME: %[[A:[^:]*]]: {{[^%]*}}, %[[N:[^:]*]]:
// CHECK: %[[TWICE:.*]] = arith.addi %[[N]], %[[N]]
// CHECK: %[[ROWS:.*]] = arith.muli %[[TWICE]], %[[N]]
// CHECK: %[[EXPANDED:.*]] = tensor.expand_shape %[[A]] {{.*}} output_shape [%[[ROWS]], 4]
// CHECK: %[[NEGATED:.*]] = linalg.generic {{.*}} ins(%[[EXPANDED]] : tensor<?x4xf32>)
// CHECK: return %[[NEGATED]]
func.func @size_moves_up(%a: tensor<?xf32>, %n: index) -> tensor<?x4xf32> {
  %negated = linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel"]} ins(%a : tensor<?xf32>) outs(%a : tensor<?xf32>) {
  ^bb0(%x: f32, %old: f32):
    %0 = arith.negf %x : f32
    linalg.yield %0 : f32
  } -> tensor<?xf32>
  %twice = arith.addi %n, %n : index
  %rows = arith.muli %twice, %n : index
  %expanded = tensor.expand_shape %negated [[0, 1]] output_shape [%rows, 4] : tensor<?xf32> into tensor<?x4xf32>
  return %expanded : tensor<?x4xf32>
}

func.func private @rows() -> index

// CHECK-LABEL: @size_has_effects(
// CHECK: %[[NEGATED:.*]] = linalg.generic {{.*}} : tensor<?xf32>)
// CHECK: call @rows
// CHECK-NEXT: tensor.expand_shape %[[NEGATED]]
func.func @size_has_effects(%a: tensor<?xf32>) -> tensor<?x4xf32> {
  %negated = linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel"]} ins(%a : tensor<?xf32>) outs(%a : tensor<?xf32>) {
  ^bb0(%x: f32, %old: f32):
    %0 = arith.negf %x : f32
    linalg.yield %0 : f32
  } -> tensor<?xf32>
  %rows = func.call @rows() : () -> index
  %expanded = tensor.expand_shape %negated [[0, 1]] output_shape [%rows, 4] : tensor<?xf32> into tensor<?x4xf32>
  return %expanded : tensor<?x4xf32>
}
