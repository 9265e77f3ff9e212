// RUN: gpuopt %s -transform-interpreter | filecheck %s

!op = !transform.any_op
!for = !transform.op<"scf.for">
!m = memref<16xindex>

module attributes {transform.with_named_sequence} {
  func.func private @work(index, index)

  // CHECK-LABEL: @kinds
  // CHECK: scf.for
  // CHECK-NEXT: scf.for
  // CHECK: scf.parallel
  // CHECK: scf.for
  // CHECK: call @work(%[[ZERO:.*]], %[[ZERO]])
  // CHECK-NEXT: return
  func.func @kinds(%n: index) {
    scf.forall (%i, %j) in (%n, 4) {
      func.call @work(%i, %j) : (index, index) -> ()
    } {to_for}
    scf.forall (%i) in (%n) {
      func.call @work(%i, %i) : (index, index) -> ()
    } {to_parallel}
    scf.parallel (%i) = (%n) to (%n) step (%n) {
      func.call @work(%i, %n) : (index, index) -> ()
      scf.reduce
    } {from_parallel}
    scf.forall (%i) in (1) {
      func.call @work(%i, %i) : (index, index) -> ()
    } {once}
    return
  }

  // CHECK-LABEL: @peeled
  // CHECK: scf.for %{{.*}} = %c0 to %[[MIDDLE:.*]] step %c4
  // CHECK: scf.for %{{.*}} = %[[MIDDLE]] to %c10 step %c4
  func.func @peeled() {
    %c0 = arith.constant 0 : index
    %c4 = arith.constant 4 : index
    %c10 = arith.constant 10 : index
    scf.for %i = %c0 to %c10 step %c4 {
      func.call @work(%i, %i) : (index, index) -> ()
    } {peel}
    return
  }

  // CHECK-LABEL: @unrolled
  // CHECK: scf.for %{{.*}} step %c2
  // CHECK-COUNT-2: call @work
  // CHECK: affine.for %{{.*}} = 0 to 8 step 2
  // CHECK-COUNT-2: call @work
  // CHECK: scf.for %{{.*}} step %c2
  // CHECK-NEXT: scf.for
  // CHECK-COUNT-2: memref.store
  // CHECK: scf.for %[[FLAT:.*]] = %{{.*}} to %c64
  // CHECK-NEXT: affine.delinearize_index %[[FLAT]] into (8, 8)
  func.func @unrolled(%m: memref<8x8xindex>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    scf.for %i = %c0 to %c8 step %c1 {
      func.call @work(%i, %i) : (index, index) -> ()
    } {unroll}
    affine.for %i = 0 to 8 {
      func.call @work(%i, %i) : (index, index) -> ()
    } {unroll}
    scf.for %i = %c0 to %c8 step %c1 {
      scf.for %j = %c0 to %c8 step %c1 {
        memref.store %i, %m[%i, %j] : memref<8x8xindex>
      }
    } {jam}
    scf.for %i = %c0 to %c8 step %c1 {
      scf.for %j = %c0 to %c8 step %c1 {
        func.call @work(%i, %j) : (index, index) -> ()
      }
    } {coalesce}
    return
  }

  // CHECK-LABEL: @siblings
  // CHECK: scf.for
  // CHECK-NEXT: memref.store
  // CHECK-NEXT: memref.load
  func.func @siblings(%m: !m, %start: index, %n: index) {
    %c1 = arith.constant 1 : index
    scf.for %i = %start to %n step %c1 {
      memref.store %i, %m[%i] : !m
    } {sibling}
    scf.for %i = %start to %n step %c1 {
      %x = memref.load %m[%i] : !m
    } {sibling}
    return
  }

  // CHECK-LABEL: @pipelined
  // CHECK: %[[FIRST:.*]] = vector.transfer_read
  // CHECK: scf.for {{.*}} iter_args(%[[SUM:.*]] = %{{.*}}, %[[READ:.*]] = %[[FIRST]])
  // CHECK: %[[NEXT:.*]] = vector.transfer_read
  // CHECK: %[[NEW:.*]] = arith.addi %[[SUM]], %[[READ]]
  // CHECK: scf.yield %[[NEW]], %[[NEXT]]
  func.func @pipelined(%m: !m, %zero: index, %start: vector<4xindex>) -> vector<4xindex> {
    %c0 = arith.constant 0 : index
    %c4 = arith.constant 4 : index
    %c16 = arith.constant 16 : index
    %total = scf.for %i = %c0 to %c16 step %c4 iter_args(%sum = %start) -> vector<4xindex> {
      %v = vector.transfer_read %m[%i], %zero : !m, vector<4xindex>
      %new = arith.addi %sum, %v : vector<4xindex>
      scf.yield %new : vector<4xindex>
    } {pipeline}
    return %total : vector<4xindex>
  }

  // CHECK-LABEL: func.func @part(
  // CHECK: scf.for
  // CHECK-LABEL: @outlined
  // CHECK: call @part
  func.func @outlined(%n: index) {
    %c1 = arith.constant 1 : index
    scf.for %i = %n to %n step %c1 {
      func.call @work(%i, %c1) : (index, index) -> ()
    } {outline}
    return
  }

