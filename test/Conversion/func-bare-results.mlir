// RUN: gpuopt %s -convert-func-to-llvm=use-bare-ptr-memref-call-conv | FileCheck %s
// DIFFERS: for a global, mlir-opt returns the marker that stands for its allocation.

memref.global @table : memref<2xf32>

// CHECK: llvm.func @of_a_global() -> !llvm.ptr {
// CHECK: %[[ELEMENTS:.*]] = llvm.extractvalue %{{.*}}[1]
// CHECK: llvm.return %[[ELEMENTS]]
func.func public @of_a_global() -> memref<2xf32> {
  %0 = memref.get_global @table : memref<2xf32>
  return %0 : memref<2xf32>
}

// CHECK-LABEL: @of_a_plain_allocation
// CHECK: %[[ALLOCATION:.*]] = llvm.extractvalue %{{.*}}[0]
// CHECK: llvm.return %[[ALLOCATION]]
func.func @of_a_plain_allocation() -> memref<2xf32> {
  %0 = memref.alloc() : memref<2xf32>
  return %0 : memref<2xf32>
}

// CHECK: func.func @of_a_dynamic_shape
// CHECK: llvm.return %{{.*}} : !llvm.struct
func.func @of_a_dynamic_shape(%a: memref<?xf32>) -> memref<?xf32> {
  return %a : memref<?xf32>
}
