// RUN: gpuopt %s --split-input-file --verify-diagnostics=only-expected

// Each case is an op that is valid but for one thing.

func.func @tile_load(%arg0: memref<?xi8>, %arg1: index) {
  // expected-error@+1 {{bad column width: 128}}
  %0 = amx.tile_load %arg0[%arg1], %arg1 : memref<?xi8> into !amx.tile<16x64xf16>
  return
}

// -----

func.func @tile_load(%arg0: memref<?xi8>, %arg1: index) {
  // expected-error@+1 {{requires 1 indices}}
  %0 = amx.tile_load %arg0[], %arg1 : memref<?xi8> into !amx.tile<16x64xi8>
  return
}

// -----

func.func @tile_load(%arg0: memref<?xi8>, %arg1: index) {
  // expected-error@+1 {{requires at least 2D memref}}
  %0 = "amx.tile_load"(%arg0, %arg1) <{operandSegmentSizes = array<i32: 1, 1, 0>}> : (memref<?xi8>, index) -> !amx.tile<16x64xi8>
  return
}

// -----

func.func @select(%arg0: i1, %arg2: i32) {
  // expected-error@+1 {{expected 3 operands}}
  %0 = arith.select %arg0, %arg2 : i32
  return
}

// -----

func.func @select(%arg0: vector<3xi1>, %arg1: vector<i64>, %arg2: vector<i64>) {
  // expected-error@+1 {{failed to verify that condition is signless i1 or has matching shape}}
  %0 = arith.select %arg0, %arg1, %arg2 : vector<3xi1>, vector<i64>
  return
}

// -----

func.func @broadcast(%arg0: f16) {
  // expected-error@+1 {{failed to verify that source operand and result have same element type}}
  %0 = vector.broadcast %arg0 : f16 to vector<f32>
  return
}

// -----

func.func @shuffle(%arg0: vector<2xi8>, %arg1: vector<i8>) {
  // expected-error@+1 {{rank mismatch}}
  %0 = vector.shuffle %arg0, %arg1 [1, 2, 0] : vector<2xi8>, vector<i8>
  return
}

// -----

func.func @shuffle(%arg0: vector<4xf32>) {
  // expected-error@+1 {{mask length mismatch}}
  %0 = "vector.shuffle"(%arg0, %arg0) <{mask = array<i64: 5>}> : (vector<4xf32>, vector<4xf32>) -> vector<2xf32>
  return
}

// -----

func.func @extract(%arg0: vector<3xf32>, %arg1: index) {
  // expected-error@+1 {{mismatch between dynamic and static positions (kDynamic marker but no corresponding dynamic position) -- this can only happen due to an incorrect}}
  %0 = "vector.extract"(%arg0, %arg1) <{static_position = array<i64: 2>}> : (vector<3xf32>, index) -> f32
  return
}

// -----

func.func @extract(%arg0: vector<f32>, %arg1: index) {
  // expected-error@+1 {{expected position attribute of rank no greater than vector rank}}
  %0 = vector.extract %arg0[%arg1] : f32 from vector<f32>
  return
}

// -----

func.func @insert(%arg0: vector<i32>, %arg1: vector<2x2xi32>, %arg2: index) {
  // expected-error@+1 {{expected a scalar instead of a 0-d vector as the source operand}}
  %0 = vector.insert %arg0, %arg1 [%arg2] : vector<i32> into vector<2x2xi32>
  return
}

// -----

func.func @insert(%arg0: i32, %arg1: vector<i32>) {
  // expected-error@+1 {{expected position attribute of rank no greater than dest vector rank}}
  %0 = vector.insert %arg0, %arg1 [3] : i32 into vector<i32>
  return
}

// -----

func.func @insert(%arg0: vector<2x2xf32>, %arg1: vector<4xf32>, %arg2: index) {
  // expected-error@+1 {{expected position attribute rank + source rank to match dest vector rank}}
  %0 = vector.insert %arg0, %arg1 [%arg2] : vector<2x2xf32> into vector<4xf32>
  return
}

// -----

func.func @insert(%arg0: i32, %arg1: vector<4xi32>) {
  // expected-error@+1 {{expected position attribute rank to match the dest vector rank}}
  %0 = vector.insert %arg0, %arg1 [] : i32 into vector<4xi32>
  return
}

