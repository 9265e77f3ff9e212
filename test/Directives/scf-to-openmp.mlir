// RUN: gpuopt %s -convert-scf-to-openmp=num-threads=4 -convert-openmp-to-llvm | FileCheck %s

// CHECK: omp.declare_reduction @[[SUM:.*]] : f32 init
// CHECK: llvm.atomicrmw fadd
// CHECK: omp.declare_reduction @[[MIN:.*]] : i32 init
// CHECK: llvm.mlir.constant(2147483647 : i32)
// CHECK: omp.declare_reduction @[[MAX:.*]] : f32 init
// CHECK: omp.parallel num_threads(
// CHECK: omp.loop_nest {{.*}} : i64 = {{.*}} collapse(2)
// CHECK: omp.wsloop reduction(@[[SUM]] {{.*}}, @[[MIN]] {{.*}}, @[[MAX]] {{.*}})
func.func @f(%n: index, %m: memref<?xf32>, %k: memref<?xi32>) -> (f32, i32, f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %z = arith.constant 0.0 : f32
  %zi = arith.constant 0 : i32
  scf.parallel (%i, %j) = (%c0, %c0) to (%n, %n) step (%c1, %c1) {
    scf.parallel (%l) = (%c0) to (%n) step (%c1) {
      memref.store %z, %m[%l] : memref<?xf32>
    }
  }
  %r:3 = scf.parallel (%i) = (%c0) to (%n) step (%c1) init (%z, %zi, %z) -> (f32, i32, f32) {
    %x = memref.load %m[%i] : memref<?xf32>
    %y = memref.load %k[%i] : memref<?xi32>
    scf.reduce(%x, %y, %x : f32, i32, f32) {
    ^bb0(%a: f32, %b: f32):
      %s = arith.addf %a, %b : f32
      scf.reduce.return %s : f32
    }, {
    ^bb0(%a: i32, %b: i32):
      %c = arith.cmpi slt, %a, %b : i32
      %s = arith.select %c, %a, %b : i32
      scf.reduce.return %s : i32
    }, {
    ^bb0(%a: f32, %b: f32):
      %c = arith.cmpf oge, %a, %b : f32
      %s = arith.select %c, %a, %b : f32
      scf.reduce.return %s : f32
    }
  }
  return %r#0, %r#1, %r#2 : f32, i32, f32
}
