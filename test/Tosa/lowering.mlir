// RUN: gpuopt %s --split-input-file --pass-pipeline='builtin.module(func.func(tosa-to-linalg-named,tosa-to-linalg,tosa-to-tensor,tosa-to-arith{include-apply-rescale}))' | FileCheck %s
// RUN: gpuopt %s --split-input-file --verify-roundtrip -o %t
// DIFFERS: mlir-opt starts a float maximum from a finite value.

// CHECK-LABEL: @floats(
// CHECK: math.absf
// CHECK: arith.negf
// CHECK: math.exp
// CHECK: arith.divf
// CHECK: arith.cmpf uno
// CHECK: arith.cmpf oge
func.func @floats(%a: tensor<2xf32>, %b: tensor<2xf32>, %c: tensor<2xi1>) {
  %s = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %z = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %0 = tosa.abs %a : (tensor<2xf32>) -> tensor<2xf32>
  %1 = tosa.ceil %a : (tensor<2xf32>) -> tensor<2xf32>
  %2 = tosa.floor %a : (tensor<2xf32>) -> tensor<2xf32>
  %3 = tosa.cos %a : (tensor<2xf32>) -> tensor<2xf32>
  %4 = tosa.sin %a : (tensor<2xf32>) -> tensor<2xf32>
  %5 = tosa.exp %a : (tensor<2xf32>) -> tensor<2xf32>
  %6 = tosa.log %a : (tensor<2xf32>) -> tensor<2xf32>
  %7 = tosa.rsqrt %a : (tensor<2xf32>) -> tensor<2xf32>
  %8 = tosa.reciprocal %a : (tensor<2xf32>) -> tensor<2xf32>
  %9 = tosa.erf %a : (tensor<2xf32>) -> tensor<2xf32>
  %10 = tosa.tanh %a : (tensor<2xf32>) -> tensor<2xf32>
  %11 = tosa.sigmoid %a : (tensor<2xf32>) -> tensor<2xf32>
  %12 = tosa.identity %a : (tensor<2xf32>) -> tensor<2xf32>
  %13 = tosa.add %a, %b : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  %14 = tosa.sub %a, %b : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  %15 = tosa.pow %a, %b : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  %16 = tosa.maximum %a, %b : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  %17 = tosa.minimum %a, %b : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  %18 = tosa.mul %a, %b, %s : (tensor<2xf32>, tensor<2xf32>, tensor<1xi8>) -> tensor<2xf32>
  %19 = tosa.negate %a, %z, %z : (tensor<2xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<2xf32>
  %20 = tosa.maximum %a, %b {nan_mode = IGNORE} : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  %21 = tosa.clamp %a {min_val = 0.0 : f32, max_val = 6.0 : f32} : (tensor<2xf32>) -> tensor<2xf32>
  %22 = tosa.clamp %a {min_val = 0.0 : f32, max_val = 6.0 : f32, nan_mode = IGNORE} : (tensor<2xf32>) -> tensor<2xf32>
  %23 = tosa.select %c, %a, %b : (tensor<2xi1>, tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  %24 = tosa.equal %a, %b : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xi1>
  %25 = tosa.greater %a, %b : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xi1>
  %26 = tosa.greater_equal %a, %b : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xi1>
  return
}

// -----
// CHECK-LABEL: @integers(
// CHECK: math.ctlz
// CHECK: arith.shrsi
// CHECK: arith.extsi {{.*}} i32 to i64
// CHECK: arith.cmpi sge
func.func @integers(%a: tensor<2xi32>, %b: tensor<2xi32>, %c: tensor<2xi1>, %h: tensor<2xi8>, %k: tensor<1xi8>) {
  %s = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %t = "tosa.const"() <{values = dense<3> : tensor<1xi8>}> : () -> tensor<1xi8>
  %z = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %0 = tosa.abs %a : (tensor<2xi32>) -> tensor<2xi32>
  %1 = tosa.bitwise_not %a : (tensor<2xi32>) -> tensor<2xi32>
  %2 = tosa.clz %a : (tensor<2xi32>) -> tensor<2xi32>
  %3 = tosa.add %a, %b : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  %4 = tosa.sub %a, %b : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  %5 = tosa.intdiv %a, %b : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  %6 = tosa.maximum %a, %b : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  %7 = tosa.minimum %a, %b : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  %8 = tosa.bitwise_and %a, %b : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  %9 = tosa.bitwise_or %a, %b : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  %10 = tosa.bitwise_xor %a, %b : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  %11 = tosa.logical_left_shift %a, %b : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  %12 = tosa.logical_right_shift %a, %b : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  %13 = tosa.logical_and %c, %c : (tensor<2xi1>, tensor<2xi1>) -> tensor<2xi1>
  %14 = tosa.logical_or %c, %c : (tensor<2xi1>, tensor<2xi1>) -> tensor<2xi1>
  %15 = tosa.logical_xor %c, %c : (tensor<2xi1>, tensor<2xi1>) -> tensor<2xi1>
  %16 = tosa.logical_not %c : (tensor<2xi1>) -> tensor<2xi1>
  %17 = tosa.arithmetic_right_shift %a, %b {round = false} : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  %18 = tosa.arithmetic_right_shift %a, %b {round = true} : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  %19 = tosa.mul %a, %b, %s : (tensor<2xi32>, tensor<2xi32>, tensor<1xi8>) -> tensor<2xi32>
  %20 = tosa.mul %a, %b, %t : (tensor<2xi32>, tensor<2xi32>, tensor<1xi8>) -> tensor<2xi32>
  %21 = tosa.mul %a, %b, %k : (tensor<2xi32>, tensor<2xi32>, tensor<1xi8>) -> tensor<2xi32>
  %22 = tosa.mul %h, %h, %s : (tensor<2xi8>, tensor<2xi8>, tensor<1xi8>) -> tensor<2xi32>
  %23 = tosa.mul %h, %h, %t : (tensor<2xi8>, tensor<2xi8>, tensor<1xi8>) -> tensor<2xi32>
  %24 = tosa.negate %a, %z, %z : (tensor<2xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<2xi32>
  %25 = tosa.negate %h, %t, %s : (tensor<2xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<2xi8>
  %26 = tosa.negate %h, %k, %k : (tensor<2xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<2xi8>
  %27 = tosa.clamp %h {min_val = -3 : i8, max_val = 9 : i8} : (tensor<2xi8>) -> tensor<2xi8>
  %28 = tosa.equal %a, %b : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi1>
  %29 = tosa.greater %a, %b : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi1>
  %30 = tosa.greater_equal %a, %b : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi1>
  return
}

// -----
// CHECK-LABEL: @casts(
// CHECK: math.roundeven
// CHECK: arith.fptosi
// CHECK: arith.uitofp
func.func @casts(%f: tensor<2xf32>, %h: tensor<2xf16>, %i: tensor<2xi32>, %c: tensor<2xi1>, %u: tensor<2xui8>) {
  %0 = tosa.cast %f : (tensor<2xf32>) -> tensor<2xf16>
  %1 = tosa.cast %h : (tensor<2xf16>) -> tensor<2xf32>
  %2 = tosa.cast %f : (tensor<2xf32>) -> tensor<2xi1>
  %3 = tosa.cast %f : (tensor<2xf32>) -> tensor<2xi8>
  %4 = tosa.cast %f : (tensor<2xf32>) -> tensor<2xi32>
  %5 = tosa.cast %h : (tensor<2xf16>) -> tensor<2xi32>
  %6 = tosa.cast %i : (tensor<2xi32>) -> tensor<2xf32>
  %7 = tosa.cast %i : (tensor<2xi32>) -> tensor<2xi1>
  %8 = tosa.cast %i : (tensor<2xi32>) -> tensor<2xi8>
  %9 = tosa.cast %i : (tensor<2xi32>) -> tensor<2xi64>
  %10 = tosa.cast %c : (tensor<2xi1>) -> tensor<2xi32>
  %11 = tosa.cast %c : (tensor<2xi1>) -> tensor<2xf32>
  return
}

// -----
// CHECK-LABEL: @broadcasts(
// CHECK: arith.maxui
// CHECK: scf.if
func.func @broadcasts(%a: tensor<1x3xf32>, %b: tensor<2x1xf32>, %c: tensor<?x?xf32>, %d: tensor<?x3xf32>, %s: tensor<f32>) {
  %0 = tosa.add %a, %b : (tensor<1x3xf32>, tensor<2x1xf32>) -> tensor<2x3xf32>
  %1 = tosa.add %c, %d : (tensor<?x?xf32>, tensor<?x3xf32>) -> tensor<?x?xf32>
  %2 = tosa.sub %a, %d : (tensor<1x3xf32>, tensor<?x3xf32>) -> tensor<?x3xf32>
  %3 = tosa.add %s, %s : (tensor<f32>, tensor<f32>) -> tensor<f32>
  %4 = tosa.abs %c : (tensor<?x?xf32>) -> tensor<2x3xf32>
  return
}

// -----
// CHECK-LABEL: @reductions(
// CHECK: linalg.reduce
// CHECK: tensor.expand_shape
// CHECK: linalg.select
// CHECK: linalg.index 1
func.func @reductions(%a: tensor<2x3xf32>, %d: tensor<?x3x?xf32>, %i: tensor<2x3xi32>, %c: tensor<2x3xi1>) {
  %0 = tosa.reduce_sum %a {axis = 1 : i32} : (tensor<2x3xf32>) -> tensor<2x1xf32>
  %1 = tosa.reduce_sum %i {axis = 0 : i32} : (tensor<2x3xi32>) -> tensor<1x3xi32>
  %2 = tosa.reduce_product %a {axis = 1 : i32} : (tensor<2x3xf32>) -> tensor<2x1xf32>
  %3 = tosa.reduce_product %i {axis = 0 : i32} : (tensor<2x3xi32>) -> tensor<1x3xi32>
  %4 = tosa.reduce_max %a {axis = 1 : i32} : (tensor<2x3xf32>) -> tensor<2x1xf32>
  %5 = tosa.reduce_max %i {axis = 0 : i32} : (tensor<2x3xi32>) -> tensor<1x3xi32>
  %6 = tosa.reduce_min %a {axis = 1 : i32} : (tensor<2x3xf32>) -> tensor<2x1xf32>
  %7 = tosa.reduce_min %i {axis = 0 : i32} : (tensor<2x3xi32>) -> tensor<1x3xi32>
  %8 = tosa.reduce_all %c {axis = 0 : i32} : (tensor<2x3xi1>) -> tensor<1x3xi1>
  %9 = tosa.reduce_any %c {axis = 0 : i32} : (tensor<2x3xi1>) -> tensor<1x3xi1>
  %10 = tosa.reduce_sum %d {axis = 1 : i32} : (tensor<?x3x?xf32>) -> tensor<?x1x?xf32>
  %11 = tosa.reduce_max %a {axis = 1 : i32, nan_mode = IGNORE} : (tensor<2x3xf32>) -> tensor<2x1xf32>
  %12 = tosa.argmax %a {axis = 1 : i32} : (tensor<2x3xf32>) -> tensor<2xi32>
  %13 = tosa.argmax %a {axis = 1 : i32, nan_mode = IGNORE} : (tensor<2x3xf32>) -> tensor<2xi32>
  %14 = tosa.argmax %i {axis = 0 : i32} : (tensor<2x3xi32>) -> tensor<3xi32>
  %15 = tosa.argmax %d {axis = 1 : i32} : (tensor<?x3x?xf32>) -> tensor<?x?xi32>
  return
}

// -----
// CHECK-LABEL: @narrow_sum(
// CHECK: arith.extf
// CHECK: arith.truncf
func.func @narrow_sum(%a: tensor<2x3xbf16>) {
  %0 = tosa.reduce_sum %a {axis = 1 : i32} : (tensor<2x3xbf16>) -> tensor<2x1xbf16>
  return
}

// -----
// CHECK-LABEL: @movement(
// CHECK: tensor.extract
// CHECK: tensor<2x2x1x3xf32> into tensor<4x3xf32>
// CHECK: linalg.transpose
func.func @movement(%a: tensor<2x3xf32>, %d: tensor<?x3xf32>, %v: tensor<2x4x3xf32>, %i: tensor<2x5xi32>, %w: tensor<?x4x?xf32>, %j: tensor<?x?xi32>) {
  %m = tosa.const_shape {values = dense<[2, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %0 = tosa.reverse %a {axis = 1 : i32} : (tensor<2x3xf32>) -> tensor<2x3xf32>
  %1 = tosa.reverse %d {axis = 0 : i32} : (tensor<?x3xf32>) -> tensor<?x3xf32>
  %2 = tosa.tile %a, %m : (tensor<2x3xf32>, !tosa.shape<2>) -> tensor<4x3xf32>
  %3 = tosa.tile %d, %m : (tensor<?x3xf32>, !tosa.shape<2>) -> tensor<?x3xf32>
  %4 = tosa.gather %v, %i : (tensor<2x4x3xf32>, tensor<2x5xi32>) -> tensor<2x5x3xf32>
  %5 = tosa.gather %w, %j : (tensor<?x4x?xf32>, tensor<?x?xi32>) -> tensor<?x?x?xf32>
  %6 = tosa.transpose %a {perms = array<i32: 1, 0>} : (tensor<2x3xf32>) -> tensor<3x2xf32>
  %7 = tosa.transpose %d {perms = array<i32: 1, 0>} : (tensor<?x3xf32>) -> tensor<3x?xf32>
  return
}

// -----
// CHECK-LABEL: @reshapes(
// CHECK: tensor<2x3xf32> into tensor<2x1x3x1xf32>
// CHECK: arith.divsi
func.func @reshapes(%a: tensor<2x3xf32>, %d: tensor<?x3xf32>, %s: tensor<f32>, %o: tensor<1x1xf32>, %e: tensor<2x?x4xf32>) {
  %six = tosa.const_shape {values = dense<6> : tensor<1xindex>} : () -> !tosa.shape<1>
  %swap = tosa.const_shape {values = dense<[3, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %more = tosa.const_shape {values = dense<[2, 1, 3, 1]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %rest = tosa.const_shape {values = dense<[-1, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %ones = tosa.const_shape {values = dense<1> : tensor<2xindex>} : () -> !tosa.shape<2>
  %none = tosa.const_shape {values = dense<> : tensor<0xindex>} : () -> !tosa.shape<0>
  %three = tosa.const_shape {values = dense<[2, 4, -1]> : tensor<3xindex>} : () -> !tosa.shape<3>
  %0 = tosa.reshape %a, %six : (tensor<2x3xf32>, !tosa.shape<1>) -> tensor<6xf32>
  %1 = tosa.reshape %a, %swap : (tensor<2x3xf32>, !tosa.shape<2>) -> tensor<3x2xf32>
  %2 = tosa.reshape %a, %more : (tensor<2x3xf32>, !tosa.shape<4>) -> tensor<2x1x3x1xf32>
  %3 = tosa.reshape %a, %rest : (tensor<2x3xf32>, !tosa.shape<2>) -> tensor<?x2xf32>
  %4 = tosa.reshape %d, %rest : (tensor<?x3xf32>, !tosa.shape<2>) -> tensor<?x2xf32>
  %5 = tosa.reshape %d, %swap : (tensor<?x3xf32>, !tosa.shape<2>) -> tensor<3x2xf32>
  %6 = tosa.reshape %s, %ones : (tensor<f32>, !tosa.shape<2>) -> tensor<1x1xf32>
  %7 = tosa.reshape %o, %none : (tensor<1x1xf32>, !tosa.shape<0>) -> tensor<f32>
  %8 = tosa.reshape %e, %three : (tensor<2x?x4xf32>, !tosa.shape<3>) -> tensor<2x4x?xf32>
  return
}

// -----
// CHECK-LABEL: @parts(
// CHECK: tensor.extract_slice %{{.*}}[1, 0] [1, 2]
// CHECK: tensor.pad
// CHECK: tensor.insert_slice
func.func @parts(%a: tensor<2x3xf32>, %d: tensor<?x3xf32>, %p: tensor<1xf32>) {
  %at = tosa.const_shape {values = dense<[1, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %size = tosa.const_shape {values = dense<[1, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %rest = tosa.const_shape {values = dense<[-1, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %pad = tosa.const_shape {values = dense<[1, 2, 0, 1]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %z = "tosa.const"() <{values = dense<1.5> : tensor<1xf32>}> : () -> tensor<1xf32>
  %0 = tosa.slice %a, %at, %size : (tensor<2x3xf32>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x2xf32>
  %1 = tosa.slice %d, %at, %rest : (tensor<?x3xf32>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<?x2xf32>
  %2 = tosa.pad %a, %pad, %z : (tensor<2x3xf32>, !tosa.shape<4>, tensor<1xf32>) -> tensor<5x4xf32>
  %3 = tosa.pad %d, %pad, %p : (tensor<?x3xf32>, !tosa.shape<4>, tensor<1xf32>) -> tensor<?x4xf32>
  %4 = tosa.concat %a, %a {axis = 0 : i32} : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<4x3xf32>
  %5 = tosa.concat %d, %d, %a {axis = 0 : i32} : (tensor<?x3xf32>, tensor<?x3xf32>, tensor<2x3xf32>) -> tensor<?x3xf32>
  %6 = tosa.concat %d, %d {axis = 1 : i32} : (tensor<?x3xf32>, tensor<?x3xf32>) -> tensor<?x6xf32>
  return
}

// -----
// CHECK-LABEL: @matmuls(
// CHECK: linalg.batch_matmul
// CHECK: linalg.quantized_batch_matmul
func.func @matmuls(%a: tensor<1x2x3xf32>, %b: tensor<1x3x4xf32>, %c: tensor<?x?x3xf32>, %d: tensor<?x3x?xf32>, %p: tensor<1x2x3xi8>, %q: tensor<1x3x4xi8>) {
  %z = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %y = "tosa.const"() <{values = dense<2> : tensor<1xi8>}> : () -> tensor<1xi8>
  %0 = tosa.matmul %a, %b, %z, %z : (tensor<1x2x3xf32>, tensor<1x3x4xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x2x4xf32>
  %1 = tosa.matmul %c, %d, %z, %z : (tensor<?x?x3xf32>, tensor<?x3x?xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<?x?x?xf32>
  %2 = tosa.matmul %p, %q, %y, %y : (tensor<1x2x3xi8>, tensor<1x3x4xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x2x4xi32>
  return
}

// -----
// CHECK-LABEL: @convolutions(
// CHECK: linalg.conv_2d_nhwc_fhwc_q
// CHECK: linalg.conv_3d_ndhwc_dhwcf
// CHECK: linalg.depthwise_conv_2d_nhwc_hwcm_q
func.func @convolutions(%x: tensor<1x5x5x2xf32>, %w: tensor<4x3x3x2xf32>, %b: tensor<4xf32>, %one: tensor<1xf32>, %d: tensor<?x?x5x2xf32>, %p: tensor<1x5x5x2xi8>, %q: tensor<4x3x3x2xi8>, %r: tensor<4xi32>, %dw: tensor<3x3x2x2xf32>, %dq: tensor<3x3x2x2xi8>, %v: tensor<1x4x4x4x2xf32>, %vw: tensor<4x2x2x2x2xf32>) {
  %z = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %y = "tosa.const"() <{values = dense<2> : tensor<1xi8>}> : () -> tensor<1xi8>
  %0 = tosa.conv2d %x, %w, %b, %z, %z {acc_type = f32, pad = array<i64: 1, 1, 1, 1>, stride = array<i64: 2, 2>, dilation = array<i64: 1, 1>} : (tensor<1x5x5x2xf32>, tensor<4x3x3x2xf32>, tensor<4xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x3x3x4xf32>
  %1 = tosa.conv2d %d, %w, %one, %z, %z {acc_type = f32, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>} : (tensor<?x?x5x2xf32>, tensor<4x3x3x2xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<?x?x3x4xf32>
  %2 = tosa.conv2d %p, %q, %r, %y, %y {acc_type = i32, pad = array<i64: 1, 1, 0, 0>, stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>} : (tensor<1x5x5x2xi8>, tensor<4x3x3x2xi8>, tensor<4xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x5x3x4xi32>
  %3 = tosa.conv3d %v, %vw, %b, %z, %z {acc_type = f32, pad = array<i64: 0, 0, 0, 0, 0, 0>, stride = array<i64: 1, 1, 1>, dilation = array<i64: 1, 1, 1>} : (tensor<1x4x4x4x2xf32>, tensor<4x2x2x2x2xf32>, tensor<4xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x3x3x3x4xf32>
  %4 = tosa.depthwise_conv2d %x, %dw, %b, %z, %z {acc_type = f32, pad = array<i64: 1, 1, 1, 1>, stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>} : (tensor<1x5x5x2xf32>, tensor<3x3x2x2xf32>, tensor<4xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x5x5x4xf32>
  %5 = tosa.depthwise_conv2d %d, %dw, %one, %z, %z {acc_type = f32, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>} : (tensor<?x?x5x2xf32>, tensor<3x3x2x2xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<?x?x3x4xf32>
  %6 = tosa.depthwise_conv2d %p, %dq, %r, %y, %y {acc_type = i32, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>} : (tensor<1x5x5x2xi8>, tensor<3x3x2x2xi8>, tensor<4xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x3x3x4xi32>
  return
}

// -----
// CHECK-LABEL: @pools(
// CHECK: linalg.pooling_nhwc_max
// CHECK: linalg.pooling_nhwc_sum
// CHECK: math.ctlz
func.func @pools(%x: tensor<1x4x4x2xf32>, %d: tensor<?x?x4x2xf32>, %p: tensor<1x4x4x2xi8>) {
  %z = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %y = "tosa.const"() <{values = dense<2> : tensor<1xi8>}> : () -> tensor<1xi8>
  %0 = tosa.max_pool2d %x {kernel = array<i64: 2, 2>, pad = array<i64: 1, 0, 0, 1>, stride = array<i64: 1, 1>} : (tensor<1x4x4x2xf32>) -> tensor<1x4x4x2xf32>
  %1 = tosa.max_pool2d %d {kernel = array<i64: 2, 2>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<?x?x4x2xf32>) -> tensor<?x?x3x2xf32>
  %2 = tosa.max_pool2d %x {kernel = array<i64: 2, 2>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>, nan_mode = IGNORE} : (tensor<1x4x4x2xf32>) -> tensor<1x3x3x2xf32>
  %3 = tosa.max_pool2d %p {kernel = array<i64: 2, 2>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<1x4x4x2xi8>) -> tensor<1x3x3x2xi8>
  %4 = tosa.avg_pool2d %x, %z, %z {acc_type = f32, kernel = array<i64: 2, 2>, pad = array<i64: 1, 0, 0, 1>, stride = array<i64: 1, 1>} : (tensor<1x4x4x2xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x4x4x2xf32>
  %5 = tosa.avg_pool2d %p, %y, %y {acc_type = i32, kernel = array<i64: 2, 2>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<1x4x4x2xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x3x3x2xi8>
  return
}

// -----
// CHECK-LABEL: @scales(
// CHECK: arith.constant 255 : i32
// CHECK: arith.constant 128 : index
func.func @scales(%a: tensor<2xi8>, %t: tensor<256xi8>, %v: i32, %n: i8) {
  %m = "tosa.const"() <{values = dense<19689> : tensor<1xi32>}> : () -> tensor<1xi32>
  %s = "tosa.const"() <{values = dense<15> : tensor<1xi8>}> : () -> tensor<1xi8>
  %ms = "tosa.const"() <{values = dense<[3, 4]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %ss = "tosa.const"() <{values = dense<[33, 4]> : tensor<2xi8>}> : () -> tensor<2xi8>
  %y = "tosa.const"() <{values = dense<2> : tensor<1xi8>}> : () -> tensor<1xi8>
  %0 = tosa.rescale %a, %m, %s, %y, %y {scale32 = true, rounding_mode = SINGLE_ROUND, per_channel = false, input_unsigned = false, output_unsigned = false} : (tensor<2xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<2xi8>
  %1 = tosa.rescale %a, %ms, %ss, %y, %y {scale32 = true, rounding_mode = DOUBLE_ROUND, per_channel = true, input_unsigned = true, output_unsigned = true} : (tensor<2xi8>, tensor<2xi32>, tensor<2xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<2xi8>
  %2 = tosa.table %a, %t : (tensor<2xi8>, tensor<256xi8>) -> tensor<2xi8>
  %3 = tosa.apply_scale %v, %v, %n {rounding_mode = DOUBLE_ROUND} : (i32, i32, i8) -> i32
  return
}

// -----
// CHECK-LABEL: @unsigned(
// CHECK: arith.uitofp
// CHECK: arith.maxui
// CHECK: linalg.pooling_nhwc_max_unsigned
func.func @unsigned(%u: tensor<2xui8>, %p: tensor<1x4x4x2xui8>, %i: tensor<2xi8>, %f: tensor<2xf32>) {
  %s = tosa.const_shape {values = dense<[1, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %m = "tosa.const"() <{values = dense<19689> : tensor<1xi32>}> : () -> tensor<1xi32>
  %n = "tosa.const"() <{values = dense<15> : tensor<1xi8>}> : () -> tensor<1xi8>
  %y = "tosa.const"() <{values = dense<2> : tensor<1xi8>}> : () -> tensor<1xi8>
  %z = "tosa.const"() <{values = dense<128> : tensor<1xui8>}> : () -> tensor<1xui8>
  %0 = tosa.cast %u : (tensor<2xui8>) -> tensor<2xf32>
  %1 = tosa.clamp %u {min_val = 3 : ui8, max_val = 100 : ui8} : (tensor<2xui8>) -> tensor<2xui8>
  %2 = tosa.reshape %u, %s : (tensor<2xui8>, !tosa.shape<2>) -> tensor<1x2xui8>
  %3 = tosa.max_pool2d %p {kernel = array<i64: 2, 2>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<1x4x4x2xui8>) -> tensor<1x3x3x2xui8>
  %4 = tosa.rescale %u, %m, %n, %z, %y {scale32 = true, rounding_mode = SINGLE_ROUND, per_channel = false, input_unsigned = true, output_unsigned = false} : (tensor<2xui8>, tensor<1xi32>, tensor<1xi8>, tensor<1xui8>, tensor<1xi8>) -> tensor<2xi8>
  %5 = tosa.rescale %i, %m, %n, %y, %z {scale32 = true, rounding_mode = SINGLE_ROUND, per_channel = false, input_unsigned = false, output_unsigned = true} : (tensor<2xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>, tensor<1xui8>) -> tensor<2xui8>
  return
}

// -----
// CHECK-LABEL: @wide_table(
// CHECK: arith.constant 32768
func.func @wide_table(%a: tensor<2xi16>, %t: tensor<513xi16>) {
  %0 = tosa.table %a, %t : (tensor<2xi16>, tensor<513xi16>) -> tensor<2xi32>
  return
}

// -----
// CHECK-LABEL: @resizes(
// CHECK: arith.divsi
// CHECK: arith.floordivsi
func.func @resizes(%x: tensor<1x3x3x2xi8>, %f: tensor<?x3x3x2xf32>) {
  %s = tosa.const_shape {values = dense<[2, 1, 2, 1]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %z = tosa.const_shape {values = dense<0> : tensor<2xindex>} : () -> !tosa.shape<2>
  %0 = tosa.resize %x, %s, %z, %z {mode = NEAREST_NEIGHBOR} : (tensor<1x3x3x2xi8>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x5x5x2xi8>
  %1 = tosa.resize %x, %s, %z, %z {mode = BILINEAR} : (tensor<1x3x3x2xi8>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x5x5x2xi32>
  %2 = tosa.resize %f, %s, %z, %z {mode = NEAREST_NEIGHBOR} : (tensor<?x3x3x2xf32>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<?x5x5x2xf32>
  %3 = tosa.resize %f, %s, %z, %z {mode = BILINEAR} : (tensor<?x3x3x2xf32>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<?x5x5x2xf32>
  return
}

// -----
// CHECK-LABEL: @unit_reshapes(
// CHECK: tensor<4x1x3xf32> into tensor<12xf32>
func.func @unit_reshapes(%a: tensor<1x6x1xf32>, %b: tensor<1x1x4x3xf32>, %c: tensor<4x1x3xf32>) {
  %s = tosa.const_shape {values = dense<[1, 1, 2, 3]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %t = tosa.const_shape {values = dense<[6, 1, 1]> : tensor<3xindex>} : () -> !tosa.shape<3>
  %u = tosa.const_shape {values = dense<[1, 12, 1]> : tensor<3xindex>} : () -> !tosa.shape<3>
  %v = tosa.const_shape {values = dense<[2, 1, 2, 1, 1, 3]> : tensor<6xindex>} : () -> !tosa.shape<6>
  %0 = tosa.reshape %a, %s : (tensor<1x6x1xf32>, !tosa.shape<4>) -> tensor<1x1x2x3xf32>
  %1 = tosa.reshape %a, %t : (tensor<1x6x1xf32>, !tosa.shape<3>) -> tensor<6x1x1xf32>
  %2 = tosa.reshape %b, %u : (tensor<1x1x4x3xf32>, !tosa.shape<3>) -> tensor<1x12x1xf32>
  %3 = tosa.reshape %c, %u : (tensor<4x1x3xf32>, !tosa.shape<3>) -> tensor<1x12x1xf32>
  %4 = tosa.reshape %c, %v : (tensor<4x1x3xf32>, !tosa.shape<6>) -> tensor<2x1x2x1x1x3xf32>
  return
}

// -----
// CHECK-LABEL: @half_convolution(
// CHECK: outs(%{{.*}} : tensor<1x3x3x4xf32>)
// CHECK: arith.truncf
func.func @half_convolution(%x: tensor<1x5x5x2xf16>, %w: tensor<4x3x3x2xf16>, %b: tensor<4xf16>) {
  %z = "tosa.const"() <{values = dense<0.0> : tensor<1xf16>}> : () -> tensor<1xf16>
  %0 = tosa.conv2d %x, %w, %b, %z, %z {acc_type = f32, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>} : (tensor<1x5x5x2xf16>, tensor<4x3x3x2xf16>, tensor<4xf16>, tensor<1xf16>, tensor<1xf16>) -> tensor<1x3x3x4xf16>
  return
}