// -----

func.func @constant_mask() {
  // expected-error@+1 {{mask dim size must be either 0 or 1 for 0-D vectors}}
  %0 = vector.constant_mask [2] : vector<i1>
  return
}

// -----

func.func @constant_mask() {
  // expected-error@+1 {{must specify array attr of size equal vector result rank}}
  %0 = vector.constant_mask [1] : vector<2x3xi1>
  return
}

// -----

func.func @constant_mask() {
  // expected-error@+1 {{array attr of size out of bounds of vector result dimension size}}
  %0 = vector.constant_mask [2] : vector<1xi1>
  return
}

// -----

func.func @constant_mask() {
  // expected-error@+1 {{only supports 'none set' or 'all set' scalable dimensions}}
  %0 = vector.constant_mask [2] : vector<[3]xi1>
  return
}

// -----

func.func @create_mask(%arg0: index, %arg1: index) {
  // expected-error@+1 {{must specify an operand for each result vector dimension}}
  %0 = vector.create_mask %arg0, %arg1, %arg1, %arg0 : vector<3x1x2xi1>
  return
}

// -----

func.func @mask(%arg0: vector<2xi1>, %arg1: memref<8x8xi32>, %arg2: index, %arg3: i32) {
  // expected-error@+1 {{expects a terminator within the mask region}}
  %0 = "vector.mask"(%arg0) ({
    %1 = "vector.transfer_read"(%arg1, %arg2, %arg2, %arg3) <{in_bounds = [false], operandSegmentSizes = array<i32: 1, 2, 1, 0>, permutation_map = affine_map<(d0, d1) -> (d1)>}> : (memref<8x8xi32>, index, index, i32) -> vector<2xi32>
  }) : (vector<2xi1>) -> vector<2xi32>
  return
}

// -----

func.func @mask(%arg0: vector<2xi1>, %arg1: memref<8x8xi32>, %arg2: index, %arg3: i32) {
  // expected-error@+1 {{expects result type to match maskable operation result type}}
  %0 = vector.mask %arg0 { vector.transfer_read %arg1[%arg2, %arg2], %arg3 : memref<8x8xi32>, vector<2xi32> } : vector<2xi1> -> i64
  return
}

// -----

func.func @load(%arg0: memref<?xf32>) {
  // expected-error@+1 {{requires 1 indices}}
  %0 = vector.load %arg0[] : memref<?xf32>, vector<4xf32>
  return
}

// -----

func.func @store(%arg0: vector<4xi1>, %arg1: memref<i1>, %arg2: index) {
  // expected-error@+1 {{source memref has lower rank than the vector to store}}
  vector.store %arg0, %arg1[%arg2] : memref<i1>, vector<4xi1>
  return
}

// -----

func.func @load(%arg0: memref<?xi1>, %arg1: index) {
  // expected-error@+1 {{base and result element types should match}}
  %0 = vector.load %arg0[%arg1] : memref<?xi1>, vector<4xf32>
  return
}

// -----

func.func @maskedstore(%arg0: memref<8xi8>, %arg1: index, %arg2: vector<4xi1>, %arg3: vector<4xf32>) {
  // expected-error@+1 {{base and valueToStore element type should match}}
  vector.maskedstore %arg0[%arg1], %arg2, %arg3 : memref<8xi8>, vector<4xi1>, vector<4xf32>
  return
}

// -----

func.func @maskedstore(%arg0: memref<8xf32>, %arg1: index, %arg2: vector<3xi1>, %arg3: vector<4xf32>) {
  // expected-error@+1 {{expected valueToStore shape to match mask shape}}
  vector.maskedstore %arg0[%arg1], %arg2, %arg3 : memref<8xf32>, vector<3xi1>, vector<4xf32>
  return
}

// -----

func.func @expandload(%arg0: memref<?xf32>, %arg1: index, %arg2: vector<4xi1>, %arg3: vector<4xf64>) {
  // expected-error@+1 {{expected pass_thru of same type as result type}}
  %0 = vector.expandload %arg0[%arg1], %arg2, %arg3 : memref<?xf32>, vector<4xi1>, vector<4xf64> into vector<4xf32>
  return
}

// -----

