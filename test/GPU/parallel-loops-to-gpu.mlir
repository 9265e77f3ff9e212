// RUN: gpuopt %s -gpu-map-parallel-loops -convert-parallel-loops-to-gpu | FileCheck %s
// RUN: gpuopt %s -gpu-map-parallel-loops=mapping-policy=innermost-first | FileCheck %s --check-prefix=MAP

// CHECK-LABEL: @tiles
// CHECK: %[[LIMIT:.*]] = arith.constant 32
// CHECK: %[[THREADS:.*]] = affine.apply #{{.*}}(%{{.*}}32{{.*}})
// CHECK: gpu.launch {{.*}} threads({{.*}}) in (%{{.*}} = %[[THREADS]],
// CHECK: %[[SIZE:.*]] = affine.min
// CHECK: %[[J:.*]] = affine.apply
// CHECK-NEXT: %[[IN:.*]] = arith.cmpi slt, %[[J]], %[[SIZE]]
// CHECK-NEXT: scf.if %[[IN]] {
// CHECK-NEXT: scf.for
// CHECK-NEXT: memref.store
// MAP: processor = sequential
// MAP: processor = thread_x
// MAP: processor = block_y{{.*}}processor = block_x
func.func @tiles(%m: memref<?x?x?x?xf32>, %n: index, %s: index, %x: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.parallel (%b, %t) = (%c0, %c0) to (%n, %n) step (%c1, %s) {
    %size = affine.min affine_map<(d0)[s0] -> (32, s0 - d0)>(%t)[%n]
    scf.parallel (%j) = (%c0) to (%size) step (%c1) {
      scf.parallel (%k) = (%c0) to (%n) step (%c1) {
        memref.store %x, %m[%b, %t, %j, %k] : memref<?x?x?x?xf32>
      }
    }
  }
  return
}
