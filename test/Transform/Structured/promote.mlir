// RUN: gpuopt %s -split-input-file -transform-interpreter -test-transform-dialect-erase-schedule | FileCheck %s

// Tiles are copied in, and the result is copied out.
// CHECK-LABEL: func.func @tiles_copied_result(
// CHECK: memref.alloc() : memref<48xi8>
// CHECK-COUNT-3: linalg.copy
// CHECK: linalg.matmul
// CHECK: linalg.copy
// CHECK: memref.dealloc
func.func @tiles_copied_result(%a: memref<6x8xf32>, %b: memref<8x10xf32>, %c: memref<6x10xf32>) {
  linalg.matmul ins(%a, %b : memref<6x8xf32>, memref<8x10xf32>) outs(%c : memref<6x10xf32>)
  return
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %tile, %loops:3 = transform.structured.tile_using_for %op tile_sizes [4, 4, 3] : (!op) -> (!op, !op, !op, !op)
    %new = transform.structured.promote %tile : (!op) -> !op
    transform.yield
  }
}

// -----

// Full tiles are filled with zeros.
// CHECK-LABEL: func.func @full_tiles_filled(
// CHECK: memref.alloca() {alignment = 16
// CHECK: linalg.fill
// CHECK: linalg.matmul
// CHECK-NOT: memref.dealloc
// CHECK: return
func.func @full_tiles_filled(%a: memref<6x8xf32>, %b: memref<8x10xf32>, %c: memref<6x10xf32>) {
  linalg.matmul ins(%a, %b : memref<6x8xf32>, memref<8x10xf32>) outs(%c : memref<6x10xf32>)
  return
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %tile, %loops:3 = transform.structured.tile_using_for %op tile_sizes [4, 4, 3] : (!op) -> (!op, !op, !op, !op)
    %new = transform.structured.promote %tile {use_full_tiles_by_default, use_alloca, alignment = 16} : (!op) -> !op
    transform.yield
  }
}

// -----

// A buffer has just the size of its tile.
// CHECK-LABEL: func.func @buffer_has_just(
// CHECK: memref.alloc(%{{.*}}) : memref<?xi8, 1>
func.func @buffer_has_just(%a: memref<6x8xf32>, %b: memref<8x10xf32>, %c: memref<6x10xf32>) {
  linalg.matmul ins(%a, %b : memref<6x8xf32>, memref<8x10xf32>) outs(%c : memref<6x10xf32>)
  return
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %tile, %loops = transform.structured.tile_using_for %op tile_sizes [4] : (!op) -> (!op, !op)
    %new = transform.structured.promote %tile {operands_to_promote = [0], use_original_subview_size, memory_space = 1} : (!op) -> !op
    transform.yield
  }
}

// -----

// Copies to shared memory stand between barriers.
// NOT SIMULATED
// CHECK-LABEL: func.func @copies_shared_memory(
// CHECK: memref.alloc() : memref<2x2xf32, #gpu.address_space<workgroup>>
// CHECK: gpu.barrier
// CHECK: memref.copy
// CHECK: gpu.barrier
func.func @copies_shared_memory(%a: memref<6x8xf32>, %b: memref<8x10xf32>, %c: memref<6x10xf32>) {
  linalg.matmul ins(%a, %b : memref<6x8xf32>, memref<8x10xf32>) outs(%c : memref<6x10xf32>)
  return
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %tile, %loops:3 = transform.structured.tile_using_for %op tile_sizes [2, 2, 2] : (!op) -> (!op, !op, !op, !op)
    %new = transform.structured.promote %tile {operands_to_promote = [1], mapping = [#gpu.memory_space<workgroup>]} : (!op) -> !op
    transform.yield
  }
}

// -----

// A tensor that is read is copied to its new allocation.
// CHECK-LABEL: func.func @tensor_read_copied(
// CHECK: %[[NEW:.*]] = bufferization.alloc_tensor() {memory_space = 1
// CHECK: bufferization.materialize_in_destination %arg0 in %[[NEW]]
func.func @tensor_read_copied(%a: tensor<6x8xf32>, %b: tensor<8x10xf32>, %c: tensor<6x10xf32>) -> tensor<6x10xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<6x8xf32>, tensor<8x10xf32>) outs(%c : tensor<6x10xf32>) -> tensor<6x10xf32>
  return %r : tensor<6x10xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %value = transform.get_operand %op[0] : (!op) -> !transform.any_value
    %new = transform.structured.promote_tensor to 1 %value : !transform.any_value
    transform.yield
  }
}

// -----

// A pad is written into a buffer.
// CHECK-LABEL: func.func @pad_written_into(
// CHECK: memref.alloc
// CHECK: linalg.fill
// CHECK: memref.subview
// CHECK: linalg.copy
// CHECK: bufferization.to_tensor
func.func @pad_written_into(%a: tensor<?x3xf32>, %v: f32) -> tensor<?x4xf32> {
  %p = tensor.pad %a low[1, 0] high[2, 1] {
  ^bb0(%i: index, %j: index):
    tensor.yield %v : f32
  } : tensor<?x3xf32> to tensor<?x4xf32>
  return %p : tensor<?x4xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match ops{["tensor.pad"]} in %root : (!op) -> !op
    %buffer, %new = transform.structured.bufferize_to_allocation %op {memcpy_op = "linalg.copy"} : !op
    transform.yield
  }
}

// -----

