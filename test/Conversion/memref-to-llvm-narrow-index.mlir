// RUN: gpuopt %s -finalize-memref-to-llvm=index-bitwidth=32 | FileCheck %s

memref.global @table : memref<2xf32>

// CHECK-LABEL: @marker_is_as_wide_as_a_pointer
// CHECK: %[[MARKER:.*]] = llvm.mlir.constant(3735928559 : index) : i64
// CHECK: llvm.inttoptr %[[MARKER]]
func.func @marker_is_as_wide_as_a_pointer() -> memref<2xf32> {
  %0 = memref.get_global @table : memref<2xf32>
  return %0 : memref<2xf32>
}

// CHECK-LABEL: @one_descriptor_under_two_types
// CHECK: %[[STATIC:.*]] = builtin.unrealized_conversion_cast %{{.*}} to memref<3xf32>
// CHECK: %[[DYNAMIC:.*]] = builtin.unrealized_conversion_cast %[[STATIC]] : memref<3xf32> to memref<?xf32>
// CHECK: return %[[STATIC]], %[[DYNAMIC]]
func.func @one_descriptor_under_two_types() -> (memref<3xf32>, memref<?xf32>) {
  %0 = memref.alloca() : memref<3xf32>
  %1 = memref.cast %0 : memref<3xf32> to memref<?xf32>
  return %0, %1 : memref<3xf32>, memref<?xf32>
}
