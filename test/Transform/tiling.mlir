// RUN: gpuopt %s -transform-interpreter | filecheck %s

!op = !transform.any_op
!int = !transform.param<i64>
!m = tensor<10x8xf32>

module attributes {transform.with_named_sequence} {
  // CHECK-LABEL: @loops
  // CHECK: scf.for %[[J:.*]] = %{{.*}} to %c8 step %c2
  // CHECK-NEXT: scf.for %[[I:.*]] = %{{.*}} to %c10 step %c4
  // CHECK: %[[ROWS:.*]] = affine.min #{{.*}}(%[[I]])
  // CHECK: tensor.extract_slice %{{.*}}[%[[I]], %[[J]]] [%[[ROWS]], 2]
  func.func @loops(%a: !m) -> !m {
    %b = linalg.exp {loops} ins(%a : !m) outs(%a : !m) -> !m
    return %b : !m
  }

  // CHECK-LABEL: @scalable
  // CHECK: scf.for {{.*}} step %c4_vscale
  func.func @scalable(%a: !m) -> !m {
    %b = linalg.exp {scalable} ins(%a : !m) outs(%a : !m) -> !m
    return %b : !m
  }

  // CHECK-LABEL: @fused
  // CHECK: scf.for
  // CHECK: %[[PART:.*]] = linalg.abs {{.*}} -> tensor<5x8xf32>
  // CHECK: linalg.exp {fused} ins(%[[PART]] :
  func.func @fused(%a: !m) -> !m {
    %b = linalg.abs ins(%a : !m) outs(%a : !m) -> !m
    %c = linalg.exp {fused} ins(%b : !m) outs(%a : !m) -> !m
    return %c : !m
  }

  // CHECK-LABEL: @threads
  // CHECK: scf.forall (%{{.*}}, %{{.*}}) in (5, 2)
  // CHECK: %[[PART:.*]] = linalg.abs {producer} {{.*}} -> tensor<2x4xf32>
  // CHECK: linalg.exp {threads} ins(%[[PART]] :
  // CHECK: {mapping = [#gpu.thread<y>, #gpu.thread<x>]}
  func.func @threads(%a: !m, %room: !m) -> !m {
    %b = linalg.abs {producer} ins(%a : !m) outs(%a : !m) -> !m
    %c = linalg.exp {threads} ins(%b : !m) outs(%room : !m) -> !m
    return %c : !m
  }

  // 10 rows are 2 tiles of 2, and 2 of 3.
  // CHECK-LABEL: @two_sizes
  // CHECK: linalg.exp {{.*}} -> tensor<2x8xf32>
  // CHECK: linalg.exp {{.*}} -> tensor<6x8xf32>
  func.func @two_sizes(%a: !m) -> !m {
    %b = linalg.exp {two_sizes} ins(%a : !m) outs(%a : !m) -> !m
    return %b : !m
  }

  // CHECK-LABEL: @falling
  // CHECK: linalg.exp {{.*}} -> tensor<7x8xf32>
  // CHECK: linalg.exp {{.*}} -> tensor<2x8xf32>
  // CHECK: linalg.exp {{.*}} -> tensor<1x8xf32>
  func.func @falling(%a: !m) -> !m {
    %b = linalg.exp {falling} ins(%a : !m) outs(%a : !m) -> !m
    return %b : !m
  }

  // CHECK-LABEL: @copy
  // CHECK: scf.forall (%{{.*}}, %{{.*}}) in (10, 2)
  // CHECK: linalg.copy {{.*}} -> tensor<1x4xf32>
  // CHECK: {mapping = [#gpu.thread<linear_dim_1>, #gpu.thread<linear_dim_0>]}
  func.func @copy(%a: !m, %room: !m) -> !m {
    %b = linalg.copy ins(%a : !m) outs(%room : !m) -> !m
    return %b : !m
  }