func.func @contract(%arg0: vector<16x16xf16>, %arg1: vector<16x16xf16>, %arg2: vector<16x16xf16>) {
  // expected-error@+1 {{unexpected iterator_type (iterator_types)}}
  %0 = vector.contract {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d2)>, affine_map<(d0, d1, d2) -> (d1, d2)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "iterator_types", "reduction"], kind = #vector.kind<add>} %arg0, %arg1, %arg2 : vector<16x16xf16>, vector<16x16xf16> into vector<16x16xf16>
  return
}

// -----

func.func @contract(%arg0: vector<4x2xf32>, %arg1: vector<2xf32>, %arg2: vector<4xf32>) {
  // expected-error@+1 {{expected "iterator_types" array attribute}}
  %0 = vector.contract {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d1)>, affine_map<(d0, d1) -> (d0)>], kind = #vector.kind<add>} %arg0, %arg1, %arg2 : vector<4x2xf32>, vector<2xf32> into vector<4xf32>
  return
}

// -----

func.func @mask(%arg0: vector<1x4x3xi1>, %arg1: vector<1x3xf32>, %arg2: vector<1x4x3xf32>, %arg3: vector<4xf32>) {
  // expected-error@+1 {{expected indexing map 2 to have 3 number of inputs}}
  %0 = vector.mask %arg0 { vector.contract {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d2)>, affine_map<(d0, d1, d2) -> (d0, d1, d2)>, affine_map<(d0, d1) -> (d1)>], iterator_types = ["reduction", "parallel", "reduction"], kind = #vector.kind<add>} %arg1, %arg2, %arg3 : vector<1x3xf32>, vector<1x4x3xf32> into vector<4xf32> } : vector<1x4x3xi1> -> vector<4xf32>
  return
}

// -----

func.func @contract(%arg0: vector<4xf32>, %arg1: f32) {
  // expected-error@+1 {{expected indexing map 0 to have 1 number of outputs}}
  %0 = vector.contract {indexing_maps = [affine_map<(d0) -> ()>, affine_map<(d0) -> (d0)>, affine_map<(d0) -> ()>], iterator_types = ["reduction"], kind = #vector.kind<add>} %arg0, %arg0, %arg1 : vector<4xf32>, vector<4xf32> into f32
  return
}

// -----

func.func @contract(%arg0: vector<1x3xf32>, %arg1: vector<3x4x3xf32>, %arg2: vector<4xf32>) {
  // expected-error@+1 {{invalid contracting dimension map}}
  %0 = vector.contract {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d2)>, affine_map<(d0, d1, d2) -> (d0, d1, d2)>, affine_map<(d0, d1, d2) -> (d1)>], iterator_types = ["reduction", "parallel", "reduction"], kind = #vector.kind<add>} %arg0, %arg1, %arg2 : vector<1x3xf32>, vector<3x4x3xf32> into vector<4xf32>
  return
}

// -----

func.func @contract(%arg0: vector<3x2xf32>, %arg1: vector<2xf32>, %arg2: vector<4xf32>) {
  // expected-error@+1 {{invalid accumulator/result vector shape, expected: 'vector<3xf32>'}}
  %0 = vector.contract {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d1)>, affine_map<(d0, d1) -> (d0)>], iterator_types = ["parallel", "reduction"], kind = #vector.kind<add>} %arg0, %arg1, %arg2 : vector<3x2xf32>, vector<2xf32> into vector<4xf32>
  return
}

// -----

