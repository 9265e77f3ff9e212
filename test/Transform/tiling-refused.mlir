// RUN: gpuopt %s -transform-interpreter --split-input-file --verify-diagnostics
// DIFFERS: mlir-opt tiles these, and their results change

// A tile counts from 0 again, so an index that falls or is divided would find other elements.

module attributes {transform.with_named_sequence} {
  func.func @main() {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %n = arith.constant 6 : index
    %in = arith.constant dense<[10, 20, 30]> : tensor<3xi32>
    %room = tensor.empty() : tensor<6xi32>
    // expected-note @below {{when applied to this op}}
    %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i floordiv 2)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
        ins(%in : tensor<3xi32>) outs(%room : tensor<6xi32>) {
    ^bb0(%x: i32, %old: i32):
      linalg.yield %x : i32
    } -> tensor<6xi32>
    scf.for %k = %c0 to %n step %c1 {
      %v = tensor.extract %r[%k] : tensor<6xi32>
      vector.print %v : i32
    }
    return
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.generic"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{a tile cannot index a slice of operand #0 by 'd0 floordiv 2'}}
    %tiled, %loop = transform.structured.tile_using_for %op tile_sizes [3] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  func.func @main() {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %n = arith.constant 4 : index
    %in = arith.constant dense<[10, 20, 30, 40]> : tensor<4xi32>
    %room = tensor.empty() : tensor<4xi32>
    // expected-note @below {{when applied to this op}}
    %r = linalg.generic {indexing_maps = [affine_map<(i) -> (3 - i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
        ins(%in : tensor<4xi32>) outs(%room : tensor<4xi32>) {
    ^bb0(%x: i32, %old: i32):
      linalg.yield %x : i32
    } -> tensor<4xi32>
    scf.for %k = %c0 to %n step %c1 {
      %v = tensor.extract %r[%k] : tensor<4xi32>
      vector.print %v : i32
    }
    return
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.generic"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{a tile cannot index a slice of operand #0 by '-d0 + 3'}}
    %tiled, %loop = transform.structured.tile_using_for %op tile_sizes [2] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}
