// RUN: gpuopt %s -transform-interpreter --split-input-file --verify-diagnostics | filecheck %s

!op = !transform.any_op
!value = !transform.any_value
!int = !transform.param<i64>

// CHECK: IR printer: the sum
// CHECK-NEXT: arith.addf
module attributes {transform.with_named_sequence} {
  func.func @f(%a: tensor<4xf32>) -> tensor<4xf32> {
    // expected-remark @below {{producer}}
    // expected-remark @below {{defines}}
    // expected-remark @below {{f32}}
    %sum = arith.addf %a, %a : tensor<4xf32>
    // expected-remark @below {{consumer}}
    // expected-remark @below {{selected}}
    %product = arith.mulf %sum, %a : tensor<4xf32>
    return %product : tensor<4xf32>
  }

  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %both = transform.structured.match ops{["arith.addf", "arith.mulf"]} in %root : (!op) -> !op
    %sum, %product = transform.split_handle %both : (!op) -> (!op, !op)
    transform.print %sum {name = "the sum"} : !op
    %producer = transform.get_producer_of_operand %product[0] : (!op) -> !op
    transform.debug.emit_remark_at %producer, "producer" : !op
    %consumer = transform.get_consumers_of_result %sum[0] : (!op) -> !op
    transform.debug.emit_remark_at %consumer, "consumer" : !op
    %selected = transform.select "arith.mulf" in %both : (!op) -> !op
    %typed = transform.cast %selected : !op to !transform.op<"arith.mulf">
    transform.debug.emit_remark_at %typed, "selected" : !transform.op<"arith.mulf">
    %operand = transform.get_operand %product[0] : (!op) -> !value
    %maker = transform.get_defining_op %operand : (!value) -> !op
    transform.debug.emit_remark_at %maker, "defines" : !op
    %result = transform.get_result %sum[all] : (!op) -> !value
    %type = transform.get_type elemental %result : (!value) -> !transform.type
    transform.debug.emit_param_as_remark %type at %sum : !transform.type, !op
    %many = transform.replicate num(%both) %both : !op, !op
    %count = transform.num_associations %many : (!op) -> !int
    %four = transform.param.constant 4 : i64 -> !int
    transform.match.param.cmpi eq %count, %four : !int
    transform.verify %root : !op
    transform.yield
  }
}

// -----

!op = !transform.any_op

module attributes {transform.with_named_sequence} {
  func.func @used_after_it_is_consumed(%x: f32, %m: memref<8xf32>) {
    // expected-note @below {{ancestor payload op}}
    // expected-note @below {{nested payload op}}
    linalg.fill ins(%x : f32) outs(%m : memref<8xf32>)
    return
  }

  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    // expected-note @below {{handle to invalidated ops}}
    %fill = transform.structured.match ops{["linalg.fill"]} in %root : (!op) -> !op
    // expected-note @below {{invalidated by this transform op that consumes its operand #0}}
    %tile, %loop = transform.structured.tile_using_for %fill tile_sizes [4] : (!op) -> (!op, !op)
    // expected-error @below {{uses a handle invalidated by a previously executed transform op}}
    transform.print %fill : !op
    transform.yield
  }
}
