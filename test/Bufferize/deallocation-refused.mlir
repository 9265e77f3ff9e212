// RUN: gpuopt %s -split-input-file -verify-diagnostics -allow-unregistered-dialect -ownership-based-buffer-deallocation
// DIFFERS: both refuse scf.forall.in_parallel, but mlir-opt names the op in it.

func.func @frees_already(%m: memref<f32>, %c: i1) {
  // expected-error @below {{No deallocation operations must be present}}
  bufferization.dealloc (%m : memref<f32>) if (%c)
  return
}

// -----

func.func @inserts_in_parallel(%part: tensor<1xf32>, %t: tensor<4xf32>) -> tensor<4xf32> {
  %all = scf.forall (%i) in (4) shared_outs(%out = %t) -> tensor<4xf32> {
    // expected-error @below {{only supported when nested region is empty}}
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %part into %out[%i] [1] [1] : tensor<1xf32> into tensor<4xf32>
    }
  }
  return %all : tensor<4xf32>
}

// -----

func.func @switches(%n: i32, %m: memref<f32>) {
  // expected-error @below {{Terminators with more than one successor are not supported}}
  cf.switch %n : i32, [default: ^end(%m : memref<f32>), 1: ^end(%m : memref<f32>)]
^end(%given: memref<f32>):
  return
}

// -----

func.func @reduces_buffers(%m: memref<f32>, %n: index) {
  %r = scf.parallel (%i) = (%n) to (%n) step (%n) init (%m) -> memref<f32> {
    scf.reduce(%m : memref<f32>) {
    ^bb0(%a: memref<f32>, %b: memref<f32>):
      // expected-error @below {{only supported when operand is not a MemRef}}
      scf.reduce.return %a : memref<f32>
    }
  }
  return
}

// -----

func.func @unknown_effects(%m: memref<f32>) {
  // expected-error @below {{ops with unknown memory side effects are not supported}}
  "other.use"(%m) : (memref<f32>) -> ()
  return
}
