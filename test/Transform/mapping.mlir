// RUN: gpuopt %s -transform-interpreter | filecheck %s

!op = !transform.any_op

module attributes {transform.with_named_sequence} {
  func.func private @work(index, index)

  // CHECK-LABEL: @mapped
  // CHECK: gpu.launch blocks({{.*}}) in (%{{.*}} = %c5, %{{.*}} = %c3, %{{.*}}) threads({{.*}}) in (%{{.*}} = %c64, %{{.*}} = %c2,
  func.func @mapped() {
    // CHECK: %[[BX:.*]] = gpu.block_id x
    // CHECK: %[[BY:.*]] = gpu.block_id y
    // CHECK: call @work(%[[BY]], %[[BX]])
    scf.forall (%row, %column) in (3, 5) {
      func.call @work(%row, %column) : (index, index) -> ()

      // CHECK: %[[X:.*]] = gpu.thread_id x
      // CHECK: %[[Y:.*]] = gpu.thread_id y
      // CHECK: %[[HAS_WORK:.*]] = arith.cmpi ult, %[[X]], %c40
      // CHECK: scf.if %[[HAS_WORK]]
      // CHECK-NEXT: call @work(%[[Y]], %[[X]])
      // CHECK: gpu.barrier
      scf.forall (%i, %j) in (2, 40) {
        func.call @work(%i, %j) : (index, index) -> ()
      } {mapping = [#gpu.thread<y>, #gpu.thread<x>]}

      // CHECK: %[[WARP:.*]] = affine.apply
      // CHECK-NEXT: call @work(%[[WARP]],
      scf.forall (%i, %j) in (2, 2) {
        func.call @work(%i, %j) : (index, index) -> ()
      } {mapping = [#gpu.warp<x>, #gpu.warp<y>]}

      // CHECK: arith.cmpi ult, %{{.*}}, %c35
      scf.forall (%i, %j) in (5, 7) {
        func.call @work(%i, %j) : (index, index) -> ()
      } {mapping = [#gpu.thread<linear_dim_1>, #gpu.thread<linear_dim_0>]}

      // CHECK: math.ctpop
      scf.forall (%i) in (2) {
        func.call @work(%i, %i) : (index, index) -> ()
      } {mapping = [#gpu.warp<linear_dim_0>, #gpu.mask<10>]}

      // CHECK: arith.cmpi ult, %{{.*}}, %c6
      scf.forall (%i, %j) in (2, 3) {
        func.call @work(%i, %j) : (index, index) -> ()
      } {mapping = [#gpu.lane<linear_dim_0>, #gpu.lane<linear_dim_1>]}
    } {mapping = [#gpu.block<y>, #gpu.block<x>]}
    return
  }

  // CHECK-LABEL: @in_a_launch
  // CHECK: gpu.launch blocks({{.*}}) in (%{{.*}} = %c4, %{{.*}} = %c3,
  // CHECK: arith.cmpi ult, %{{.*}}, %c10
  func.func @in_a_launch(%one: index) {
    gpu.launch blocks(%bx, %by, %bz) in (%gx = %one, %gy = %one, %gz = %one)
               threads(%x, %y, %z) in (%sx = %one, %sy = %one, %sz = %one) {
      scf.forall (%i, %j) in (2, 5) {
        func.call @work(%i, %j) : (index, index) -> ()
      } {mapping = [#gpu.block<linear_dim_0>, #gpu.block<linear_dim_1>]}
      gpu.terminator
    }
    return
  }

  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %given = transform.structured.match ops{["gpu.launch"]} in %root : (!op) -> !op
    %0 = transform.gpu.map_forall_to_blocks %given grid_dims = [4, 3, 1] : (!op) -> !op
    %mapped = transform.structured.match attributes {sym_name = "mapped"} in %root : (!op) -> !op
    %launch = transform.gpu.map_forall_to_blocks %mapped generate_gpu_launch : (!op) -> !op
    %1 = transform.gpu.map_nested_forall_to_threads %launch block_dims = [64, 2, 1] : (!op) -> !op
    transform.yield
  }
}
