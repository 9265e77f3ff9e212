// RUN: gpuopt %s | FileCheck %s
// RUN: gpuopt %s --mlir-print-op-generic | gpuopt | FileCheck %s

// CHECK: #[[DOWN:.*]] = affine_map<(d0, d1) -> (d0)>
// CHECK-LABEL: @transfers_hide_their_defaults
func.func @transfers_hide_their_defaults(%m: memref<?x?xf32>, %t: tensor<8xf32>, %i: index, %p: f32, %k: vector<4xi1>) {
  // CHECK: vector.transfer_read %arg0[%arg2, %arg2], %arg3 : memref<?x?xf32>, vector<4xf32>
  %0 = vector.transfer_read %m[%i, %i], %p {in_bounds = [false], permutation_map = affine_map<(a, b) -> (b)>} : memref<?x?xf32>, vector<4xf32>
  // CHECK: vector.transfer_write %0, %arg0[%arg2, %arg2], %arg4 {in_bounds = [true], permutation_map = #[[DOWN]]}
  vector.transfer_write %0, %m[%i, %i], %k {in_bounds = [true], permutation_map = affine_map<(a, b) -> (a)>} : vector<4xf32>, memref<?x?xf32>
  // CHECK: = vector.mask %arg4 { vector.transfer_write %0, %arg1[%arg2] : vector<4xf32>, tensor<8xf32> } : vector<4xi1> -> tensor<8xf32>
  %1 = vector.mask %k { vector.transfer_write %0, %t[%i] : vector<4xf32>, tensor<8xf32> } : vector<4xi1> -> tensor<8xf32>
  return
}

// CHECK-LABEL: @results_follow_from_operands
func.func @results_follow_from_operands(%a: vector<2xi8>, %b: vector<[4]xi8>, %i: index) -> (vector<3xi8>, vector<2x[4]xi8>, i8) {
  // CHECK: vector.shuffle %arg0, %arg0 [3, -1, 0] : vector<2xi8>, vector<2xi8>
  %0 = vector.shuffle %a, %a [3, -1, 0] : vector<2xi8>, vector<2xi8>
  // CHECK: vector.outerproduct %arg0, %arg1 : vector<2xi8>, vector<[4]xi8>
  %1 = vector.outerproduct %a, %b : vector<2xi8>, vector<[4]xi8>
  // CHECK: vector.extract %1[1, %arg2] : i8 from vector<2x[4]xi8>
  %2 = vector.extract %1[1, %i] : i8 from vector<2x[4]xi8>
  // CHECK: %res1, %res2 = vector.deinterleave %arg1 : vector<[4]xi8> -> vector<[2]xi8>
  %3:2 = vector.deinterleave %b : vector<[4]xi8> -> vector<[2]xi8>
  // CHECK: :2 = vector.to_elements %arg0 : vector<2xi8>
  %4:2 = vector.to_elements %a : vector<2xi8>
  return %0, %1, %2 : vector<3xi8>, vector<2x[4]xi8>, i8
}

// CHECK-LABEL: @contraction_names_its_kind
func.func @contraction_names_its_kind(%a: vector<4xf32>, %s: f32) {
  // CHECK: iterator_types = ["reduction"], kind = #vector.kind<add>} %arg0, %arg0, %arg1 : vector<4xf32>, vector<4xf32> into f32
  %0 = vector.contract {indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>],
                        iterator_types = ["reduction"]} %a, %a, %s : vector<4xf32>, vector<4xf32> into f32
  // CHECK: vector.print %0 : f32 punctuation <comma>
  vector.print %0 : f32 punctuation <comma>
  // CHECK: vector.print str "done\0A"
  vector.print str "done\n"
  return
}
