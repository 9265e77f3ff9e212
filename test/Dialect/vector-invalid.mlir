// RUN: gpuopt %s --split-input-file --verify-diagnostics

func.func @f(%v: vector<4xf32>, %mask: vector<8xi1>) {
  // expected-error @+1 {{expects a 'vector<4x4xi1>' mask for the maskable operation}}
  %0 = vector.mask %mask { vector.outerproduct %v, %v : vector<4xf32>, vector<4xf32> } : vector<8xi1> -> vector<4x4xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>, %mask: vector<4xi1>, %x: f32) {
  // expected-error @+1 {{doesn't expect a passthru argument for this maskable operation}}
  %0 = vector.mask %mask, %x { vector.reduction <add>, %v : vector<4xf32> into f32 } : vector<4xi1> -> f32
  return
}

// -----

func.func @f(%v: vector<[8]xf32>) {
  // expected-error @+1 {{expected size at idx=0 to match the corresponding base size from the input vector (4 vs 8)}}
  %0 = vector.extract_strided_slice %v {offsets = [0], sizes = [4], strides = [1]} : vector<[8]xf32> to vector<[4]xf32>
  return
}

// -----

func.func @f(%v: vector<3xf32>) {
  // expected-error @+1 {{dimension mismatch (3 vs. [3])}}
  %0 = vector.broadcast %v : vector<3xf32> to vector<[3]xf32>
  return
}

// -----

func.func @f(%v: vector<2xf32>) {
  // expected-error @+1 {{mask index #2 out of range}}
  %0 = vector.shuffle %v, %v [0, 4] : vector<2xf32>, vector<2xf32>
  return
}

// -----

func.func @f(%v: vector<2x3xf32>) {
  // expected-error @+1 {{expected position attribute #2 to be a non-negative integer}}
  %0 = vector.extract %v[0, 3] : f32 from vector<2x3xf32>
  return
}

// -----

func.func @f(%s: f32) {
  // expected-error @+1 {{invalid kind of type specified: expected builtin.vector, but found 'f32'}}
  %0 = vector.shape_cast %s : f32 to vector<1xf32>
  return
}

// -----

func.func @f(%v: vector<6xf32>) {
  // expected-error @+1 {{has different number of elements at source (6) and result (4)}}
  %0 = vector.shape_cast %v : vector<6xf32> to vector<2x2xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error @+1 {{expected sum(offsets, sizes) dimension 0 to be confined to [1, 5)}}
  %0 = vector.extract_strided_slice %v {offsets = [2], sizes = [3], strides = [1]} : vector<4xf32> to vector<3xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>, %w: vector<2x4xf32>) {
  // expected-error @+1 {{expected sum(offsets, source vector shape) dimension 1 to be confined to [1, 5)}}
  %0 = vector.insert_strided_slice %v, %w {offsets = [0, 1], strides = [1]} : vector<4xf32> into vector<2x4xf32>
  return
}

// -----

func.func @f(%v: vector<2x2xf32>) {
  // expected-error @+1 {{duplicate position index: 0}}
  %0 = vector.transpose %v, [0, 0] : vector<2x2xf32> to vector<2x2xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error @+1 {{unsupported reduction type ''f32'' for kind 'xor'}}
  %0 = vector.reduction <xor>, %v : vector<4xf32> into f32
  return
}

// -----

func.func @f(%v: vector<2x3xf32>, %i: vector<2xf32>) {
  // expected-error @+1 {{incompatible input/initial value shapes}}
  %0:2 = vector.scan <add>, %v, %i {inclusive = true, reduction_dim = 0} : vector<2x3xf32>, vector<2xf32>
  return
}

// -----

func.func @f(%v: vector<2x3xf32>, %i: vector<2xf32>) {
  // expected-error @+1 {{unsupported reduction type 'f32' for kind 'or'}}
  %0:2 = vector.scan <or>, %v, %i {inclusive = true, reduction_dim = 1} : vector<2x3xf32>, vector<2xf32>
  return
}

// -----

func.func @f(%m: memref<8xf32, strided<[2]>>, %i: index) {
  // expected-error @+1 {{most minor memref dim must have unit stride}}
  %0 = vector.load %m[%i] : memref<8xf32, strided<[2]>>, vector<2xf32>
  return
}

// -----

func.func @f(%m: memref<8xf32>, %i: index) {
  // expected-error @+1 {{whose value is positive and whose value is a power of two > 0}}
  %0 = vector.load %m[%i] {alignment = 3} : memref<8xf32>, vector<2xf32>
  return
}

// -----

func.func @f(%m: memref<8xf32>, %i: index, %v: vector<2xf32>) {
  // expected-error @+1 {{should not have broadcast dimensions}}
  vector.transfer_write %v, %m[%i] {permutation_map = affine_map<(i) -> (0)>} : vector<2xf32>, memref<8xf32>
  return
}

// -----

func.func @f(%m: memref<8xf32>, %i: index, %p: f32) {
  // expected-error @+1 {{requires a projected permutation_map}}
  %0 = vector.transfer_read %m[%i], %p {permutation_map = affine_map<(i) -> (i + 1)>} : memref<8xf32>, vector<2xf32>
  return
}

// -----

func.func @f(%m: memref<4x2xf32>) {
  // expected-error @+1 {{expects concatenated result and operand shapes to be equal}}
  %0 = vector.type_cast %m : memref<4x2xf32> to memref<vector<2x4xf32>>
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{expected all mask dim sizes to be zeros}}
  %0 = vector.constant_mask [0, 1] : vector<2x2xi1>
  return
}

// -----

func.func @f(%k: vector<2xi1>, %v: vector<4xi8>) {
  // expected-error @+1 {{expects a 'vector<4xi1>' mask for the maskable operation}}
  %0 = vector.mask %k { vector.reduction <add>, %v : vector<4xi8> into i8 } : vector<2xi1> -> i8
  return
}

// -----

func.func @f(%k: vector<4xi1>, %v: vector<4xi8>) {
  // expected-error @+1 {{expects a MaskableOpInterface within the mask region}}
  %0 = vector.mask %k { arith.addi %v, %v : vector<4xi8> } : vector<4xi1> -> vector<4xi8>
  return
}

// -----

func.func @bitcast_counts_bits_by_the_data_layout(%v: vector<2x!llvm.ppc_fp128>) {
  %whole = vector.bitcast %v : vector<2x!llvm.ppc_fp128> to vector<2xi128>
  // expected-error @+1 {{source/result bitwidth of the minor 1-D vectors must be equal}}
  %half = vector.bitcast %v : vector<2x!llvm.ppc_fp128> to vector<2xi64>
  return
}