// An op writes into a copy of its destination.
// CHECK-LABEL: func.func @op_writes_into(
// CHECK: memref.alloc() : memref<4xf32, 4>
// CHECK: materialize_in_destination
// CHECK: memref.store
// CHECK: memref.dealloc
func.func @op_writes_into(%a: tensor<4xf32>, %v: f32, %n: index) -> f32 {
  %t = tensor.insert %v into %a[%n] : tensor<4xf32>
  %c0 = arith.constant 0 : index
  %r = tensor.extract %t[%c0] : tensor<4xf32>
  return %r : f32
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match ops{["tensor.insert"]} in %root : (!op) -> !op
    %buffer, %new = transform.structured.bufferize_to_allocation %op {memory_space = 4, emit_dealloc} : !op
    transform.yield
  }
}

// -----

// Only the destination gets a buffer.
// CHECK-LABEL: func.func @only_destination_gets(
// CHECK: memref.copy
// CHECK: %[[INIT:.*]] = bufferization.to_tensor {{.*}} restrict writable
// CHECK: linalg.matmul {{.*}} outs(%[[INIT]]
func.func @only_destination_gets(%a: tensor<6x8xf32>, %b: tensor<8x10xf32>, %c: tensor<6x10xf32>) -> tensor<6x10xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<6x8xf32>, tensor<8x10xf32>) outs(%c : tensor<6x10xf32>) -> tensor<6x10xf32>
  return %r : tensor<6x10xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    %buffer, %new = transform.structured.bufferize_to_allocation %op {bufferize_destination_only, memcpy_op = "memref.copy"} : !op
    transform.yield
  }
}

// -----

// An allocated tensor becomes a buffer.
// CHECK-LABEL: func.func @allocated_tensor_becomes(
// CHECK: memref.alloca
// CHECK: bufferization.to_tensor
func.func @allocated_tensor_becomes(%v: f32) -> f32 {
  %t = bufferization.alloc_tensor() : tensor<4xf32>
  %f = linalg.fill ins(%v : f32) outs(%t : tensor<4xf32>) -> tensor<4xf32>
  %c0 = arith.constant 0 : index
  %r = tensor.extract %f[%c0] : tensor<4xf32>
  return %r : f32
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match ops{["bufferization.alloc_tensor"]} in %root : (!op) -> !op
    %buffer, %new = transform.structured.bufferize_to_allocation %op {alloc_op = "memref.alloca"} : !op
    transform.yield
  }
}

// -----

// An init that the body reads is copied in.
// CHECK-LABEL: func.func @init_body_reads(
// CHECK-COUNT-2: linalg.copy
// CHECK: linalg.generic
func.func @init_body_reads(%a: memref<6xf32>, %c: memref<6xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>],
      iterator_types = ["parallel"]} ins(%a : memref<6xf32>) outs(%c : memref<6xf32>) {
  ^bb0(%x: f32, %o: f32):
    %s = arith.addf %x, %o : f32
    linalg.yield %s : f32
  }
  return
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %tile, %loops = transform.structured.tile_using_for %op tile_sizes [4] : (!op) -> (!op, !op)
    %new = transform.structured.promote %tile : (!op) -> !op
    transform.yield
  }
}

// -----

// An init that is overwritten is only copied out.
// CHECK-LABEL: func.func @init_overwritten_only(
// CHECK: linalg.copy
// CHECK-NOT: linalg.copy
// CHECK: linalg.generic
// CHECK: linalg.copy
func.func @init_overwritten_only(%a: memref<6xf32>, %c: memref<6xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>],
      iterator_types = ["parallel"]} ins(%a : memref<6xf32>) outs(%c : memref<6xf32>) {
  ^bb0(%x: f32, %o: f32):
    linalg.yield %x : f32
  }
  return
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %tile, %loops = transform.structured.tile_using_for %op tile_sizes [4] : (!op) -> (!op, !op)
    %new = transform.structured.promote %tile : (!op) -> !op
    transform.yield
  }
}

// -----

// A masked write gets a buffer.
// CHECK-LABEL: func.func @masked_write_gets(
// CHECK: memref.alloc
// CHECK: vector.mask {{.*}} : vector<4xf32>, memref<8xf32>
func.func @masked_write_gets(%a: tensor<8xf32>, %v: vector<4xf32>, %m: vector<4xi1>) -> f32 {
  %c0 = arith.constant 0 : index
  %w = vector.mask %m { vector.transfer_write %v, %a[%c0] {in_bounds = [true]} : vector<4xf32>, tensor<8xf32> } : vector<4xi1> -> tensor<8xf32>
  %r = tensor.extract %w[%c0] : tensor<8xf32>
  return %r : f32
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match ops{["vector.mask"]} in %root : (!op) -> !op
    %buffer, %new = transform.structured.bufferize_to_allocation %op : !op
    transform.yield
  }
}

// -----

// Private copies are on the stack.
// CHECK-LABEL: func.func @private_copies_on(
// CHECK: memref.alloca() : memref<2x2xf32, #gpu.address_space<private>>
// CHECK: memref.copy
// CHECK: linalg.matmul
// CHECK: memref.copy
func.func @private_copies_on(%a: memref<6x8xf32>, %b: memref<8x10xf32>, %c: memref<6x10xf32>) {
  linalg.matmul ins(%a, %b : memref<6x8xf32>, memref<8x10xf32>) outs(%c : memref<6x10xf32>)
  return
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %tile, %loops:3 = transform.structured.tile_using_for %op tile_sizes [2, 2, 2] : (!op) -> (!op, !op, !op, !op)
    %new = transform.structured.promote %tile {operands_to_promote = [2], mapping = [#gpu.memory_space<private>]} : (!op) -> !op
    transform.yield
  }
}
