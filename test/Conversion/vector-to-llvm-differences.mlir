// RUN: gpuopt %s -convert-vector-to-llvm 2> %t | FileCheck %s
// RUN: FileCheck %s --check-prefix=HINT < %t
// DIFFERS: mlir-opt miscompiles these.

// HINT: 'vector.transfer_write' was not lowered: {{.*}}run -convert-vector-to-scf first

// CHECK-LABEL: @column_is_bounded_by_the_rows
// CHECK: %[[ROWS:.*]] = arith.constant 3 : index
// CHECK: arith.subi %[[ROWS]], %arg1
func.func @column_is_bounded_by_the_rows(%m: memref<3x9xf32>, %i: index, %j: index, %v: vector<4xf32>) {
  vector.transfer_write %v, %m[%i, %j] {permutation_map = affine_map<(i, j) -> (i)>} : vector<4xf32>, memref<3x9xf32>
  return
}

// CHECK-LABEL: @masked_off_lanes_lose_to_any_number
// CHECK: %[[LEAST:.*]] = llvm.mlir.constant(dense<0xFF800000>
// CHECK: llvm.select %arg1, %arg0, %[[LEAST]]
func.func @masked_off_lanes_lose_to_any_number(%v: vector<4xf32>, %k: vector<4xi1>) -> f32 {
  %0 = vector.mask %k { vector.reduction <maximumf>, %v : vector<4xf32> into f32 } : vector<4xi1> -> f32
  return %0 : f32
}

// CHECK-LABEL: @scalable_rows_are_not_counted
// CHECK: vector.broadcast %arg0 : vector<2xf32> to vector<[4]x2xf32>
func.func @scalable_rows_are_not_counted(%v: vector<2xf32>) -> vector<[4]x2xf32> {
  %0 = vector.broadcast %v : vector<2xf32> to vector<[4]x2xf32>
  return %0 : vector<[4]x2xf32>
}

// CHECK-LABEL: @scalable_mask_bound
// CHECK: arith.constant 2147483647 : index
// CHECK: arith.minsi
func.func @scalable_mask_bound(%n: index) -> vector<[4]xi1> {
  %m = vector.create_mask %n : vector<[4]xi1>
  return %m : vector<[4]xi1>
}

// CHECK-LABEL: @bounds_become_a_mask
// CHECK: %[[SIZE:.*]] = memref.dim %arg0
// CHECK: arith.subi %[[SIZE]], %arg1
// CHECK: %[[MASK:.*]] = arith.cmpi sgt
// CHECK: llvm.intr.masked.store %arg2, %{{.*}}, %[[MASK]]
func.func @bounds_become_a_mask(%m: memref<?xi32>, %i: index, %v: vector<4xi32>) {
  vector.transfer_write %v, %m[%i] : vector<4xi32>, memref<?xi32>
  return
}
