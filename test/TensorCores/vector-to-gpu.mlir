// RUN: gpuopt %s -convert-vector-to-gpu | FileCheck %s

#mk = affine_map<(m, n, k) -> (m, k)>
#km = affine_map<(m, n, k) -> (k, m)>
#kn = affine_map<(m, n, k) -> (k, n)>
#nk = affine_map<(m, n, k) -> (n, k)>
#mn = affine_map<(m, n, k) -> (m, n)>
#nm = affine_map<(m, n, k) -> (n, m)>
#plain = {indexing_maps = [#mk, #kn, #mn], iterator_types = ["parallel", "parallel", "reduction"]}
#b_transposed = {indexing_maps = [#mk, #nk, #mn], iterator_types = ["parallel", "parallel", "reduction"]}
#all_transposed = {indexing_maps = [#km, #kn, #nm], iterator_types = ["parallel", "parallel", "reduction"]}
!halves = vector<16x16xf16>
!buffer = memref<64x64xf16>

// CHECK-LABEL: @loop
// CHECK: %[[ZEROS:.*]] = gpu.subgroup_mma_constant_matrix
// CHECK: %[[LOOP:.*]]:2 = scf.for {{.*}}, %[[SUM:[a-z0-9]*]] = %[[ZEROS]])
// CHECK:   %[[A:.*]] = gpu.subgroup_mma_load_matrix {{.*}} {leadDimension = 64 : index} : {{.*}}"AOp">
// CHECK:   %[[B:.*]] = gpu.subgroup_mma_load_matrix {{.*}} {leadDimension = 64 : index, transpose} : {{.*}}"BOp">
// CHECK:   gpu.subgroup_mma_compute %[[A]], %[[B]], %[[SUM]]
// CHECK: gpu.subgroup_mma_store_matrix %[[LOOP]]#1
func.func @loop(%A: !buffer, %B: !buffer, %C: !buffer, %i: index, %n: index, %pad: f16) {
  %zeros = arith.constant dense<0.0> : !halves
  %total = scf.for %k = %i to %n step %n iter_args(%sum = %zeros) -> !halves {
    %a = vector.transfer_read %A[%i, %k], %pad {in_bounds = [true, true]} : !buffer, !halves
    %b = vector.transfer_read %B[%i, %k], %pad {in_bounds = [true, true]} : !buffer, !halves
    %d = vector.contract #b_transposed %a, %b, %sum : !halves, !halves into !halves
    scf.yield %d : !halves
  }
  vector.transfer_write %total, %C[%i, %i] {in_bounds = [true, true]} : !halves, !buffer
  return
}

// CHECK-LABEL: @epilogue
// CHECK: gpu.subgroup_mma_load_matrix {{.*}} {leadDimension = 0 : index} : memref<64xf16>
// CHECK: gpu.subgroup_mma_elementwise addf
// CHECK: gpu.subgroup_mma_elementwise maxf
// CHECK: gpu.subgroup_mma_elementwise extf
func.func @epilogue(%A: !buffer, %bias: memref<64xf16>, %C: memref<64x64xf32>, %i: index, %least: f16) {
  %a = vector.transfer_read %A[%i, %i], %least {in_bounds = [true, true]} : !buffer, !halves
  %b = vector.transfer_read %A[%i, %i], %least {in_bounds = [true, true]} : !buffer, !halves
  %c = vector.transfer_read %A[%i, %i], %least {in_bounds = [true, true]} : !buffer, !halves
  %d = vector.contract #all_transposed %a, %b, %c : !halves, !halves into !halves
  %row = vector.transfer_read %bias[%i], %least {in_bounds = [true, true], permutation_map = affine_map<(j) -> (0, j)>} : memref<64xf16>, !halves
  %biased = arith.addf %d, %row : !halves
  %floor = vector.broadcast %least : f16 to !halves
  %clamped = arith.maximumf %biased, %floor : !halves
  %wide = arith.extf %clamped : !halves to vector<16x16xf32>
  vector.transfer_write %wide, %C[%i, %i] {in_bounds = [true, true]} : vector<16x16xf32>, memref<64x64xf32>
  return
}

// CHECK-LABEL: @bytes
// CHECK: gpu.subgroup_mma_compute {{.*}} : !gpu.mma_matrix<16x16xsi8, "AOp">, !gpu.mma_matrix<16x16xui8, "BOp">
func.func @bytes(%A: memref<64x64xi8>, %C: memref<64x64xi32>, %i: index, %pad: i8, %wide_pad: i32) {
  %a = vector.transfer_read %A[%i, %i], %pad {in_bounds = [true, true]} : memref<64x64xi8>, vector<16x16xi8>
  %b = vector.transfer_read %A[%i, %i], %pad {in_bounds = [true, true]} : memref<64x64xi8>, vector<16x16xi8>
  %c = vector.transfer_read %C[%i, %i], %wide_pad {in_bounds = [true, true]} : memref<64x64xi32>, vector<16x16xi32>
  %signed = arith.extsi %a : vector<16x16xi8> to vector<16x16xi32>
  %unsigned = arith.extui %b : vector<16x16xi8> to vector<16x16xi32>
  %d = vector.contract #b_transposed %signed, %unsigned, %c : vector<16x16xi32>, vector<16x16xi32> into vector<16x16xi32>
  vector.transfer_write %d, %C[%i, %i] {in_bounds = [true, true]} : vector<16x16xi32>, memref<64x64xi32>
  return
}

// CHECK-LABEL: @outer_dimension
// CHECK-NOT: gpu.
func.func @outer_dimension(%A: memref<16x4x64xf16>, %C: !buffer, %i: index, %pad: f16) {
  %a = vector.transfer_read %A[%i, %i, %i], %pad {in_bounds = [true, true], permutation_map = #mk} : memref<16x4x64xf16>, !halves
  %b = vector.transfer_read %C[%i, %i], %pad {in_bounds = [true, true]} : !buffer, !halves
  %c = vector.transfer_read %C[%i, %i], %pad {in_bounds = [true, true]} : !buffer, !halves
  %d = vector.contract #plain %a, %b, %c : !halves, !halves into !halves
  vector.transfer_write %d, %C[%i, %i] {in_bounds = [true, true]} : !halves, !buffer
  return
}

// CHECK-LABEL: @no_product
// CHECK: gpu.subgroup_mma_elementwise negatef
func.func @no_product(%A: !buffer, %i: index, %pad: f16) {
  %a = vector.transfer_read %A[%i, %i], %pad {in_bounds = [true, true]} : !buffer, !halves
  %negated = arith.negf %a : !halves
  vector.transfer_write %negated, %A[%i, %i] {in_bounds = [true, true]} : !halves, !buffer
  return
}

// CHECK-LABEL: @left_alone
// CHECK-NOT: gpu.
func.func @left_alone(%A: !buffer, %i: index, %pad: f16) -> !halves {
  %a = vector.transfer_read %A[%i, %i], %pad {in_bounds = [true, true]} : !buffer, !halves
  %d = vector.contract #plain %a, %a, %a : !halves, !halves into !halves
  return %d : !halves
}