  // CHECK-LABEL: @winograd
  // CHECK: linalg.winograd_filter_transform {{.*}} -> tensor<6x6x5x1xf32>
  // CHECK: linalg.winograd_input_transform {{.*}} -> tensor<6x6x1x2x2x5xf32>
  // CHECK: linalg.winograd_output_transform {{.*}} ins(%{{.*}} : tensor<6x6x1x2x2x5xf32>)
  func.func @winograd(%filter: tensor<2x3x3x5xf32>, %f: tensor<6x6x5x2xf32>, %image: tensor<2x10x10x5xf32>,
                      %tiles: tensor<6x6x2x2x2x5xf32>, %out: tensor<2x8x8x5xf32>) {
    %0 = linalg.winograd_filter_transform {filter} fmr(F_4_3) ins(%filter : tensor<2x3x3x5xf32>)
        outs(%f : tensor<6x6x5x2xf32>) -> tensor<6x6x5x2xf32>
    %1 = linalg.winograd_input_transform {image} fmr(F_4_3) ins(%image : tensor<2x10x10x5xf32>)
        outs(%tiles : tensor<6x6x2x2x2x5xf32>) -> tensor<6x6x2x2x2x5xf32>
    %2 = linalg.winograd_output_transform {image} fmr(F_4_3) ins(%1 : tensor<6x6x2x2x2x5xf32>)
        outs(%out : tensor<2x8x8x5xf32>) -> tensor<2x8x8x5xf32>
    return
  }

  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %loops = transform.structured.match attributes {loops} in %root : (!op) -> !op
    %four = transform.param.constant 4 : i64 -> !int
    %0:3 = transform.structured.tile_using_for %loops tile_sizes [%four, 2] interchange = [1, 0] : (!op, !int) -> (!op, !op, !op)
    %scalable = transform.structured.match attributes {scalable} in %root : (!op) -> !op
    %1:2 = transform.structured.tile_using_for %scalable tile_sizes [[4]] : (!op) -> (!op, !op)
    %fused = transform.structured.match attributes {fused} in %root : (!op) -> !op
    %2:2 = transform.structured.fuse %fused tile_sizes [5] {apply_cleanup} : (!op) -> (!op, !op)

    %threads = transform.structured.match attributes {threads} in %root : (!op) -> !op
    %producer = transform.structured.match attributes {producer} in %root : (!op) -> !op
    %tile, %forall = transform.structured.tile_using_forall %threads num_threads [5, 2]
        (mapping = [#gpu.thread<y>, #gpu.thread<x>]) : (!op) -> (!op, !op)
    %3:2 = transform.structured.fuse_into_containing_op %producer into %forall : (!op, !op) -> (!op, !op)

    %two_sizes = transform.structured.match attributes {two_sizes} in %root : (!op) -> !op
    %low, %high, %point = transform.structured.multitile_sizes %two_sizes {dimension = 0, target_size = 3} : (!op) -> !int
    %halves = transform.structured.split %two_sizes after %point {dimension = 0} : !op, !int
    %first, %second = transform.split_handle %halves : (!op) -> (!op, !op)
    %4:2 = transform.structured.tile_using_for %first tile_sizes [%low] : (!op, !int) -> (!op, !op)
    %falling = transform.structured.match attributes {falling} in %root : (!op) -> !op
    %sizes, %chunks = transform.structured.continuous_tile_sizes %falling {dimension = 0, target_size = 7} : (!op) -> !op
    %parts = transform.structured.split %falling after %chunks {dimension = 0, multiway} : !op, !op

    %copy = transform.structured.match ops{["linalg.copy"]} in %root : (!op) -> !op
    %5:2 = transform.structured.gpu.map_copy_to_threads %copy total_num_threads = 32 desired_bit_alignment = 128 : (!op) -> (!op, !op)
    %filter = transform.structured.match attributes {filter} in %root : (!op) -> !op
    %6:2 = transform.structured.tile_using_for %filter tile_sizes [1] : (!op) -> (!op, !op)
    %image = transform.structured.match attributes {image} in %root : (!op) -> !op
    %7:2 = transform.structured.tile_using_for %image tile_sizes [0, 0, 1] : (!op) -> (!op, !op)
    transform.yield
  }
}
