// RUN: gpuopt %s -convert-vector-to-scf | FileCheck %s
// RUN: gpuopt %s -convert-vector-to-scf=full-unroll | FileCheck %s --check-prefix=UNROLLED

// CHECK-LABEL: @rows_go_through_a_buffer
// CHECK: %[[BUFFER:.*]] = memref.alloca() : memref<vector<2x4xf32>>
// CHECK: %[[ROWS:.*]] = vector.type_cast %[[BUFFER]]
// CHECK: scf.for %[[R:.*]] = %c0 to %c2
// CHECK: scf.if
// CHECK: %[[ROW:.*]] = vector.transfer_read {{.*}} vector<4xf32>
// CHECK-NEXT: memref.store %[[ROW]], %[[ROWS]][%[[R]]]
// CHECK-NEXT: else
// CHECK-NEXT: vector.broadcast %arg2
// CHECK: memref.load %[[BUFFER]][]
// UNROLLED-LABEL: @rows_go_through_a_buffer
// UNROLLED-NOT: scf.for
// UNROLLED: vector.insert %{{.*}}[0] : vector<4xf32> into vector<2x4xf32>
// UNROLLED: vector.insert %{{.*}}[1] : vector<4xf32> into vector<2x4xf32>
func.func @rows_go_through_a_buffer(%m: memref<?x?xf32>, %i: index, %p: f32) -> vector<2x4xf32> {
  %0 = vector.transfer_read %m[%i, %i], %p : memref<?x?xf32>, vector<2x4xf32>
  return %0 : vector<2x4xf32>
}

// CHECK-LABEL: @strided_elements_go_one_by_one
// CHECK: scf.for %[[LANE:.*]] = %c0 to %c4
// CHECK: %[[ELEMENT:.*]] = vector.extract %arg2[%[[LANE]]]
// CHECK-NEXT: memref.store %[[ELEMENT]]
func.func @strided_elements_go_one_by_one(%m: memref<?xf32, strided<[2]>>, %i: index, %v: vector<4xf32>) {
  vector.transfer_write %v, %m[%i] {in_bounds = [true]} : vector<4xf32>, memref<?xf32, strided<[2]>>
  return
}

// CHECK-LABEL: @print_in_a_loop
// CHECK: arith.extui %arg0 : vector<3xi1> to vector<3xi8>
// CHECK-NEXT: vector.print punctuation <open>
// CHECK: vector.print %{{.*}} : i8 punctuation <no_punctuation>
// CHECK: vector.print punctuation <comma>
// CHECK: vector.print punctuation <close>
func.func @print_in_a_loop(%v: vector<3xi1>) {
  vector.print %v : vector<3xi1>
  return
}
