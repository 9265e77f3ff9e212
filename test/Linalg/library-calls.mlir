// RUN: gpuopt %s -convert-linalg-to-std | FileCheck %s

// CHECK: func.func private @linalg_fill_f32_view4xsxf32as3(
// CHECK: memref.cast
// CHECK: call @linalg_fill_f32_view4xsxf32as3
func.func @f(%x: f32, %m: memref<4x?xf32, 3>) {
  linalg.fill ins(%x : f32) outs(%m : memref<4x?xf32, 3>)
  return
}