func.func @reduction(%arg0: vector<2x4xi32>) {
  // expected-error@+1 {{unsupported reduction rank: 2}}
  %0 = "vector.reduction"(%arg0) <{fastmath = #arith.fastmath<none>, kind = #vector.kind<add>}> : (vector<2x4xi32>) -> i32
  return
}

// -----

func.func @multi_reduction(%arg0: vector<1xf32>, %arg1: f32) {
  // expected-error@+1 {{destination type 'f32' is incompatible with source type 'vector<1xf32>'}}
  %0 = vector.multi_reduction <add>, %arg0, %arg1 [3] : vector<1xf32> to f32
  return
}

// -----

func.func @outerproduct(%arg0: i32, %arg1: vector<[4]xi8>) {
  // expected-error@+1 {{expected vector type for operand #1}}
  %0 = vector.outerproduct %arg0, %arg1 : i32, vector<[4]xi8>
  return
}

// -----

func.func @outerproduct(%arg0: vector<2xi8>, %arg1: vector<2x[4]xi8>) {
  // expected-error@+1 {{expected 1-d vector for operand #2}}
  %0 = "vector.outerproduct"(%arg0, %arg1) <{kind = #vector.kind<add>}> : (vector<2xi8>, vector<2x[4]xi8>) -> vector<2x[4]xi8>
  return
}

// -----

func.func @outerproduct(%arg0: vector<2xi32>, %arg1: vector<2xi32>, %arg2: vector<2x2xi32>) {
  // expected-error@+1 {{expected 2-d vector result}}
  %0 = "vector.outerproduct"(%arg0, %arg1, %arg2) <{kind = #vector.kind<add>}> : (vector<2xi32>, vector<2xi32>, vector<2x2xi32>) -> vector<2x2x2xi32>
  return
}

// -----

func.func @outerproduct(%arg0: vector<2xi8>, %arg1: vector<[4]xi8>) {
  // expected-error@+1 {{expected #2 operand dim to match result dim #2}}
  %0 = "vector.outerproduct"(%arg0, %arg1) <{kind = #vector.kind<add>}> : (vector<2xi8>, vector<[4]xi8>) -> vector<2x[7]xi8>
  return
}

// -----

func.func @outerproduct(%arg0: vector<2xi32>, %arg1: vector<2xi32>, %arg2: vector<2xi32>) {
  // expected-error@+1 {{expected operand #3 of same type as result type}}
  %0 = "vector.outerproduct"(%arg0, %arg1, %arg2) <{kind = #vector.kind<add>}> : (vector<2xi32>, vector<2xi32>, vector<2xi32>) -> vector<2x2xi32>
  return
}

// -----

func.func @scan(%arg0: vector<3x2xf32>, %arg1: vector<2xf32>) {
  // expected-error@+1 {{reduction dimension 7 has to be less than 2}}
  %dest, %accumulated_value = vector.scan <add>, %arg0, %arg1 {inclusive = true, reduction_dim = 7 : i64} : vector<3x2xf32>, vector<2xf32>
  return
}

// -----

func.func @scan(%arg0: vector<3x2xf32>, %arg1: vector<f32>) {
  // expected-error@+1 {{initial value rank 0 has to be equal to 1}}
  %dest, %accumulated_value = vector.scan <add>, %arg0, %arg1 {inclusive = true, reduction_dim = 0 : i64} : vector<3x2xf32>, vector<f32>
  return
}

// -----

func.func @extract_strided_slice(%arg0: vector<8xi1>) {
  // expected-error@+1 {{expected strides to be confined to [1, 2)}}
  %0 = vector.extract_strided_slice %arg0 {offsets = [3], sizes = [4], strides = [3]} : vector<8xi1> to vector<4xi1>
  return
}

// -----

func.func @insert_strided_slice(%arg0: vector<2xi32>, %arg1: vector<2x4xi32>) {
  // expected-error@+1 {{expected offsets of same size as destination vector rank}}
  %0 = vector.insert_strided_slice %arg0, %arg1 {offsets = [1], strides = [1]} : vector<2xi32> into vector<2x4xi32>
  return
}

// -----

func.func @insert_strided_slice(%arg0: vector<2xi32>, %arg1: vector<4xi32>) {
  // expected-error@+1 {{expected strides of same size as source vector rank}}
  %0 = vector.insert_strided_slice %arg0, %arg1 {offsets = [1], strides = [1, 1]} : vector<2xi32> into vector<4xi32>
  return
}

// -----

func.func @insert_strided_slice(%arg0: vector<[2]x2xi32>, %arg1: vector<2x4xi32>) {
  // expected-error@+1 {{mismatching scalable flags (at source vector idx=0)}}
  %0 = vector.insert_strided_slice %arg0, %arg1 {offsets = [0, 2], strides = [1, 1]} : vector<[2]x2xi32> into vector<2x4xi32>
  return
}

// -----

func.func @extract_strided_slice(%arg0: vector<4x4xf32>) {
  // expected-error@+1 {{expected offsets, sizes and strides attributes of same size}}
  %0 = vector.extract_strided_slice %arg0 {offsets = [2, 0], sizes = [1], strides = [1, 1]} : vector<4x4xf32> to vector<1x4xf32>
  return
}

// -----

func.func @extract_strided_slice(%arg0: vector<3xi8>) {
  // expected-error@+1 {{expected offsets attribute of rank no greater than vector rank}}
  %0 = vector.extract_strided_slice %arg0 {offsets = [1, 1], sizes = [1, 2], strides = [1, 1]} : vector<3xi8> to vector<1x2xi8>
  return
}

// -----

func.func @extract_strided_slice(%arg0: vector<2x3xi8>) {
  // expected-error@+1 {{expected result type to be 'vector<1x2xi8>'}}
  %0 = vector.extract_strided_slice %arg0 {offsets = [1, 1], sizes = [1, 2], strides = [1, 1]} : vector<2x3xi8> to vector<2xi8>
  return
}

// -----

func.func @shape_cast(%arg0: vector<4xf32>) {
  // expected-error@+1 {{has different source and result element types}}
  %0 = vector.shape_cast %arg0 : vector<4xf32> to vector<1x4xf16>
  return
}

// -----

func.func @bitcast(%arg0: vector<1x2xi32>) {
  // expected-error@+1 {{dimension size mismatch at: 0}}
  %0 = vector.bitcast %arg0 : vector<1x2xi32> to vector<2x4xi16>
  return
}

// -----

func.func @type_cast(%arg0: memref<2x3xf32>) {
  // expected-error@+1 {{expects result in same memory space}}
  %0 = "vector.type_cast"(%arg0) : (memref<2x3xf32>) -> memref<vector<2x3xf32>, 1>
  return
}

// -----

func.func @type_cast(%arg0: memref<2x3xi8>) {
  // expected-error@+1 {{expects result and operand with same underlying scalar type: 'memref<vector<2x3xf32>>'}}
  %0 = vector.type_cast %arg0 : memref<2x3xi8> to memref<vector<2x3xf32>>
  return
}

// -----

func.func @transpose(%arg0: vector<3xi8>) {
  // expected-error@+1 {{vector result rank mismatch: 2}}
  %0 = vector.transpose %arg0, [1, 0] : vector<3xi8> to vector<3x2xi8>
  return
}

// -----

func.func @transpose(%arg0: vector<2x3xi8>) {
  // expected-error@+1 {{transposition length mismatch: 1}}
  %0 = vector.transpose %arg0, [1] : vector<2x3xi8> to vector<3x2xi8>
  return
}

// -----

func.func @transpose(%arg0: vector<2x3xi8>) {
  // expected-error@+1 {{transposition index out of range: 2}}
  %0 = vector.transpose %arg0, [1, 2] : vector<2x3xi8> to vector<3x2xi8>
  return
}

// -----

func.func @transpose(%arg0: vector<2x2xi8>) {
  // expected-error@+1 {{dimension size mismatch at: 1}}
  %0 = vector.transpose %arg0, [1, 0] : vector<2x2xi8> to vector<3x2xi8>
  return
}

// -----

func.func @transfer_read(%arg0: memref<?xf32>, %arg2: f32) {
  // expected-error@+1 {{requires 1 indices}}
  %0 = vector.transfer_read %arg0[], %arg2 : memref<?xf32>, vector<4xf32>
  return
}

// -----

func.func @transfer_write(%arg0: vector<4xf32>, %arg1: vector<2xi32>, %arg2: index) {
  // expected-error@+1 {{requires source to be a memref or ranked tensor type}}
  "vector.transfer_write"(%arg0, %arg1, %arg2) <{in_bounds = [false], operandSegmentSizes = array<i32: 1, 1, 1, 0>, permutation_map = affine_map<(d0) -> (d0)>}> : (vector<4xf32>, vector<2xi32>, index) -> ()
  return
}

// -----

func.func @transfer_write(%arg0: vector<4xi1>, %arg1: tensor<4xf32>, %arg2: index) {
  // expected-error@+1 {{requires the bitwidth of the minor 1-D vector to be an integral multiple of the bitwidth of the source element type}}
  %0 = vector.transfer_write %arg0, %arg1[%arg2] : vector<4xi1>, tensor<4xf32>
  return
}

// -----

func.func @transfer_write(%arg0: vector<3xi8>, %arg1: memref<4x4xi8, #gpu.address_space<workgroup>>, %arg2: index, %arg3: index) {
  // expected-error@+1 {{requires a permutation_map with result dims of the same rank as the vector type}}
  vector.transfer_write %arg0, %arg1[%arg2, %arg3] {in_bounds = [true], permutation_map = affine_map<(d0, d1) -> ()>} : vector<3xi8>, memref<4x4xi8, #gpu.address_space<workgroup>>
  return
}

// -----

func.func @transfer_read(%arg0: memref<4x4x4xi32>, %arg1: index, %arg2: i32, %arg3: vector<2x2xi1>) {
  // expected-error@+1 {{inferred mask type ('vector<2x3xi1>') and mask operand type ('vector<2x2xi1>') don't match}}
  %0 = "vector.transfer_read"(%arg0, %arg1, %arg1, %arg1, %arg2, %arg3) <{in_bounds = [false, false], operandSegmentSizes = array<i32: 1, 3, 1, 1>, permutation_map = affine_map<(d0, d1, d2) -> (d2, d0)>}> : (memref<4x4x4xi32>, index, index, index, i32, vector<2x2xi1>) -> vector<3x2xi32>
  return
}

// -----

func.func @transfer_read(%arg0: tensor<8xf32>, %arg1: index, %arg2: f32) {
  // expected-error@+1 {{expects the in_bounds attr of same rank as permutation_map results: affine_map<(d0) -> (d0)> vs inBounds of size: 0}}
  %0 = vector.transfer_read %arg0[%arg1], %arg2 {in_bounds = []} : tensor<8xf32>, vector<4xf32>
  return
}

// -----

func.func @transfer_write(%arg0: vector<16x16xi32>, %arg1: memref<64x64xi32>, %arg2: index) {
  // expected-error@+1 {{requires a permutation_map that is a permutation (found one dim used more than once)}}
  "vector.transfer_write"(%arg0, %arg1, %arg2, %arg2) <{in_bounds = [true, true], operandSegmentSizes = array<i32: 1, 1, 2, 0>, permutation_map = affine_map<(d0, d1) -> (d0, d0)>}> : (vector<16x16xi32>, memref<64x64xi32>, index, index) -> ()
  return
}

// -----

func.func @transfer_write(%arg0: vector<2x4xf32>, %arg1: tensor<8x8xf32>, %arg2: index) {
  // expected-error@+1 {{requires two types}}
  %0 = vector.transfer_write %arg0, %arg1[%arg2, %arg2] {in_bounds = [true, true]} : index<2x4xf32>, tensor<8x8xf32>
  return
}

// -----

func.func @transfer_read(%arg0: tensor<8xf32>, %arg1: index, %arg2: f32) {
  // expected-error@+1 {{requires vector type}}
  %0 = vector.transfer_read %arg0[%arg1], %arg2 {in_bounds = [true]} : tensor<8xf32>, tensor<4xf32>
  return
}

// -----

func.func @transfer_write(%arg0: vector<4xf32>, %arg1: memref<?xf32>, %arg2: index) {
  // expected-error@+1 {{requires memref or ranked tensor type}}
  vector.transfer_write %arg0, %arg1[%arg2] : vector<4xf32>, index<?xf32>
  return
}

// -----

func.func @transfer_read(%arg0: tensor<?xf32>, %arg1: index, %arg2: f32) {
  // expected-error@+1 {{expected a custom permutation_map when rank(source) != rank(destination)}}
  %0 = vector.transfer_read %arg0[%arg1], %arg2 : tensor<f32>, vector<2xf32>
  return
}

// -----

func.func @transfer_read(%arg0: memref<4x4x4xi32>, %arg1: index, %arg2: i32, %arg3: vector<2x3xi1>) {
  // expected-error@+1 {{expected the same rank for the vector and the results of the permutation map}}
  %0 = vector.transfer_read %arg0[%arg1, %arg1, %arg1], %arg2, %arg3 {permutation_map = affine_map<(d0, d1, d2) -> (d2, d0)>} : memref<4x4x4xi32>, vector<2x3x2xi32>
  return
}

// -----

func.func @transfer_read(%arg0: memref<?xf32>, %arg1: index, %arg2: vector<4xf32>) {
  // expected-error@+1 {{requires valid padding vector elemental type}}
  %0 = "vector.transfer_read"(%arg0, %arg1, %arg2) <{in_bounds = [false], operandSegmentSizes = array<i32: 1, 1, 1, 0>, permutation_map = affine_map<(d0) -> (d0)>}> : (memref<?xf32>, index, vector<4xf32>) -> vector<4xf32>
  return
}

// -----

func.func @transfer_read(%arg0: tensor<8xf32>, %arg1: index, %arg2: i8) {
  // expected-error@+1 {{requires formal padding and source of the same elemental type}}
  %0 = "vector.transfer_read"(%arg0, %arg1, %arg2) <{in_bounds = [true], operandSegmentSizes = array<i32: 1, 1, 1, 0>, permutation_map = affine_map<(d0) -> (d0)>}> : (tensor<8xf32>, index, i8) -> vector<4xf32>
  return
}

// -----

func.func @transfer_write(%arg0: vector<2x4xf32>, %arg1: tensor<8x8xi16>, %arg2: index) {
  // expected-error@+1 {{expected type of operand #1 ('tensor<8x8xi16>') to match type of corresponding result ('tensor<8x8xf32>')}}
  %0 = "vector.transfer_write"(%arg0, %arg1, %arg2, %arg2) <{in_bounds = [true, true], operandSegmentSizes = array<i32: 1, 1, 2, 0>, permutation_map = affine_map<(d0, d1) -> (d0, d1)>}> : (vector<2x4xf32>, tensor<8x8xi16>, index, index) -> tensor<8x8xf32>
  return
}

// -----

func.func @constants_are_rearranged() -> vector<3xi8> {
  // expected-error@+1 {{intializing scalable vectors with elements attribute is not supported unless it's a vector splat}}
  %cst = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : vector<[2]x3xi8>
  %cst_0 = arith.constant dense<9> : vector<1xi8>
  %0 = vector.extract_strided_slice %cst {offsets = [1, 1], sizes = [1, 2], strides = [1, 1]} : vector<[2]x3xi8> to vector<1x2xi8>
  %1 = vector.shape_cast %0 : vector<1x2xi8> to vector<2xi8>
  %2 = vector.shuffle %1, %cst_0 [1, 2, 0] : vector<2xi8>, vector<1xi8>
  return %2 : vector<3xi8>
}

// -----

func.func @vectors(%arg0: index) {
  %0 = arith.index_cast %arg0 : index to i32
  %cst = arith.constant dense<[[1, 2, 3, 4], [5, 6, 7, 8]]> : vector<2x4xi32>
  %1 = vector.insert %0, %cst [1, %arg0] : i32 into vector<2x4xi32>
  %2 = vector.transpose %1, [1, 0] : vector<2x4xi32> to vector<4x2xi32>
  %cst_0 = arith.constant dense<0> : vector<2x2xi32>
  %3 = vector.contract {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d2)>, affine_map<(d0, d1, d2) -> (d2, d1)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction"], kind = #vector.kind<add>} %cst, %2, %cst_0 : vector<2x4xi32>, vector<4x2xi32> into vector<2x2xi32>
  %4 = vector.insert_strided_slice %3, %1 {offsets = [0, 1], strides = [1, 1]} : vector<2x2xi32> into vector<2x4xi32>
  // expected-error@+1 {{expected a scalar instead of a 0-d vector as the result type}}
  %5 = vector.extract %4[1] : vector<i32> from vector<2x4xi32>
  return
}

// -----

func.func @contraction_names_its_kind(%arg0: vector<4xf32>, %arg1: f32) {
  // expected-error@+1 {{expected indexing map 0 to be a projected permutation of its inputs}}
  %0 = vector.contract {indexing_maps = [affine_map<(d0) -> (d0 + 1)>, affine_map<(d0) -> (d0)>, affine_map<(d0) -> ()>], iterator_types = ["reduction"], kind = #vector.kind<add>} %arg0, %arg0, %arg1 : vector<4xf32>, vector<4xf32> into f32
  return
}
