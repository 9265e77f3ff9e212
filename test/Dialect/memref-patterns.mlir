// RUN: gpuopt %s -canonicalize --mlir-print-local-scope | FileCheck %s

func.func private @fill(memref<4xf32>)

// CHECK-LABEL: @buffer_leaves_an_inner_scope(
// CHECK-SAME: %[[C:[^:]*]]:
// CHECK-NEXT: %[[ALLOCA:.*]] = memref.alloca() : memref<4xf32>
// CHECK-NEXT: scf.if %[[C]] {
// CHECK-NEXT: memref.alloca_scope  {
// CHECK-NEXT: func.call @fill(%[[ALLOCA]]) : (memref<4xf32>) -> ()
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @buffer_leaves_an_inner_scope(%c: i1) {
  scf.if %c {
    memref.alloca_scope {
      %0 = memref.alloca() : memref<4xf32>
      func.call @fill(%0) : (memref<4xf32>) -> ()
    }
  }
  return
}

// CHECK-LABEL: @size_after_a_reshape(
// CHECK-SAME: %{{[^:]*}}: {{[^%]*}}, %[[SHAPE:[^:]*]]: {{[^%]*}}, %[[I:[^:]*]]:
// CHECK-NEXT: %[[LOAD:.*]] = memref.load %[[SHAPE]][%[[I]]] : memref<?xi32>
// CHECK-NEXT: %[[INDEX_CAST:.*]] = arith.index_cast %[[LOAD]] : i32 to index
// CHECK-NEXT: return %[[INDEX_CAST]]
func.func @size_after_a_reshape(%m: memref<*xf32>, %shape: memref<?xi32>, %i: index) -> index {
  %0 = memref.reshape %m(%shape) : (memref<*xf32>, memref<?xi32>) -> memref<*xf32>
  %1 = memref.dim %0, %i : memref<*xf32>
  return %1 : index
}

// CHECK-LABEL: @known_sizes(
// CHECK-SAME: %{{[^:]*}}: {{[^%]*}}, %[[M:[^:]*]]: {{[^%]*}}, %[[N:[^:]*]]:
// CHECK-NEXT: %[[C2:.*]] = arith.constant 2 : index
// CHECK-NEXT: return %[[M]], %[[N]], %[[C2]]
func.func @known_sizes(%bytes: memref<64xi8>, %m: index, %n: index) -> (index, index, index) {
  %zero = arith.constant 0 : index
  %0 = memref.alloc(%m) : memref<?x4xf32>
  %1 = memref.view %bytes[%zero][%n] : memref<64xi8> to memref<?xf32>
  %2 = memref.dim %0, %zero : memref<?x4xf32>
  %3 = memref.dim %1, %zero : memref<?xf32>
  %4 = memref.rank %0 : memref<?x4xf32>
  return %2, %3, %4 : index, index, index
}

// CHECK-LABEL: @known_stride(
// CHECK-SAME: %[[M:[^:]*]]:
// CHECK-NEXT: %[[C4:.*]] = arith.constant 4 : index
// CHECK-NEXT: %{{.*}}, %{{.*}}, %[[EXTRACT_STRIDED_METADATA:.*]]:2, %{{.*}}:2 = memref.extract_strided_metadata %[[M]] : memref<?x4xf32> -> memref<f32>, index, index, index, index, index
// CHECK-NEXT: return %[[EXTRACT_STRIDED_METADATA]]#0, %[[C4]]
func.func @known_stride(%m: memref<?x4xf32>) -> (index, index) {
  %base, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %m : memref<?x4xf32> -> memref<f32>, index, index, index, index, index
  return %sizes#0, %strides#0 : index, index
}

// CHECK-LABEL: @taken_apart_and_put_together(
// CHECK-SAME: %[[M:[^:]*]]: {{[^%]*}}, %[[N:[^:]*]]:
// CHECK-NEXT: %[[REINTERPRET_CAST:.*]] = memref.reinterpret_cast %[[M]] to offset: [0], sizes: [%[[N]]], strides: [1] : memref<?xf32> to memref<?xf32>
// CHECK-NEXT: return %[[M]], %[[REINTERPRET_CAST]]
func.func @taken_apart_and_put_together(%m: memref<?xf32>, %n: index) -> (memref<?xf32>, memref<?xf32>) {
  %base, %offset, %size, %stride = memref.extract_strided_metadata %m : memref<?xf32> -> memref<f32>, index, index, index
  %0 = memref.reinterpret_cast %base to offset: [0], sizes: [%size], strides: [1] : memref<f32> to memref<?xf32>
  %1 = memref.reinterpret_cast %base to offset: [0], sizes: [%n], strides: [1] : memref<f32> to memref<?xf32>
  return %0, %1 : memref<?xf32>, memref<?xf32>
}

