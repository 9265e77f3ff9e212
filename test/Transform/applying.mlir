// RUN: gpuopt %s -transform-interpreter | filecheck %s

!op = !transform.any_op

module attributes {transform.with_named_sequence} {
  // CHECK-LABEL: @cleaned
  // CHECK-NEXT: %[[SQUARE:.*]] = arith.muli
  // CHECK-NEXT: scf.for
  // CHECK-NEXT: arith.addi %{{.*}}, %[[SQUARE]]
  // CHECK-NEXT: arith.addi %{{.*}}, %[[SQUARE]]
  // CHECK-NEXT: scf.yield
  func.func @cleaned(%n: index, %step: index) -> index {
    %total = scf.for %i = %step to %n step %step iter_args(%sum = %n) -> index {
      %dead = arith.subi %i, %n : index
      %a = arith.muli %n, %n : index
      %b = arith.muli %n, %n : index
      %first = arith.addi %sum, %a : index
      %second = arith.addi %first, %b : index
      scf.yield %second : index
    }
    return %total : index
  }

  // CHECK-LABEL: @patterns
  // CHECK: scf.for
  // CHECK-NEXT: memref.store %c2,
  // CHECK-NOT: gpu.barrier
  func.func @patterns(%m: memref<8xindex>) {
    %c0 = arith.constant 0 : index
    %c2 = arith.constant 2 : index
    %c8 = arith.constant 8 : index
    scf.for %i = %c0 to %c8 step %c2 {
      %size = affine.min affine_map<(i) -> (2, 8 - i)>(%i)
      %same = arith.addi %i, %c0 : index
      memref.store %size, %m[%same] : memref<8xindex>
    }
    return
  }

  gpu.module @kernels {
    // CHECK-LABEL: gpu.func @kernel
    // CHECK: gpu.block_dim x
    // CHECK-NOT: gpu.barrier
    // CHECK: gpu.return
    gpu.func @kernel(%m: memref<8xindex>) kernel {
      %id = gpu.global_id x
      gpu.barrier
      memref.store %id, %m[%id] : memref<8xindex>
      gpu.return
    }
  }

  // CHECK-LABEL: @by_a_pass
  // CHECK: arith.muli
  func.func @by_a_pass(%i: index) -> index {
    %twice = affine.apply affine_map<(i) -> (i * 2)>(%i)
    return %twice : index
  }

  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %functions = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    %cleaned, %patterns, %by_a_pass = transform.split_handle %functions : (!op) -> (!op, !op, !op)
    transform.apply_dce to %cleaned : !op
    transform.apply_cse to %cleaned : !op
    %loop = transform.structured.match interface{LoopLikeInterface} in %cleaned : (!op) -> !op
    transform.apply_licm to %loop : !op
    transform.apply_patterns to %patterns {
      transform.apply_patterns.canonicalization
      transform.apply_patterns.scf.for_loop_canonicalization
    } : !op
    %kernels = transform.structured.match ops{["gpu.module"]} in %root : (!op) -> !op
    transform.apply_patterns to %kernels {
      transform.apply_patterns.gpu.gpu_rewrite_patterns
      transform.apply_patterns.gpu.eliminate_barriers
    } : !op
    %lowered = transform.apply_registered_pass "lower-affine" to %by_a_pass : (!op) -> !op
    transform.yield
  }
}
