// RUN: gpuopt %s -finalize-memref-to-llvm | FileCheck %s
// RUN: gpuopt-run %s | FileCheck %s --check-prefix=OUT --match-full-lines
// RUN: %if mlir-runner %{ gpuopt %s -finalize-memref-to-llvm -convert-gpu-to-llvm | %runner | FileCheck %s --check-prefix=OUT --match-full-lines %}
// DIFFERS: mlir-opt promises that a reversed view's address never wraps, and ignores a shape's stride.

// CHECK-LABEL: @backwards
// CHECK: llvm.mul %{{.*}} overflow<nsw> :
// CHECK: llvm.getelementptr inbounds %
func.func @backwards(%m: memref<4xi32, strided<[-1], offset: 3>>, %i: index) {
  %0 = memref.load %m[%i] : memref<4xi32, strided<[-1], offset: 3>>
  vector.print %0 : i32
  return
}

// CHECK-LABEL: @either_way
// CHECK: llvm.mul %{{.*}} overflow<nsw> :
func.func @either_way(%m: memref<4xi32, strided<[?]>>, %i: index) -> i32 {
  %0 = memref.load %m[%i] : memref<4xi32, strided<[?]>>
  return %0 : i32
}

// CHECK-LABEL: @forwards
// CHECK: llvm.mul %{{.*}} overflow<nsw, nuw> :
func.func @forwards(%m: memref<?x?xi32>, %i: index) -> i32 {
  %0 = memref.load %m[%i, %i] : memref<?x?xi32>
  return %0 : i32
}

func.func @columns(%m: memref<4xi32>, %shape: memref<?xindex, strided<[2]>>) {
  %c1 = arith.constant 1 : index
  %0 = memref.reshape %m(%shape) : (memref<4xi32>, memref<?xindex, strided<[2]>>) -> memref<*xi32>
  %1 = memref.dim %0, %c1 : memref<*xi32>
  vector.print %1 : index
  return
}

memref.global "private" @cells : memref<4xi32> = dense<[10, 11, 12, 13]>
memref.global "private" @sizes : memref<3xindex> = dense<[1, 99, 4]>
func.func @main() {
  %c2 = arith.constant 2 : index
  %cells = memref.get_global @cells : memref<4xi32>
  %reversed = memref.reinterpret_cast %cells to offset: [3], sizes: [4], strides: [-1]
    : memref<4xi32> to memref<4xi32, strided<[-1], offset: 3>>
  // OUT: 11
  call @backwards(%reversed, %c2) : (memref<4xi32, strided<[-1], offset: 3>>, index) -> ()
  %sizes = memref.get_global @sizes : memref<3xindex>
  %shape = memref.reinterpret_cast %sizes to offset: [0], sizes: [%c2], strides: [2]
    : memref<3xindex> to memref<?xindex, strided<[2]>>
  // OUT-NEXT: 4
  call @columns(%cells, %shape) : (memref<4xi32>, memref<?xindex, strided<[2]>>) -> ()
  return
}
