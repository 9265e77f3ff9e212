// RUN: gpuopt %s -split-input-file -transform-interpreter -test-transform-dialect-erase-schedule | FileCheck %s

// Small buffers that are freed in their block go on the stack.
// CHECK-LABEL: func.func @small_buffers_freed(
// CHECK: memref.alloca() : memref<4xf32>
// CHECK: memref.alloc() : memref<8xf32>
func.func @small_buffers_freed(%v: f32, %n: index) -> f32 {
  %small = memref.alloc() : memref<4xf32>
  %large = memref.alloc() : memref<8xf32>
  memref.store %v, %small[%n] : memref<4xf32>
  %x = memref.load %small[%n] : memref<4xf32>
  memref.store %x, %large[%n] : memref<8xf32>
  %r = memref.load %large[%n] : memref<8xf32>
  memref.dealloc %small : memref<4xf32>
  memref.dealloc %large : memref<8xf32>
  return %r : f32
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.memref.alloc_to_alloca size_limit(32)
    } : !op
    transform.yield
  }
}

// -----

// Each access gets a view that starts at its element.
// CHECK-LABEL: func.func @each_access_gets(
// CHECK: memref.subview %arg0[%arg1, %arg1] [1, 1]
// CHECK: memref.extract_strided_metadata
// CHECK: memref.subview
// CHECK: vector.transfer_read
func.func @each_access_gets(%a: memref<?x8xf32>, %n: index) -> vector<8xf32> {
  %zero = arith.constant 0.0 : f32
  %x = memref.load %a[%n, %n] : memref<?x8xf32>
  %r = vector.transfer_read %a[%n, %n], %x : memref<?x8xf32>, vector<8xf32>
  return %r : vector<8xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.memref.extract_address_computations
    } : !op
    transform.yield
  }
}

// -----

// A load goes past a view.
// CHECK-LABEL: func.func @load_goes_past(
// CHECK: memref.load %arg0
func.func @load_goes_past(%a: memref<8xf32>, %n: index) -> f32 {
  %s = memref.subview %a[2] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 2>>
  %r = memref.load %s[%n] : memref<4xf32, strided<[1], offset: 2>>
  return %r : f32
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.memref.fold_memref_alias_ops
    } : !op
    transform.yield
  }
}

// -----

// A view is spelled out.
// CHECK-LABEL: func.func @view_spelled_out(
// CHECK: memref.reinterpret_cast {{.*}} offset: [2]
func.func @view_spelled_out(%a: memref<8xf32>, %n: index) -> f32 {
  %s = memref.subview %a[2] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 2>>
  %r = memref.load %s[%n] : memref<4xf32, strided<[1], offset: 2>>
  return %r : f32
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.memref.expand_strided_metadata
    } : !op
    transform.yield
  }
}

// -----

// A reshape is spelled out.
// CHECK-LABEL: func.func @reshape_spelled_out(
// CHECK: memref.reinterpret_cast
func.func @reshape_spelled_out(%a: memref<8xf32>, %n: index) -> f32 {
  %shape = memref.alloca() : memref<1xindex>
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  memref.store %c8, %shape[%c0] : memref<1xindex>
  %s = memref.reshape %a(%shape) : (memref<8xf32>, memref<1xindex>) -> memref<?xf32>
  %r = memref.load %s[%n] : memref<?xf32>
  return %r : f32
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.memref.expand_ops
    } : !op
    transform.yield
  }
}

// -----

// A size is asked of the operands.
// CHECK: s0 + 3
// CHECK-LABEL: func.func @size_asked_operands(
// CHECK: tensor.dim %arg0
func.func @size_asked_operands(%a: tensor<?xf32>, %v: f32) -> index {
  %c0 = arith.constant 0 : index
  %p = tensor.pad %a low[1] high[2] {
  ^bb0(%i: index):
    tensor.yield %v : f32
  } : tensor<?xf32> to tensor<?xf32>
  %r = tensor.dim %p, %c0 : tensor<?xf32>
  return %r : index
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.memref.resolve_ranked_shaped_type_result_dims
    } : !op
    transform.yield
  }
}
