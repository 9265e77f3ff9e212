// RUN: gpuopt %s -lower-affine | FileCheck %s

// CHECK-LABEL: @guarded_store
// CHECK: %[[END:.*]] = arith.minsi %arg1, %c64
// CHECK: scf.for %[[I:.*]] = %c0 to %[[END]] step %c2 {
// CHECK: %[[IN:.*]] = arith.cmpi sge
// CHECK: scf.if %[[IN]] {
// CHECK: %[[REM:.*]] = arith.remsi %[[I]], %c8
// CHECK: %[[MOD:.*]] = arith.select %{{.*}}, %{{.*}}, %[[REM]]
// CHECK: memref.store %arg2, %arg0[%[[MOD]]]
func.func @guarded_store(%m: memref<8xf32>, %n: index, %x: f32) {
  affine.for %i = 0 to min affine_map<()[s0] -> (s0, 64)>()[%n] step 2 {
    affine.if affine_set<(d0) : (d0 >= 4)>(%i) {
      affine.store %x, %m[%i mod 8] : memref<8xf32>
    }
  }
  return
}

// CHECK-LABEL: @product
// CHECK: %[[ONE:.*]] = arith.constant 1.0
// CHECK: scf.parallel {{.*}} init (%[[ONE]])
// CHECK: scf.reduce(%arg0 : f32)
// CHECK: arith.mulf
func.func @product(%x: f32) -> f32 {
  %0 = affine.parallel (%i) = (0) to (4) reduce ("mulf") -> f32 { affine.yield %x : f32 }
  return %0 : f32
}

// CHECK-LABEL: @digits
// CHECK: %[[ROW:.*]] = arith.floordivsi %arg0, %c8
// CHECK: return %[[ROW]]
func.func @digits(%a: index) -> (index, index) {
  %d:2 = affine.delinearize_index %a into (4, 8) : index, index
  return %d#0, %d#1 : index, index
}
