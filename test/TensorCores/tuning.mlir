// RUN: gpuopt %s -nvgpu-optimize-shared-memory -llvm-optimize-for-nvvm-target | FileCheck %s

// CHECK-LABEL: @short_rows
// CHECK-SAME: %[[ROW:[a-z0-9]*]]: index, %[[COLUMN:[a-z0-9]*]]: index
// CHECK: %[[LINE:.*]] = arith.andi %[[ROW]], %c6
// CHECK: %[[FLIPS:.*]] = arith.shli %[[LINE]], %c2
// CHECK: %[[MOVED:.*]] = arith.xori %[[COLUMN]], %[[FLIPS]]
// CHECK: nvgpu.device_async_copy %{{.*}}[%[[ROW]], %[[COLUMN]]], %{{.*}}[%[[ROW]], %[[MOVED]]]
// CHECK: %[[AGAIN:.*]] = arith.xori
// CHECK: nvgpu.ldmatrix %{{.*}}[%[[ROW]], %[[AGAIN]]]
func.func @short_rows(%from: memref<128x128xf16>, %row: index, %column: index) -> vector<4x2xf16> {
  %tile = memref.alloc() : memref<128x32xf16, 3>
  %copy = nvgpu.device_async_copy %from[%row, %column], %tile[%row, %column], 8 : memref<128x128xf16> to memref<128x32xf16, 3>
  %0 = nvgpu.ldmatrix %tile[%row, %column] {numTiles = 4 : i32, transpose = false} : memref<128x32xf16, 3> -> vector<4x2xf16>
  return %0 : vector<4x2xf16>
}

// CHECK-LABEL: @wide_elements
// CHECK: arith.shrui
// CHECK: memref.store
// CHECK: arith.andi %{{.*}}, %c15
// CHECK: memref.store
func.func @wide_elements(%x: f64, %row: index, %column: index) -> (f64, f64) {
  %narrow = memref.alloc() : memref<32x4xf64, #gpu.address_space<workgroup>>
  %wide = memref.alloc() : memref<2x32x32xf64, 3>
  memref.store %x, %narrow[%row, %column] : memref<32x4xf64, #gpu.address_space<workgroup>>
  memref.store %x, %wide[%column, %row, %column] : memref<2x32x32xf64, 3>
  %0 = memref.load %narrow[%column, %row] : memref<32x4xf64, #gpu.address_space<workgroup>>
  %1 = memref.load %wide[%row, %column, %row] : memref<2x32x32xf64, 3>
  return %0, %1 : f64, f64
}

// CHECK-LABEL: @divisions
// CHECK: nvvm.rcp.approx.ftz.f
// CHECK: llvm.fptrunc
// CHECK: llvm.fdiv {{.*}} : f32
llvm.func @divisions(%a: f16, %b: f16, %x: f32) -> f32 {
  %0 = llvm.fdiv %a, %b : f16
  %1 = llvm.fpext %0 : f16 to f32
  %2 = llvm.fdiv %x, %1 : f32
  llvm.return %2 : f32
}
