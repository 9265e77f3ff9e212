// RUN: gpuopt %s -flatten-memref | FileCheck %s

// CHECK: memref.alloc() : memref<32xf32, strided<[1]>>
// CHECK: memref.load %{{.*}}[%{{[^,]*}}] : memref<?xf32, strided<[1], offset: ?>>
// CHECK: vector.load %{{.*}}[%{{[^,]*}}] : memref<32xf32, strided<[1]>>
// CHECK: vector.transfer_write {{.*}} memref<32xf32, strided<[1]>>
func.func @f(%m: memref<4x?xf32, strided<[?, 1], offset: ?>>, %i: index) {
  %a = memref.alloc() : memref<4x8xf32>
  %l = memref.load %m[%i, %i] : memref<4x?xf32, strided<[?, 1], offset: ?>>
  memref.store %l, %a[%i, %i] : memref<4x8xf32>
  %v = vector.load %a[%i, %i] : memref<4x8xf32>, vector<2xf32>
  vector.transfer_write %v, %a[%i, %i] {in_bounds = [true]} : vector<2xf32>, memref<4x8xf32>
  vector.print %v : vector<2xf32>
  return
}
