// RUN: gpuopt %s --verify-roundtrip --pass-pipeline='builtin.module(tosa-to-mlprogram,tosa-to-scf)' | FileCheck %s

// CHECK: ml_program.global private mutable @v(dense<0.000000e+00> : tensor<2xf32>)

tosa.variable @v = dense<0.0> : tensor<2xf32>
tosa.variable @w {x.y} : tensor<?x2xf32>
// CHECK-LABEL: @f(
// CHECK: scf.if
// CHECK: scf.while
// CHECK: scf.condition
// CHECK: scf.for
// CHECK: tensor.insert_slice
// CHECK: ml_program.global_store @v
// CHECK: ml_program.global_load @v
// CHECK: {mode = NEAREST_NEIGHBOR}
func.func @f(%c: tensor<i1>, %a: tensor<2xf32>, %n: tensor<i32>, %v: tensor<1x4x3xf32>, %i: tensor<1x2xi32>, %u: tensor<1x2x3xf32>, %x: tensor<1x3x3x2xf32>, %one: tensor<1x1x1x2xf32>) {
  %0 = tosa.cond_if %c : tensor<i1> -> tensor<2xf32> {
    tosa.yield %a : tensor<2xf32>
  } else {
    tosa.yield %a : tensor<2xf32>
  } {x.y}
  %1:2 = tosa.cond_if %c (%p = %a) : tensor<i1> (tensor<2xf32>) -> (tensor<2xf32>, tensor<2xf32>) {
  ^bb0(%p: tensor<2xf32>):
    tosa.yield %p, %p : tensor<2xf32>, tensor<2xf32>
  } else {
  ^bb0(%p: tensor<2xf32>):
    tosa.yield %a, %p : tensor<2xf32>, tensor<2xf32>
  }
  %2 = tosa.while_loop (%k = %n) : (tensor<i32>) -> tensor<i32> {
    %g = tosa.greater %k, %n : (tensor<i32>, tensor<i32>) -> tensor<i1>
    tosa.yield %g : tensor<i1>
  } do {
  ^bb0(%k: tensor<i32>):
    tosa.yield %k : tensor<i32>
  } attributes {x.y}
  %3 = tosa.scatter %v, %i, %u : (tensor<1x4x3xf32>, tensor<1x2xi32>, tensor<1x2x3xf32>) -> tensor<1x4x3xf32>
  tosa.variable_write @v, %a : tensor<2xf32>
  %4 = tosa.variable_read @v : tensor<2xf32>
  %s = tosa.const_shape {values = dense<[2,1,2,1]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %z = tosa.const_shape {values = dense<0> : tensor<2xindex>} : () -> !tosa.shape<2>
  %5 = tosa.resize %x, %s, %z, %z {mode = NEAREST_NEIGHBOR} : (tensor<1x3x3x2xf32>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x5x5x2xf32>
  %6 = tosa.resize %x, %s, %z, %z {mode = BILINEAR} : (tensor<1x3x3x2xf32>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x5x5x2xf32>
  %7 = tosa.clamp %a {min_val = 0.0 : f32, max_val = 1.0 : f32, z.z = 1, a = 1, nan_mode = #tosa.nan_mode<IGNORE>} : (tensor<2xf32>) -> tensor<2xf32>
  %8 = tosa.maximum %a, %a : (tensor<2xf32>,tensor<2xf32>) -> tensor<2xf32>
  return
}
