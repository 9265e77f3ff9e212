// RUN: gpuopt %s -affine-raise-from-memref -canonicalize | FileCheck %s

// CHECK: affine.load %{{.*}}[%{{.*}} * 2 + symbol(%{{.*}})]
// CHECK: memref.store
// CHECK: affine.store
func.func @f(%m: memref<?xf32>, %n: index) {
  %c2 = arith.constant 2 : index
  affine.for %i = 0 to 8 {
    %twice = arith.muli %i, %c2 : index
    %at = arith.addi %twice, %n : index
    %x = memref.load %m[%at] : memref<?xf32>
    %square = arith.muli %i, %i : index
    memref.store %x, %m[%square] : memref<?xf32>
    memref.store %x, %m[%i] : memref<?xf32>
  }
  return
}