// CHECK-LABEL: @constants_enter_the_type(
// CHECK-SAME: %[[M:[^:]*]]: {{[^%]*}}, %[[AT:[^:]*]]:
// CHECK-NEXT: %[[REINTERPRET_CAST:.*]] = memref.reinterpret_cast %[[M]] to offset: [0], sizes: [4], strides: [1] : memref<?xf32> to memref<4xf32, strided<[1]>>
// CHECK-NEXT: %[[CAST:.*]] = memref.cast %[[REINTERPRET_CAST]] : memref<4xf32, strided<[1]>> to memref<?xf32>
// CHECK-NEXT: %[[ALLOC:.*]] = memref.alloc() : memref<64xi8>
// CHECK-NEXT: %[[VIEW:.*]] = memref.view %[[ALLOC]][%[[AT]]][] : memref<64xi8> to memref<4xf32>
// CHECK-NEXT: %[[CAST_2:.*]] = memref.cast %[[VIEW]] : memref<4xf32> to memref<?xf32>
// CHECK-NEXT: return %[[CAST]], %[[CAST_2]]
func.func @constants_enter_the_type(%m: memref<?xf32>, %at: index) -> (memref<?xf32>, memref<?xf32>) {
  %four = arith.constant 4 : index
  %0 = memref.reinterpret_cast %m to offset: [0], sizes: [%four], strides: [1] : memref<?xf32> to memref<?xf32>
  %bytes = memref.alloc() : memref<64xi8>
  %any = memref.cast %bytes : memref<64xi8> to memref<?xi8>
  %1 = memref.view %any[%at][%four] : memref<?xi8> to memref<?xf32>
  return %0, %1 : memref<?xf32>, memref<?xf32>
}

// CHECK-LABEL: @regrouped_before_the_cast(
// CHECK-SAME: %[[M:[^:]*]]: {{[^%]*}}, %[[FLAT:[^:]*]]:
// CHECK-NEXT: %[[COLLAPSE_SHAPE:.*]] = memref.collapse_shape %[[M]] {{\[\[}}0, 1]] : memref<2x4xf32> into memref<8xf32>
// CHECK-NEXT: %[[CAST:.*]] = memref.cast %[[COLLAPSE_SHAPE]] : memref<8xf32> to memref<?xf32>
// CHECK-NEXT: %[[EXPAND_SHAPE:.*]] = memref.expand_shape %[[FLAT]] {{\[\[}}0, 1]] output_shape [2, 4] : memref<8xf32> into memref<2x4xf32>
// CHECK-NEXT: %[[CAST_2:.*]] = memref.cast %[[EXPAND_SHAPE]] : memref<2x4xf32> to memref<?x4xf32>
// CHECK-NEXT: return %[[CAST]], %[[CAST_2]]
func.func @regrouped_before_the_cast(%m: memref<2x4xf32>, %flat: memref<8xf32>) -> (memref<?xf32>, memref<?x4xf32>) {
  %two = arith.constant 2 : index
  %0 = memref.cast %m : memref<2x4xf32> to memref<?x4xf32>
  %1 = memref.collapse_shape %0 [[0, 1]] : memref<?x4xf32> into memref<?xf32>
  %2 = memref.cast %flat : memref<8xf32> to memref<?xf32>
  %3 = memref.expand_shape %2 [[0, 1]] output_shape [%two, 4] : memref<?xf32> into memref<?x4xf32>
  return %1, %3 : memref<?xf32>, memref<?x4xf32>
}

// CHECK-LABEL: @there_and_back(
// CHECK-SAME: %[[M:[^:]*]]:
// CHECK-NEXT: return %[[M]]
func.func @there_and_back(%m: memref<4xf32>) -> memref<4xf32> {
  %0 = memref.memory_space_cast %m : memref<4xf32> to memref<4xf32, 1>
  %1 = memref.memory_space_cast %0 : memref<4xf32, 1> to memref<4xf32>
  %2 = memref.subview %1[0] [4] [1] : memref<4xf32> to memref<4xf32>
  return %2 : memref<4xf32>
}

// CHECK-LABEL: @assumed_twice(
// CHECK-SAME: %[[M:[^:]*]]:
// CHECK-NEXT: %[[ASSUME_ALIGNMENT:.*]] = memref.assume_alignment %[[M]], 16 : memref<4xf32>
// CHECK-NEXT: return %[[ASSUME_ALIGNMENT]]
func.func @assumed_twice(%m: memref<4xf32>) -> memref<4xf32> {
  %0 = memref.assume_alignment %m, 16 : memref<4xf32>
  %1 = memref.assume_alignment %0, 16 : memref<4xf32>
  return %1 : memref<4xf32>
}

// CHECK-LABEL: @transposed_twice(
// CHECK-SAME: %[[M:[^:]*]]:
// CHECK-NEXT: %[[TRANSPOSE:.*]] = memref.transpose %[[M]] (d0, d1, d2) -> (d2, d1, d0) : memref<2x3x4xf32> to memref<4x3x2xf32, strided<[1, 4, 12]>>
// CHECK-NEXT: return %[[TRANSPOSE]]
func.func @transposed_twice(%m: memref<2x3x4xf32>) -> memref<4x3x2xf32, strided<[1, 4, 12]>> {
  %0 = memref.transpose %m (a, b, c) -> (b, c, a) : memref<2x3x4xf32> to memref<3x4x2xf32, strided<[4, 1, 12]>>
  %1 = memref.transpose %0 (a, b, c) -> (b, a, c) : memref<3x4x2xf32, strided<[4, 1, 12]>> to memref<4x3x2xf32, strided<[1, 4, 12]>>
  return %1 : memref<4x3x2xf32, strided<[1, 4, 12]>>
}