  // CHECK-LABEL: @subsets
  // CHECK-NEXT: tensor.extract_slice
  // CHECK-NEXT: scf.for
  func.func @subsets(%t: tensor<8xf32>, %n: index) -> tensor<8xf32> {
    %all = scf.for %i = %n to %n step %n iter_args(%u = %t) -> tensor<8xf32> {
      %part = tensor.extract_slice %u[0] [4] [1] : tensor<8xf32> to tensor<4xf32>
      %twice = arith.addf %part, %part : tensor<4xf32>
      %new = tensor.insert_slice %twice into %u[0] [4] [1] : tensor<4xf32> into tensor<8xf32>
      scf.yield %new : tensor<8xf32>
    } {subsets}
    return %all : tensor<8xf32>
  }

  // CHECK-LABEL: @assumed
  // CHECK-SAME: %{{.*}}: index, %[[J:.*]]: index)
  // CHECK-NEXT: return %[[J]]
  func.func @assumed(%c: i1, %i: index, %j: index) -> index {
    %k = scf.if %c -> index {
      scf.yield %i : index
    } else {
      scf.yield %j : index
    }
    return %k : index
  }

  // CHECK-LABEL: @extremes
  // CHECK: call @work(%c8, %{{.*}})
  // CHECK-NOT: affine.max
  // CHECK: return
  func.func @extremes(%n: index) {
    %id = gpu.thread_id x
    %size = affine.min affine_map<()[i] -> (8, 39 - i)>()[%id] {bounded}
    %larger = affine.max affine_map<()[n] -> (n, n + 1)>()[%n] {decided}
    func.call @work(%size, %larger) : (index, index) -> ()
    return
  }

  // CHECK-LABEL: @independent
  // CHECK: %[[ROOM:.*]] = tensor.empty() : tensor<7xf32>
  // CHECK: tensor.extract_slice %[[ROOM]]
  // CHECK: %[[STACK:.*]] = memref.alloca() : memref<7xf32>
  // CHECK: %[[VIEW:.*]] = memref.subview %[[STACK]]
  // CHECK: memref.store %{{.*}}, %[[VIEW]]
  func.func @independent(%x: f32) {
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    scf.for %i = %c1 to %c8 step %c1 {
      %room = tensor.empty(%i) : tensor<?xf32>
      %stack = memref.alloca(%i) : memref<?xf32>
      memref.store %x, %stack[%c1] : memref<?xf32>
    }
    return
  }

  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %to_for = transform.structured.match attributes {to_for} in %root : (!op) -> !op
    %0:2 = transform.loop.forall_to_for %to_for : (!op) -> (!op, !op)
    %to_parallel = transform.structured.match attributes {to_parallel} in %root : (!op) -> !op
    %1 = transform.loop.forall_to_parallel %to_parallel : (!op) -> !op
    %from_parallel = transform.structured.match attributes {from_parallel} in %root : (!op) -> !op
    %2 = transform.loop.parallel_for_to_nested_fors %from_parallel : (!op) -> !op
    %once = transform.structured.match attributes {once} in %root : (!op) -> !op
    transform.loop.promote_if_one_iteration %once : !op
    %peel = transform.structured.match attributes {peel} in %root : (!op) -> !for
    %3:2 = transform.loop.peel %peel : (!for) -> (!op, !op)
    %unroll = transform.structured.match attributes {unroll} in %root : (!op) -> !op
    transform.loop.unroll %unroll {factor = 2} : !op
    %jam = transform.structured.match attributes {jam} in %root : (!op) -> !op
    transform.loop.unroll_and_jam %jam {factor = 2} : !op
    %coalesce = transform.structured.match attributes {coalesce} in %root : (!op) -> !op
    %4 = transform.loop.coalesce %coalesce : (!op) -> !op
    %siblings = transform.structured.match attributes {sibling} in %root : (!op) -> !op
    %first, %second = transform.split_handle %siblings : (!op) -> (!op, !op)
    %5 = transform.loop.fuse_sibling %first into %second : (!op, !op) -> !op
    %pipeline = transform.structured.match attributes {pipeline} in %root : (!op) -> !for
    %6 = transform.loop.pipeline %pipeline {read_latency = 1} : (!for) -> !op
    %outline = transform.structured.match attributes {outline} in %root : (!op) -> !op
    %7:2 = transform.loop.outline %outline {func_name = "part"} : (!op) -> (!op, !op)
    %subsets = transform.structured.match attributes {subsets} in %root : (!op) -> !op
    transform.loop.hoist_loop_invariant_subsets %subsets : !op
    %if = transform.structured.match ops{["scf.if"]} in %root : (!op) -> !op
    transform.scf.take_assumed_branch %if take_else_branch : (!op) -> ()

    %id = transform.structured.match ops{["gpu.thread_id"]} in %root : (!op) -> !op
    %bounded = transform.structured.match attributes {bounded} in %root : (!op) -> !op
    transform.affine.simplify_bounded_affine_ops %bounded with [%id : !op] within [0] and [32] : !op
    %decided = transform.structured.match attributes {decided} in %root : (!op) -> !op
    transform.affine.simplify_min_max_affine_ops %decided : !op
    %tensors = transform.structured.match ops{["tensor.empty"]} in %root : (!op) -> !op
    %8 = transform.tensor.make_loop_independent %tensors {num_loops = 1} : (!op) -> !op
    %alloca = transform.structured.match ops{["memref.alloca"]} in %root : (!op) -> !op
    %9 = transform.memref.make_loop_independent %alloca {num_loops = 1} : (!op) -> !op
    transform.yield
  }
}
