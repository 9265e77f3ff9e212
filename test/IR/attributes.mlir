// RUN: gpuopt %s --allow-unregistered-dialect --verify-roundtrip | FileCheck %s

// CHECK-DAG: #[[MAP:.*]] = affine_map<(d0, d1)[s0] -> (d0 + d1, d0 mod 4, d0 * 6 + s0)>
// CHECK-DAG: #[[SET:.*]] = affine_set<(d0) : (-d0 + 9 >= 0)>
// CHECK-DAG: #[[ONCE:.*]] = distinct[0]<"x">

// CHECK: {a = -1 : i8, b = true, c = 340282366920938463463374607431768211455 : ui128}
"user.integers"() {c = 0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF : ui128, b = 1 : i1, a = 255 : i8} : () -> ()
// CHECK: [5.000000e-01, 0.333333343 : f32, 0x4996B438 : f32, 0x7FC00000 : f32, 9.997550e-02 : f16, 6.000000e+00 : f4E2M1FN]
"user.floats"() {all = [0.5, 0.33333334 : f32, 1234567.0 : f32, 0x7FC00000 : f32, 0.1 : f16, 7.0 : f4E2M1FN]} : () -> ()
// CHECK: {"a b" = "\22\C3\A9\FF\0A", ref = @a::@"b c"}
"user.strings"() {"a b" = "\"é\FF\n", ref = @a::@"b c"} : () -> ()
// CHECK: {hex = dense<[1, 2]> : tensor<2xi16>, pairs = dense<(1,2)> : tensor<2xcomplex<i8>>, splat = dense<7> : tensor<1000000000000xi8>}
"user.dense"() {hex = dense<"0x01000200"> : tensor<2xi16>, splat = dense<7> : tensor<1000000000000xi8>,
                pairs = dense<[(1, 2), (1, 2)]> : tensor<2xcomplex<i8>>} : () -> ()
// CHECK: {a = array<i8: -1>, b = sparse<[1, 3], [5, 6]> : tensor<4xi32>, c = strided<[?, 1], offset: 2>}
"user.others"() {a = array<i8: 255>, b = sparse<[1, 3], [5, 6]> : tensor<4xi32>, c = strided<[?, 1], offset: 2>} : () -> ()
// CHECK: {map = #[[MAP]], once = #[[ONCE]], set = #[[SET]]}
"user.aliased"() {map = affine_map<(i, j)[n] -> (j + i, i - (i floordiv 4) * 4, n + 2 * i * 3)>,
                  set = affine_set<(i) : (i <= 9)>, once = distinct[42]<"x">} : () -> ()
// CHECK: -> (vector<2x[4]xf16>, tensor<?x0xi1, "enc">, memref<*xf32, 3>, memref<2xf32>, !user.box<(a) -> b>)
"user.types"() : () -> (vector<2x[4]xf16>, tensor<? x 0 x i1, "enc">, memref<*xf32, 3>,
                        memref<2xf32, affine_map<(d0) -> (d0)>, 0>, !user<box<(a) -> b>>)
// CHECK: dense_resource<blob>
// CHECK: blob: "0x080000000102"
// CHECK-NOT: unused
"user.resource"() {data = dense_resource<blob> : tensor<2xi8>} : () -> ()

{-# dialect_resources: { builtin: { blob: "0x080000000102", unused: "0x01000000" } } #-}
