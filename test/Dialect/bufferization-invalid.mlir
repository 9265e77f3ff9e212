// RUN: gpuopt %s -split-input-file -verify-diagnostics

func.func @f(%a: tensor<4xf32>) {
  // expected-error @below {{shapes do not match}}
  // expected-error @below {{specified tensor and buffer types match}}
  %0 = bufferization.to_buffer %a : tensor<4xf32> to memref<?xf32>
  return
}

// -----

func.func @f(%a: memref<4xf32>) {
  // expected-error @below {{element types do not match}}
  // expected-error @below {{specified tensor and buffer types match}}
  %0 = bufferization.to_tensor %a : memref<4xf32> to tensor<4xi32>
  return
}

// -----

func.func @f() {
  // expected-error @below {{incorrect number of dynamic sizes, has 0, expected 1}}
  %0 = bufferization.alloc_tensor() : tensor<?xf32>
  return
}

// -----

func.func @f(%a: tensor<?xf32>, %n: index) {
  // expected-error @below {{dynamic sizes not needed when copying a tensor}}
  %0 = bufferization.alloc_tensor(%n) copy(%a) : tensor<?xf32>
  return
}

// -----

func.func @f(%a: tensor<4xf32>, %b: tensor<5xf32>) {
  // expected-error @below {{shapes are incompatible}}
  %0 = bufferization.materialize_in_destination %a in %b : (tensor<4xf32>, tensor<5xf32>) -> tensor<5xf32>
  return
}

// -----

func.func @f(%a: tensor<4xf32>) {
  // expected-error @below {{'restrict' is valid only for memref destinations}}
  %0 = bufferization.materialize_in_destination %a in restrict %a : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%a: tensor<4xf32>, %b: memref<4xf32>) {
  // expected-error @below {{'writable' must be specified if and only if}}
  bufferization.materialize_in_destination %a in %b : (tensor<4xf32>, memref<4xf32>) -> ()
  return
}

// -----

func.func @f(%a: memref<4xf32>, %c: i1) {
  // expected-error @below {{the same number of conditions as memrefs}}
  bufferization.dealloc (%a : memref<4xf32>) if (%c, %c)
  return
}

// -----

func.func @f() {
  // expected-error @below {{only on ops that have an allocation and/or free side effect}}
  %0 = arith.constant {bufferization.manual_deallocation} 1
  return
}

// -----

// expected-error @below {{is expected to be a boolean attribute}}
func.func private @f(tensor<4xf32> {bufferization.writable = 1})

// -----

// expected-error @below {{is invalid on external functions}}
func.func private @f(tensor<4xf32> {bufferization.writable = true})

// -----

// expected-error @below {{invalid value for 'bufferization.access'}}
func.func private @f(tensor<4xf32> {bufferization.access = "all"})

// -----

// expected-error @below {{is expected to be a memref layout attribute}}
func.func private @f(tensor<4xf32> {bufferization.buffer_layout = 1})

// -----

// expected-error @below {{not supported as a region arg attribute}}
func.func private @f(tensor<4xf32> {bufferization.other})
