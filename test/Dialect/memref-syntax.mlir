// RUN: gpuopt %s | FileCheck %s
// RUN: gpuopt %s --mlir-print-op-generic | gpuopt | FileCheck %s
// RUN: gpuopt %s --mlir-elide-elementsattrs-if-larger=2 | FileCheck %s --check-prefix=ELIDED

// CHECK: memref.global "private" constant @table : memref<3xi32> = dense<[1, 2, 3]> {alignment = 16 : i64}
// ELIDED: @table : memref<3xi32> = dense_resource<__elided__> {alignment
memref.global "private" constant @table : memref<3xi32> = dense<[1, 2, 3]> {alignment = 16}
// CHECK: memref.global @scratch : memref<f32> = uninitialized
memref.global @scratch : memref<f32> = uninitialized

func.func @views(%a: memref<6x?xf32>, %i: index) {
  // CHECK: %subview = memref.subview %[[A:.*]][2, %[[I:.*]]] [1, 4] [1, 1]
  %0 = memref.subview %a[2, %i][1, 4][1, 1] : memref<6x?xf32> to memref<4xf32, strided<[1], offset: ?>>
  // CHECK: memref.expand_shape %[[A]] {{.*}} output_shape [2, 3, %[[I]]]
  %1 = memref.expand_shape %a [[0, 1], [2]] output_shape [2, 3, %i] : memref<6x?xf32> into memref<2x3x?xf32>
  // CHECK: memref.transpose %[[A]] (d0, d1) -> (d1, d0)
  %2 = memref.transpose %a (row, col) -> (col, row) : memref<6x?xf32> to memref<?x6xf32, strided<[1, ?]>>
  // CHECK: %base_buffer, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata
  %3:6 = memref.extract_strided_metadata %a : memref<6x?xf32> -> memref<f32>, index, index, index, index, index
  // CHECK: memref.reinterpret_cast %base_buffer to offset: [0], sizes: [%sizes#1], strides: [1]
  %4 = memref.reinterpret_cast %3#0 to offset:[0], sizes:[%3#3], strides:[1] : memref<f32> to memref<?xf32>
  return
}

func.func @access(%a: memref<8xf32>, %tag: memref<i32>, %i: index, %x: f32) {
  // CHECK: memref.prefetch %[[B:.*]][%[[J:.*]]], write, locality<2>, instr
  memref.prefetch %a[%i], write, locality<2>, instr : memref<8xf32>
  // CHECK: memref.dma_start %[[B]][%[[J]]], %[[B]][%[[J]]], %[[J]], %[[TAG:.*]][], %[[J]], %[[J]] :
  memref.dma_start %a[%i], %a[%i], %i, %tag[], %i, %i : memref<8xf32>, memref<8xf32>, memref<i32>
  // CHECK: memref.dma_wait %[[TAG]][], %[[J]]
  memref.dma_wait %tag[], %i : memref<i32>
  // CHECK: memref.alloca_scope -> (f32) {
  // CHECK-NEXT: %[[OLD:.*]] = memref.atomic_rmw maximumf
  // CHECK-NEXT: memref.alloca_scope.return %[[OLD]] : f32
  %0 = memref.alloca_scope -> f32 {
    %old = memref.atomic_rmw maximumf %x, %a[%i] : (f32, memref<8xf32>) -> f32
    memref.alloca_scope.return %old : f32
  }
  return
}
