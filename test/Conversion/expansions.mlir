// RUN: gpuopt %s -math-uplift-to-fma -arith-emulate-unsupported-floats=source-types=bf16 -math-extend-to-supported-types -convert-math-to-libm -arith-expand -expand-realloc -memref-expand -lower-vector-mask -llvm-request-c-wrappers -set-llvm-module-datalayout=data-layout=e-i64:64 | filecheck %s

// CHECK: module attributes {llvm.data_layout = "e-i64:64"}
// CHECK: func.func private @sinf(f32) -> f32

// CHECK-LABEL: func.func @fused(
// CHECK-SAME: %[[A:.*]]: f64, %[[B:.*]]: f64) -> f64 attributes {llvm.emit_c_interface}
// CHECK-NEXT: call @fma(%[[A]], %[[A]], %[[B]])
func.func @fused(%a: f64, %b: f64) -> f64 {
  %0 = arith.mulf %a, %a fastmath<contract> : f64
  %1 = arith.addf %b, %0 fastmath<fast> : f64
  return %1 : f64
}

// CHECK-LABEL: func.func @narrow_floats(
// CHECK: %[[SUM:.*]] = arith.addf %{{.*}} : f32
// CHECK: call @sinf(%[[SUM]])
// CHECK: arith.truncf %{{.*}} fastmath<contract> : f32 to bf16
func.func @narrow_floats(%a: bf16) -> bf16 {
  %0 = arith.addf %a, %a : bf16
  %1 = math.sin %0 : bf16
  return %1 : bf16
}

// CHECK-LABEL: func.func @each_element(
// CHECK-COUNT-2: call @sinf(
func.func @each_element(%v: vector<2xf32>) -> vector<2xf32> {
  %0 = math.sin %v : vector<2xf32>
  return %0 : vector<2xf32>
}

// CHECK-LABEL: func.func @scaled(
// CHECK: %[[EXPONENT:.*]] = arith.truncf %{{.*}} : f32 to f8E8M0FNU
// CHECK: %[[SCALE:.*]] = arith.extf %[[EXPONENT]]
// CHECK: arith.mulf %{{.*}}, %[[SCALE]]
// CHECK: arith.divf
// CHECK: arith.cmpi ugt
// CHECK: arith.divsi
func.func @scaled(%x: f8E5M2, %scale: f32, %i: i32, %j: i32) -> (f8E5M2, i32) {
  %0 = arith.scaling_extf %x, %scale : f8E5M2, f32 to f32
  %1 = arith.scaling_truncf %0, %scale : f32, f32 to f8E5M2
  %2 = arith.maxui %i, %j : i32
  %3 = arith.floordivsi %2, %j : i32
  return %1, %3 : f8E5M2, i32
}

// CHECK-LABEL: func.func @grown(
// CHECK-SAME: %[[OLD:.*]]: memref<?xf32>, %[[SIZE:.*]]: index)
// CHECK: scf.if
// CHECK-NEXT: memref.alloc(%[[SIZE]])
// CHECK: memref.copy %[[OLD]]
// CHECK-NEXT: memref.dealloc %[[OLD]]
// CHECK: memref.reinterpret_cast %[[OLD]] to offset: [0], sizes: [%[[SIZE]]]
func.func @grown(%a: memref<?xf32>, %n: index) -> memref<?xf32> {
  %0 = memref.realloc %a(%n) : memref<?xf32> to memref<?xf32>
  return %0 : memref<?xf32>
}

// CHECK-LABEL: func.func @reshaped(
// CHECK: %[[COLUMNS:.*]] = memref.load
// CHECK: sizes: [4, %[[COLUMNS]]], strides: [%[[COLUMNS]], 1]
func.func @reshaped(%a: memref<*xf32>, %shape: memref<2xindex>) -> memref<4x?xf32> {
  %0 = memref.reshape %a(%shape) : (memref<*xf32>, memref<2xindex>) -> memref<4x?xf32>
  return %0 : memref<4x?xf32>
}

// CHECK-LABEL: func.func @masked(
// CHECK-SAME: %[[MASK:[a-z0-9]*]]: vector<4xi1>)
// CHECK-NEXT: %[[READ:.*]] = vector.transfer_read %{{.*}}, %[[MASK]] :
// CHECK-NEXT: vector.transfer_write %[[READ]], %{{.*}}, %[[MASK]] :
func.func @masked(%a: memref<?xf32>, %i: index, %pad: f32, %m: vector<4xi1>) {
  %0 = vector.mask %m { vector.transfer_read %a[%i], %pad : memref<?xf32>, vector<4xf32> } : vector<4xi1> -> vector<4xf32>
  vector.mask %m { vector.transfer_write %0, %a[%i] : vector<4xf32>, memref<?xf32> } : vector<4xi1>
  return
}
