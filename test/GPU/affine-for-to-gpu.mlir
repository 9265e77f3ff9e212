// RUN: gpuopt %s --pass-pipeline="builtin.module(func.func(convert-affine-for-to-gpu{gpu-block-dims=1 gpu-thread-dims=1}))" --mlir-print-local-scope 2>&1 | FileCheck %s

// CHECK-NOT: warning
// CHECK-LABEL: @twice
// CHECK: %[[ROWS:.*]] = arith.subi %c5,
// CHECK: %[[COLUMNS:.*]] = arith.subi %c7,
// CHECK: gpu.launch blocks(%[[X:[a-z0-9]*]], {{.*}} = %[[ROWS]], {{.*}} threads(%[[T:[a-z0-9]*]], {{.*}} = %[[COLUMNS]],
// CHECK-NEXT: %[[R:.*]] = arith.addi %{{.*}}, %[[X]]
// CHECK-NEXT: %[[C:.*]] = arith.addi %{{.*}}, %[[T]]
// CHECK-NEXT: affine.load %arg0[%[[R]], %[[C]]]
func.func @twice(%m: memref<5x7xi32>) {
  affine.for %r = 0 to 5 {
    affine.for %c = 0 to 7 {
      %v = affine.load %m[%r, %c] : memref<5x7xi32>
      %d = arith.addi %v, %v : i32
      affine.store %d, %m[%r, %c] : memref<5x7xi32>
    }
  }
  return
}

// CHECK-LABEL: @band
// CHECK: gpu.launch
// CHECK-NEXT: %[[R:.*]] = arith.addi
// CHECK: affine.for %{{.*}} = affine_map<(d0) -> (d0)>(%[[R]]) to affine_map<(d0) -> (d0 + 2)>(%[[R]])
func.func @band(%m: memref<4x4x6xi32>, %z: i32) {
  affine.for %r = 0 to 4 {
    affine.for %c = 0 to 4 {
      affine.for %k = affine_map<(d0) -> (d0)>(%r) to affine_map<(d0) -> (d0 + 2)>(%r) {
        memref.store %z, %m[%r, %c, %k] : memref<4x4x6xi32>
      }
    }
  }
  return
}
