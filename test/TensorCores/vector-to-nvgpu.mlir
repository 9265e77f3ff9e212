// RUN: gpuopt %s -convert-vector-to-gpu=use-nvgpu | FileCheck %s

#mk = affine_map<(m, n, k) -> (m, k)>
#kn = affine_map<(m, n, k) -> (k, n)>
#nk = affine_map<(m, n, k) -> (n, k)>
#mn = affine_map<(m, n, k) -> (m, n)>
#plain = {indexing_maps = [#mk, #kn, #mn], iterator_types = ["parallel", "parallel", "reduction"]}
#b_transposed = {indexing_maps = [#mk, #nk, #mn], iterator_types = ["parallel", "parallel", "reduction"]}
!shared = memref<64x64xf16, #gpu.address_space<workgroup>>
!bytes = memref<64x64xi8, #gpu.address_space<workgroup>>

// CHECK-LABEL: @loop
// CHECK: %[[ZEROS:.*]] = arith.constant dense<0.000000e+00> : vector<2x2xf32>
// CHECK: scf.for {{.*}}, %[[SUM:[a-z0-9]*]] = %[[ZEROS]])
// CHECK:   %[[A:.*]] = nvgpu.ldmatrix {{.*}} {numTiles = 4 : i32, transpose = false}
// CHECK:   %[[B:.*]] = nvgpu.ldmatrix {{.*}} {numTiles = 2 : i32, transpose = true}
// CHECK:   nvgpu.mma.sync(%[[A]], %[[B]], %[[SUM]]) {mmaShape = [16, 8, 16]}
// CHECK-COUNT-2: vector.store {{.*}} vector<2xf32>
func.func @loop(%A: !shared, %B: !shared, %C: memref<64x64xf32>, %i: index, %n: index, %pad: f16) {
  %zeros = arith.constant dense<0.0> : vector<16x8xf32>
  %total = scf.for %k = %i to %n step %n iter_args(%sum = %zeros) -> vector<16x8xf32> {
    %a = vector.transfer_read %A[%i, %k], %pad {in_bounds = [true, true]} : !shared, vector<16x16xf16>
    %b = vector.transfer_read %B[%k, %i], %pad {in_bounds = [true, true]} : !shared, vector<16x8xf16>
    %d = vector.contract #plain %a, %b, %sum : vector<16x16xf16>, vector<16x8xf16> into vector<16x8xf32>
    scf.yield %d : vector<16x8xf32>
  }
  vector.transfer_write %total, %C[%i, %i] {in_bounds = [true, true]} : vector<16x8xf32>, memref<64x64xf32>
  return
}

// CHECK-LABEL: @slices
// CHECK: %[[B:.*]] = nvgpu.ldmatrix {{.*}} {numTiles = 4 : i32, transpose = true}
// CHECK: vector.extract_strided_slice %[[B]] {offsets = [2, 0], sizes = [2, 2]
func.func @slices(%A: !shared, %i: index, %pad: f16) {
  %a = vector.transfer_read %A[%i, %i], %pad {in_bounds = [true, true]} : !shared, vector<16x16xf16>
  %b = vector.transfer_read %A[%i, %i], %pad {in_bounds = [true, true], permutation_map = affine_map<(k, n) -> (n, k)>} : !shared, vector<16x16xf16>
  %c = vector.transfer_read %A[%i, %i], %pad {in_bounds = [true, true]} : !shared, vector<16x16xf16>
  %right_b = vector.extract_strided_slice %b {offsets = [8, 0], sizes = [8, 16], strides = [1, 1]} : vector<16x16xf16> to vector<8x16xf16>
  %right_c = vector.extract_strided_slice %c {offsets = [0, 8], sizes = [16, 8], strides = [1, 1]} : vector<16x16xf16> to vector<16x8xf16>
  %d = vector.contract #b_transposed %a, %right_b, %right_c : vector<16x16xf16>, vector<8x16xf16> into vector<16x8xf16>
  vector.transfer_write %d, %A[%i, %i] {in_bounds = [true, true]} : vector<16x8xf16>, !shared
  return
}

// CHECK-LABEL: @bytes
// CHECK: nvgpu.ldmatrix {{.*}} -> vector<4x4xi8>
// CHECK-COUNT-8: memref.load
// CHECK: nvgpu.mma.sync{{.*}} {mmaShape = [16, 8, 32]}
func.func @bytes(%A: !bytes, %C: memref<64x64xi32>, %i: index, %pad: i8, %wide_pad: i32) {
  %a = vector.transfer_read %A[%i, %i], %pad {in_bounds = [true, true]} : !bytes, vector<16x32xi8>
  %c = vector.transfer_read %C[%i, %i], %wide_pad {in_bounds = [true, true]} : memref<64x64xi32>, vector<16x8xi32>
  %b = vector.transfer_read %A[%i, %i], %pad {in_bounds = [true, true]} : !bytes, vector<32x8xi8>
  %d = vector.contract #plain %a, %b, %c : vector<16x32xi8>, vector<32x8xi8> into vector<16x8xi32>
  vector.transfer_write %d, %C[%i, %i] {in_bounds = [true, true]} : vector<16x8xi32>, memref<64x64xi32>
  return
}

// CHECK-LABEL: @doubles
// CHECK: nvgpu.mma.sync{{.*}} : (vector<1x1xf64>, vector<1x1xf64>, vector<1x2xf64>)
func.func @doubles(%A: memref<4x64x64xf64>, %i: index, %j: index, %pad: f64) {
  %a = vector.transfer_read %A[%j, %i, %j], %pad {in_bounds = [true, true]} : memref<4x64x64xf64>, vector<8x4xf64>
  %b = vector.transfer_read %A[%j, %j, %i], %pad {in_bounds = [true, true]} : memref<4x64x64xf64>, vector<8x4xf64>
  %c = vector.transfer_read %A[%j, %i, %i], %pad {in_bounds = [true, true]} : memref<4x64x64xf64>, vector<8x8xf64>
  %d = vector.contract #b_transposed %a, %b, %c : vector<8x4xf64>, vector<8x4xf64> into vector<8x8xf64>
  vector.transfer_write %d, %A[%j, %i, %i] {in_bounds = [true, true]} : vector<8x8xf64>, memref<4x64x64xf64>
  return
}
