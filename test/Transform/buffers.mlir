// RUN: gpuopt %s -transform-interpreter | filecheck %s

!op = !transform.any_op
!value = !transform.any_value
!m = memref<4xf32>

module attributes {transform.with_named_sequence} {
  module attributes {test.bufferized} {
    // CHECK-LABEL: @in_place(%{{.*}}: memref<8xf32>
    // CHECK-NOT: memref.alloc
    // CHECK: linalg.fill
    func.func @in_place(%t: tensor<8xf32>, %x: f32) -> tensor<8xf32> {
      %room = tensor.empty() : tensor<4xf32>
      %part = linalg.fill ins(%x : f32) outs(%room : tensor<4xf32>) -> tensor<4xf32>
      %new = tensor.insert_slice %part into %t[0] [4] [1] : tensor<4xf32> into tensor<8xf32>
      return %new : tensor<8xf32>
    }
  }

  // CHECK-LABEL: @allocated
  // CHECK-NEXT: bufferization.alloc_tensor
  func.func @allocated() -> tensor<4xf32> {
    %room = tensor.empty() {allocated} : tensor<4xf32>
    return %room : tensor<4xf32>
  }

  // CHECK-LABEL: @in_turns
  // CHECK: %[[BOTH:.*]] = memref.alloc() {in_turns} : memref<2x4xf32>
  // CHECK: scf.for
  // CHECK: %[[ONE:.*]] = memref.subview %[[BOTH]][%{{.*}}, 0] [1, 4]
  // CHECK: memref.copy %{{.*}}, %[[ONE]]
  // CHECK: memref.subview %[[ONE]][1] [2]
  func.func @in_turns(%in: !m, %out: memref<2xf32>, %n: index) {
    %c1 = arith.constant 1 : index
    scf.for %i = %c1 to %n step %c1 {
      %tile = memref.alloc() {in_turns} : !m
      memref.copy %in, %tile : !m to !m
      %part = memref.subview %tile[1] [2] [1] : !m to memref<2xf32, strided<[1], offset: 1>>
      memref.copy %part, %out : memref<2xf32, strided<[1], offset: 1>> to memref<2xf32>
    }
    return
  }

  // CHECK-LABEL: @forwarded
  // CHECK-SAME: %[[V:[^:]*]]: vector<4xf32>, %[[W:[^:]*]]: vector<4xf32>
  // CHECK-NOT: memref.alloc
  // CHECK-NOT: vector.transfer_write %[[V]]
  // CHECK: vector.transfer_write %[[W]]
  // CHECK-NEXT: return %[[V]]
  func.func @forwarded(%v: vector<4xf32>, %w: vector<4xf32>, %m: !m, %x: f32) -> vector<4xf32> {
    %c0 = arith.constant 0 : index
    %room = memref.alloc() : !m
    vector.transfer_write %v, %room[%c0] {in_bounds = [true]} : vector<4xf32>, !m
    vector.transfer_write %v, %m[%c0] {in_bounds = [true]} : vector<4xf32>, !m
    vector.transfer_write %w, %m[%c0] {in_bounds = [true]} : vector<4xf32>, !m
    %again = vector.transfer_read %room[%c0], %x {in_bounds = [true]} : !m, vector<4xf32>
    return %again : vector<4xf32>
  }

  // CHECK-LABEL: @global
  // CHECK-NEXT: memref.get_global @alloca
  func.func @global() {
    %stack = memref.alloca() : !m
    return
  }

  // CHECK-LABEL: @calls
  // CHECK-SAME: (%[[T:.*]]: tensor<4xf32>, %[[I:.*]]: i32, %[[J:.*]]: i64)
  // CHECK: %[[ANY:.*]] = tensor.cast %[[T]]
  // CHECK: %[[FAST:.*]] = call @fast_exp(%[[ANY]])
  // CHECK: %[[RESULT:.*]] = tensor.cast %[[FAST]]
  // CHECK: call @swapped(%[[J]], %[[I]])
  // CHECK: call @twice(%[[I]])
  // CHECK: return %[[RESULT]]
  func.func @calls(%t: tensor<4xf32>, %i: i32, %j: i64) -> tensor<4xf32> {
    %e = math.exp %t : tensor<4xf32>
    %r:2 = call @swapped(%i, %j) : (i32, i64) -> (i32, i64)
    %s = call @twice(%i, %i) : (i32, i32) -> i32
    return %e : tensor<4xf32>
  }
  func.func private @fast_exp(tensor<?xf32>) -> tensor<?xf32>
  // CHECK: @swapped(%[[J:.*]]: i64, %[[I:.*]]: i32) -> (i64, i32)
  // CHECK-NEXT: return %[[J]], %[[I]]
  func.func private @swapped(%i: i32, %j: i64) -> (i32, i64) {
    return %i, %j : i32, i64
  }
  // CHECK: @twice(%[[I:.*]]: i32)
  // CHECK-NEXT: arith.addi %[[I]], %[[I]]
  func.func private @twice(%i: i32, %j: i32) -> i32 {
    %sum = arith.addi %i, %j : i32
    return %sum : i32
  }

  // CHECK: memref.global "private" @alloca : memref<4xf32>
  transform.named_sequence @__transform_main(%root: !op {transform.consumed}) {
    %module = transform.structured.match attributes {test.bufferized} in %root : (!op) -> !op
    transform.bufferization.eliminate_empty_tensors %module : !op
    transform.apply_dce to %module : !op
    %0 = transform.bufferization.one_shot_bufferize layout{IdentityLayoutMap} %module {bufferize_function_boundaries = true} : (!op) -> !op
    %empty = transform.structured.match attributes {allocated} in %root : (!op) -> !transform.op<"tensor.empty">
    %1 = transform.bufferization.empty_tensor_to_alloc_tensor %empty
        : (!transform.op<"tensor.empty">) -> !transform.op<"bufferization.alloc_tensor">

    %in_turns = transform.structured.match attributes {sym_name = "in_turns"} in %root : (!op) -> !op
    transform.bufferization.buffer_loop_hoisting %in_turns : !op
    %tile = transform.structured.match attributes {in_turns} in %root : (!op) -> !transform.op<"memref.alloc">
    %2 = transform.memref.multibuffer %tile {factor = 2} : (!transform.op<"memref.alloc">) -> !op
    %forwarded = transform.structured.match attributes {sym_name = "forwarded"} in %root : (!op) -> !op
    transform.memref.erase_dead_alloc_and_stores %forwarded : (!op) -> ()
    %stack = transform.structured.match ops{["memref.alloca"]} in %root : (!op) -> !transform.op<"memref.alloca">
    %3:2 = transform.memref.alloca_to_global %stack : (!transform.op<"memref.alloca">) -> (!op, !op)

    %exp = transform.structured.match ops{["math.exp"]} in %root : (!op) -> !op
    %in = transform.get_operand %exp[0] : (!op) -> !value
    %out = transform.get_result %exp[0] : (!op) -> !value
    %4 = transform.func.cast_and_call @fast_exp(%in) -> %out after %exp {
      transform.type_conversion.tensor.cast_shape_dynamic_dims
    } : (!op, !value, !value) -> !op
    %same, %5 = transform.func.replace_func_signature @swapped args_interchange = [1, 0] results_interchange = [1, 0]
        at %root {adjust_func_calls} : (!op) -> (!op, !op)
    %6:2 = transform.func.deduplicate_func_args @twice at %same : (!op) -> (!op, !op)
    transform.yield
  }
}
