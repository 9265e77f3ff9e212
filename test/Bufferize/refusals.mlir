// RUN: gpuopt %s -split-input-file -verify-diagnostics -one-shot-bufferize=bufferize-function-boundaries -buffer-deallocation-pipeline

func.func @computes(%t: tensor<4xf32>) -> tensor<4xf32> {
  // expected-error @below {{op was not bufferized}}
  %r = arith.addf %t, %t : tensor<4xf32>
  return %r : tensor<4xf32>
}

// -----

func.func @swaps(%s: tensor<4xf32>, %t: tensor<4xf32>, %n: index) -> tensor<4xf32> {
  %r:2 = scf.for %i = %n to %n step %n iter_args(%a = %s, %b = %t) -> (tensor<4xf32>, tensor<4xf32>) {
    // expected-error @below {{Yield operand #0 is not equivalent to the corresponding iter bbArg}}
    scf.yield %b, %a : tensor<4xf32>, tensor<4xf32>
  }
  return %r#0 : tensor<4xf32>
}

// -----

func.func @may_alias(%m: memref<4xf32>) -> tensor<4xf32> {
  // expected-error @below {{to_tensor ops without `restrict` are not supported}}
  %t = bufferization.to_tensor %m : memref<4xf32> to tensor<4xf32>
  return %t : tensor<4xf32>
}

// -----

func.func @destination_is_needed(%s: tensor<4xf32>, %t: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  // expected-error @below {{cannot avoid RaW conflict}}
  %r = bufferization.materialize_in_destination %s in %t : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %r, %t : tensor<4xf32>, tensor<4xf32>
}

// -----

func.func @destination_is_constant(%s: tensor<4xf32>) -> tensor<4xf32> {
  %t = arith.constant dense<0.0> : tensor<4xf32>
  // expected-error @below {{would write to read-only buffer}}
  %r = bufferization.materialize_in_destination %s in %t : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}

// -----

func.func @frees_already(%m: memref<4xf32>) {
  // expected-error @below {{memory free side-effect on MemRef value not supported!}}
  memref.dealloc %m : memref<4xf32>
  return
}

// -----

// expected-error @below {{Only structured control-flow loops are supported.}}
func.func @branches_back(%c: i1) {
  cf.br ^again
^again:
  vector.print %c : i1
  cf.cond_br %c, ^again, ^done
^done:
  return
}
