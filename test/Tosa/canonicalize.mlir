// RUN: gpuopt %s --split-input-file -canonicalize | FileCheck %s

// CHECK-LABEL: @arithmetic(
// CHECK-DAG: dense<-14>
// CHECK-DAG: dense<-3>
// CHECK-DAG: dense<2.500000e-01>
// CHECK: tosa.abs
// CHECK-NEXT: tosa.select
// CHECK-NEXT: {max_val = 6.000000e+00 : f32, min_val = 1.000000e+00 : f32}
// CHECK-NEXT: return
func.func @arithmetic(%a: tensor<2xf32>, %i: tensor<2xi32>, %c: tensor<2xi1>) -> (tensor<2xi32>, tensor<2xi32>, tensor<2xf32>, tensor<2xf32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>, tensor<2xf32>, tensor<2xi1>, tensor<2xi1>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xi8>, tensor<2xf16>, tensor<2xi1>, tensor<2xf32>, tensor<2xf32>) {
  %s = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %z = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %one = "tosa.const"() <{values = dense<1.0> : tensor<2xf32>}> : () -> tensor<2xf32>
  %four = "tosa.const"() <{values = dense<4.0> : tensor<2xf32>}> : () -> tensor<2xf32>
  %zero = "tosa.const"() <{values = dense<0> : tensor<2xi32>}> : () -> tensor<2xi32>
  %unit = "tosa.const"() <{values = dense<1> : tensor<2xi32>}> : () -> tensor<2xi32>
  %seven = "tosa.const"() <{values = dense<-7> : tensor<2xi32>}> : () -> tensor<2xi32>
  %two = "tosa.const"() <{values = dense<2> : tensor<2xi32>}> : () -> tensor<2xi32>
  %yes = "tosa.const"() <{values = dense<true> : tensor<2xi1>}> : () -> tensor<2xi1>
  %abs = tosa.abs %a : (tensor<2xf32>) -> tensor<2xf32>
  %neg = tosa.negate %a, %z, %z : (tensor<2xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<2xf32>
  %not = tosa.logical_not %c : (tensor<2xi1>) -> tensor<2xi1>
  %low = tosa.clamp %a {min_val = 0.0 : f32, max_val = 6.0 : f32} : (tensor<2xf32>) -> tensor<2xf32>
  %0 = tosa.add %zero, %i : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  %1 = tosa.sub %i, %zero : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  %2 = tosa.sub %one, %four : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  %3 = tosa.mul %a, %one, %s : (tensor<2xf32>, tensor<2xf32>, tensor<1xi8>) -> tensor<2xf32>
  %4 = tosa.mul %i, %zero, %s : (tensor<2xi32>, tensor<2xi32>, tensor<1xi8>) -> tensor<2xi32>
  %5 = tosa.mul %seven, %two, %s : (tensor<2xi32>, tensor<2xi32>, tensor<1xi8>) -> tensor<2xi32>
  %6 = tosa.intdiv %i, %unit : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  %7 = tosa.intdiv %zero, %i : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  %8 = tosa.intdiv %seven, %two : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  %9 = tosa.reciprocal %four : (tensor<2xf32>) -> tensor<2xf32>
  %10 = tosa.greater %four, %one : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xi1>
  %11 = tosa.equal %i, %i : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi1>
  %12 = tosa.abs %abs : (tensor<2xf32>) -> tensor<2xf32>
  %13 = tosa.negate %neg, %z, %z : (tensor<2xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<2xf32>
  %14 = tosa.select %yes, %a, %one : (tensor<2xi1>, tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  %15 = tosa.select %not, %a, %one : (tensor<2xi1>, tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  %16 = tosa.cast %a : (tensor<2xf32>) -> tensor<2xf32>
  %17 = tosa.cast %four : (tensor<2xf32>) -> tensor<2xi8>
  %18 = tosa.cast %seven : (tensor<2xi32>) -> tensor<2xf16>
  %19 = tosa.cast %seven : (tensor<2xi32>) -> tensor<2xi1>
  %20 = tosa.clamp %low {min_val = 1.0 : f32, max_val = 9.0 : f32} : (tensor<2xf32>) -> tensor<2xf32>
  %21 = tosa.clamp %a {min_val = 0xFF800000 : f32, max_val = 0x7F800000 : f32} : (tensor<2xf32>) -> tensor<2xf32>
  return %0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, %16, %17, %18, %19, %20, %21 : tensor<2xi32>, tensor<2xi32>, tensor<2xf32>, tensor<2xf32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>, tensor<2xf32>, tensor<2xi1>, tensor<2xi1>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xi8>, tensor<2xf16>, tensor<2xi1>, tensor<2xf32>, tensor<2xf32>
}

// -----
// CHECK-LABEL: @layout(
// CHECK: tosa.concat %{{[^,]*}}, %{{[^,]*}}, %{{[^,]*}} {axis
// CHECK-NOT: tosa.transpose
// CHECK: pad = array<i64: 1, 1, 1, 1>
func.func @layout(%a: tensor<1x3xf32>, %b: tensor<2x3xf32>, %x: tensor<1x3x3x2xf32>, %w: tensor<4x3x3x2xf32>, %bias: tensor<4xf32>, %p: tensor<1x1x1x2xf32>) -> (tensor<1x3xf32>, tensor<3xi32>, tensor<1x3xf32>, tensor<4x3xf32>, tensor<1x3xf32>, tensor<1x3xf32>, tensor<1x3xf32>, tensor<3x2xf32>, tensor<3x2xf32>, tensor<1x1xf32>, tensor<2x3xf32>, tensor<1x3xf32>, tensor<2x3xf32>, tensor<3x1xf32>, tensor<1x1x1x2xf32>, tensor<1x3x3x4xf32>) {
  %z = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %none = tosa.const_shape {values = dense<0> : tensor<4xindex>} : () -> !tosa.shape<4>
  %ones = tosa.const_shape {values = dense<1> : tensor<2xindex>} : () -> !tosa.shape<2>
  %start = tosa.const_shape {values = dense<[1, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %size = tosa.const_shape {values = dense<[2, 3]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %rest = tosa.const_shape {values = dense<[-1, 3]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %flat = tosa.const_shape {values = dense<6> : tensor<1xindex>} : () -> !tosa.shape<1>
  %swap = tosa.const_shape {values = dense<[3, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %border = tosa.const_shape {values = dense<[0, 0, 1, 1, 1, 1, 0, 0]> : tensor<8xindex>} : () -> !tosa.shape<8>
  %table = "tosa.const"() <{values = dense<[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]> : tensor<2x3xf32>}> : () -> tensor<2x3xf32>
  %row = "tosa.const"() <{values = dense<[1.0, 2.0, 3.0, 4.0, 5.0, 6.0]> : tensor<6xf32>}> : () -> tensor<6xf32>
  %joined = tosa.concat %a, %b {axis = 0 : i32} : (tensor<1x3xf32>, tensor<2x3xf32>) -> tensor<3x3xf32>
  %line = tosa.reshape %b, %flat : (tensor<2x3xf32>, !tosa.shape<1>) -> tensor<6xf32>
  %turned = tosa.transpose %b {perms = array<i32: 1, 0>} : (tensor<2x3xf32>) -> tensor<3x2xf32>
  %padded = tosa.pad %x, %border, %z : (tensor<1x3x3x2xf32>, !tosa.shape<8>, tensor<1xf32>) -> tensor<1x5x5x2xf32>
  %0 = tosa.reduce_sum %a {axis = 0 : i32} : (tensor<1x3xf32>) -> tensor<1x3xf32>
  %1 = tosa.argmax %a {axis = 0 : i32} : (tensor<1x3xf32>) -> tensor<3xi32>
  %2 = tosa.concat %a {axis = 0 : i32} : (tensor<1x3xf32>) -> tensor<1x3xf32>
  %3 = tosa.concat %joined, %a {axis = 0 : i32} : (tensor<3x3xf32>, tensor<1x3xf32>) -> tensor<4x3xf32>
  %4 = tosa.pad %a, %none, %z : (tensor<1x3xf32>, !tosa.shape<4>, tensor<1xf32>) -> tensor<1x3xf32>
  %5 = tosa.tile %a, %ones : (tensor<1x3xf32>, !tosa.shape<2>) -> tensor<1x3xf32>
  %6 = tosa.reverse %a {axis = 0 : i32} : (tensor<1x3xf32>) -> tensor<1x3xf32>
  %7 = tosa.reshape %line, %swap : (tensor<6xf32>, !tosa.shape<2>) -> tensor<3x2xf32>
  %8 = tosa.reshape %row, %swap : (tensor<6xf32>, !tosa.shape<2>) -> tensor<3x2xf32>
  %9 = tosa.slice %table, %start, %ones : (tensor<2x3xf32>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x1xf32>
  %10 = tosa.slice %joined, %start, %size : (tensor<3x3xf32>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<2x3xf32>
  %11 = tosa.slice %b, %start, %rest : (tensor<2x3xf32>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x3xf32>
  %12 = tosa.transpose %turned {perms = array<i32: 1, 0>} : (tensor<3x2xf32>) -> tensor<2x3xf32>
  %13 = tosa.transpose %a {perms = array<i32: 1, 0>} : (tensor<1x3xf32>) -> tensor<3x1xf32>
  %14 = tosa.max_pool2d %p {kernel = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<1x1x1x2xf32>) -> tensor<1x1x1x2xf32>
  %15 = tosa.conv2d %padded, %w, %bias, %z, %z {acc_type = f32, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>} : (tensor<1x5x5x2xf32>, tensor<4x3x3x2xf32>, tensor<4xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x3x3x4xf32>
  return %0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15 : tensor<1x3xf32>, tensor<3xi32>, tensor<1x3xf32>, tensor<4x3xf32>, tensor<1x3xf32>, tensor<1x3xf32>, tensor<1x3xf32>, tensor<3x2xf32>, tensor<3x2xf32>, tensor<1x1xf32>, tensor<2x3xf32>, tensor<1x3xf32>, tensor<2x3xf32>, tensor<3x1xf32>, tensor<1x1x1x2xf32>, tensor<1x3x3x4xf32>
}
