// RUN: gpuopt %s --verify-roundtrip | FileCheck %s

// CHECK: #tosa.target_env<specification_version = "1.0", level = "8k", profiles = [pro_int, pro_fp], extensions = [bf16]>
module attributes {tosa.target_env = #tosa.target_env<specification_version = "1.0", level = "8k", profiles = [pro_int, pro_fp], extensions = [bf16]>} {
// CHECK-LABEL: @shapes
// CHECK: tosa.concat_shape {{.*}} -> !tosa.shape<2>
func.func @shapes(%t: tensor<?x2xf32>) {
  %one = "tosa.const"() <{values = dense<1> : tensor<1xi32>}> : () -> tensor<1xi32>
  %d = tosa.dim %t {axis = 0 : i32} : (tensor<?x2xf32>) -> !tosa.shape<1>
  %0 = tosa.add_shape %d, %d : (!tosa.shape<1>, !tosa.shape<1>) -> !tosa.shape<1>
  %1 = tosa.sub_shape %d, %d : (!tosa.shape<1>, !tosa.shape<1>) -> !tosa.shape<1>
  %2 = tosa.mul_shape %d, %d : (!tosa.shape<1>, !tosa.shape<1>) -> !tosa.shape<1>
  %3 = tosa.div_ceil_shape %d, %d : (!tosa.shape<1>, !tosa.shape<1>) -> !tosa.shape<1>
  %4 = tosa.div_floor_shape %d, %d : (!tosa.shape<1>, !tosa.shape<1>) -> !tosa.shape<1>
  %5 = tosa.mod_shape %d, %d : (!tosa.shape<1>, !tosa.shape<1>) -> !tosa.shape<1>
  %6 = tosa.max_shape %d, %d : (!tosa.shape<1>, !tosa.shape<1>) -> !tosa.shape<1>
  %7 = tosa.min_shape %d, %d : (!tosa.shape<1>, !tosa.shape<1>) -> !tosa.shape<1>
  %8 = tosa.exp2_shape %d : (!tosa.shape<1>) -> !tosa.shape<1>
  %9 = tosa.log2_ceil_shape %d : (!tosa.shape<1>) -> !tosa.shape<1>
  %10 = tosa.log2_floor_shape %d : (!tosa.shape<1>) -> !tosa.shape<1>
  %11 = tosa.concat_shape %d, %d : (!tosa.shape<1>, !tosa.shape<1>) -> !tosa.shape<2>
  %12 = tosa.slice_shape %11, %one, %one : (!tosa.shape<2>, tensor<1xi32>, tensor<1xi32>) -> !tosa.shape<1>
  return
}

// CHECK-LABEL: @layers
// CHECK: tosa.cast_to_block_scaled %{{.*}} {block_size = BLOCK_SIZE_32}
func.func @layers(%t: tensor<1x2x32xf32>, %x: tensor<1x2x2x1xf32>, %z: tensor<1xf32>) {
  %f:2 = tosa.fft2d %t, %t {inverse = true} : (tensor<1x2x32xf32>, tensor<1x2x32xf32>) -> (tensor<1x2x32xf32>, tensor<1x2x32xf32>)
  %r:2 = tosa.rfft2d %t : (tensor<1x2x32xf32>) -> (tensor<1x2x17xf32>, tensor<1x2x17xf32>)
  %c = tosa.transpose_conv2d %x, %x, %z, %z, %z {acc_type = f32, out_pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>, local_bound = true} : (tensor<1x2x2x1xf32>, tensor<1x2x2x1xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x3x3x1xf32>
  %d, %s = tosa.cast_to_block_scaled %t {block_size = BLOCK_SIZE_32} : (tensor<1x2x32xf32>) -> (tensor<1x2x32x!tosa.mxint8>, tensor<1x2x1xf8E8M0FNU>)
  %b = tosa.cast_from_block_scaled %d, %s {block_size = BLOCK_SIZE_32} : (tensor<1x2x32x!tosa.mxint8>, tensor<1x2x1xf8E8M0FNU>) -> tensor<1x2x32xf32>
  %m = tosa.matmul_t_block_scaled %d, %s, %d, %s {block_size = BLOCK_SIZE_32} : (tensor<1x2x32x!tosa.mxint8>, tensor<1x2x1xf8E8M0FNU>, tensor<1x2x32x!tosa.mxint8>, tensor<1x2x1xf8E8M0FNU>) -> tensor<1x2x2xf32>
  %o = tosa.custom %z {operator_name = "mine", domain_name = "here", implementation_attrs = ""} : (tensor<1xf32>) -> tensor<1xf32>
  return
}
}
