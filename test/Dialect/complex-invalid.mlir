// RUN: gpuopt %s --split-input-file --verify-diagnostics

// expected-error @+1 {{represented as array of two values}}
%0 = complex.constant [1.0] : complex<f64>

// -----

// expected-error @+1 {{element types ('f64', 'f32') to match}}
%0 = complex.constant [1.0, 1.0 : f32] : complex<f32>

// -----

func.func @narrow(%bits: i32) {
  // expected-error @+1 {{casting bitwidths do not match}}
  %0 = complex.bitcast %bits : i32 to complex<f32>
  return
}

// -----

func.func @neither_is_complex(%bits: i32) {
  // expected-error @+1 {{either input or output has a complex type}}
  %0 = complex.bitcast %bits : i32 to f32
  return
}
