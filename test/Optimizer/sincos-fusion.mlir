// RUN: gpuopt %s -math-sincos-fusion | FileCheck %s

// CHECK: %[[SIN:.*]], %[[COS:.*]] = math.sincos
// CHECK: %[[FAST:.*]] = math.cos
// CHECK: return %[[SIN]], %[[COS]], %[[FAST]]
func.func @f(%x: f32) -> (f32, f32, f32) {
  %c = math.cos %x : f32
  %fast = math.cos %x fastmath<fast> : f32
  %s = math.sin %x : f32
  return %s, %c, %fast : f32, f32, f32
}
