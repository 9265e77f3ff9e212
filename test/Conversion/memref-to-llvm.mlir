// RUN: gpuopt %s -finalize-memref-to-llvm 2>%t | FileCheck %s
// RUN: FileCheck %s --check-prefix=HINT <%t
// RUN: gpuopt %s -finalize-memref-to-llvm=use-aligned-alloc --no-hints | FileCheck %s --check-prefix=ALIGNED

// CHECK: llvm.mlir.global private constant @grid(dense<7> : tensor<2x3xi32>) {{.*}} : !llvm.array<2 x array<3 x i32>>
memref.global "private" constant @grid : memref<2x3xi32> = dense<7>

// CHECK-LABEL: @address
// CHECK: %[[START:.*]] = llvm.getelementptr %{{.*}}[%{{.*}}]
// CHECK: %[[STRIDE:.*]] = llvm.mlir.constant(5 : index)
// CHECK: %[[ROW:.*]] = llvm.mul %[[I:.*]], %[[STRIDE]] overflow<nsw, nuw>
// CHECK: %[[AT:.*]] = llvm.add %[[ROW]], %[[I]]
// CHECK: %[[POINTER:.*]] = llvm.getelementptr inbounds|nuw %[[START]][%[[AT]]]
// CHECK: llvm.load %[[POINTER]]
func.func @address(%a: memref<?x3xf32, strided<[5, 1], offset: ?>>, %i: index) -> f32 {
  %0 = memref.load %a[%i, %i] : memref<?x3xf32, strided<[5, 1], offset: ?>>
  return %0 : f32
}

// CHECK-LABEL: @aligned_within_the_block
// CHECK: %[[EXTRA:.*]] = llvm.mlir.constant(64 : index)
// CHECK: %[[SIZE:.*]] = llvm.add %{{.*}}, %[[EXTRA]]
// CHECK: llvm.call @malloc(%[[SIZE]])
// CHECK: llvm.urem %{{.*}}, %[[EXTRA]]
// CHECK: llvm.call @free
// ALIGNED: %[[MULTIPLE:.*]] = llvm.mlir.constant(64 : index)
// ALIGNED: llvm.urem %{{.*}}, %[[MULTIPLE]]
// ALIGNED: llvm.call @aligned_alloc(%[[MULTIPLE]],
func.func @aligned_within_the_block(%n: index) {
  %0 = memref.alloc(%n) {alignment = 64} : memref<?xf32>
  memref.dealloc %0 : memref<?xf32>
  return
}

// CHECK-LABEL: @copies
// CHECK: llvm.intr.memcpy
// CHECK: llvm.call @memrefCopy
func.func @copies(%a: memref<4xf32>, %b: memref<4xf32>, %gaps: memref<4xf32, strided<[2]>>) {
  memref.copy %a, %b : memref<4xf32> to memref<4xf32>
  memref.copy %a, %gaps : memref<4xf32> to memref<4xf32, strided<[2]>>
  return
}

// CHECK-LABEL: @slice_is_left
// CHECK-NEXT: memref.subview
// HINT: warning: 'memref.subview' was not lowered: run -expand-strided-metadata
func.func @slice_is_left(%a: memref<4xf32>) {
  %0 = memref.subview %a[0] [2] [1] : memref<4xf32> to memref<2xf32, strided<[1]>>
  return
}
