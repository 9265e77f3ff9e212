// RUN: gpuopt %s --split-input-file --verify-diagnostics --allow-unregistered-dialect

// expected-error @+1 {{invalid kind of type specified: expected builtin.index, but found 'i32'}}
%0 = gpu.subgroup_id : i32

// -----

// expected-error @+1 {{invalid kind of type specified: expected builtin.memref, but found 'i8'}}
%0 = memref.get_global @g : i8

// -----

func.func @argument_missing(%f: (i32) -> ()) {
  // expected-error @+1 {{callee input types match argument types}}
  "func.call_indirect"(%f) : ((i32) -> ()) -> ()
  return
}

// -----

func.func @result_less_static(%a: tensor<4xf32>) {
  // expected-error @+2 {{inferred type(s) 'tensor<4xf32>' are incompatible with return type(s)}}
  // expected-error @+1 {{failed to infer returned types}}
  %0 = "arith.negf"(%a) : (tensor<4xf32>) -> tensor<?xf32>
  return
}

// -----

func.func @sum_is_no_permutation(%a: memref<4x4xf32>) {
  // expected-error @+1 {{expected a permutation map}}
  %0 = memref.transpose %a (i, j) -> (i + j, j) : memref<4x4xf32> to memref<4x4xf32>
  return
}

// -----

// expected-error @+1 {{expected non-function type}}
"some.op"() : () -> memref<2x*xf32>

// -----

"some.op"() {value = dense<[[1, 2],
  // expected-error @+1 {{ranks are not consistent between elements}}
  [3],
  [4, 5]]> : tensor<3x2xi32>} : () -> ()

// -----

func.func @warp_is_checked_before_its_body(%lane: index) {
  // expected-error @+1 {{expected same number of yield operands and return values.}}
  %0 = "gpu.warp_execute_on_lane_0"(%lane) <{warp_size = 32}> ({
    %1 = arith.constant 1 : i32
  }) : (index) -> i32
  return
}

// -----

module attributes {gpu.container_module} {
  gpu.module @device {
    "gpu.func"() <{function_type = (f32) -> ()}> ({
    ^entry(%n: index):
      gpu.return
    }) {gpu.kernel, sym_name = "kernel"} : () -> ()
  }
  func.func @launch_is_checked_before_its_kernel(%n: index) {
    // expected-error @+1 {{type of function argument 0 does not match}}
    gpu.launch_func @device::@kernel blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%n : index)
    return
  }
}
