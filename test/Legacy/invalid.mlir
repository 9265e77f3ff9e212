// DIFFERS: mlir-opt 22 cannot read this syntax.
// RUN: gpuopt %s --split-input-file --verify-diagnostics

func @no_block_size(%n: index) {
  // expected-error@+1 {{expected 6 or more operands}}
  "gpu.launch_func"(%n, %n, %n) : (index, index, index) -> ()
  return
}

// -----

func @no_kernel(%n: index) {
  // expected-error@+1 {{attribute 'kernel' must be specified}}
  "gpu.launch_func"(%n, %n, %n, %n, %n, %n) : (index, index, index, index, index, index) -> ()
  return
}

// -----

func @number_for_kernel(%n: index) {
  // expected-error@+1 {{attribute 'kernel' must be a function}}
  "gpu.launch_func"(%n, %n, %n, %n, %n, %n) {kernel: 7} : (index, index, index, index, index, index) -> ()
  return
}

// -----

func @k(i8)
func @argument_missing(%n: index) {
  // expected-error@+1 {{got 0 kernel operands but expected 1}}
  "gpu.launch_func"(%n, %n, %n, %n, %n, %n) {kernel: @k : (i8) -> ()} : (index, index, index, index, index, index) -> ()
  return
}

// -----

func @k(i8)
func @argument_of_another_type(%n: index) {
  // expected-error@+1 {{type of function argument 0 does not match}}
  "gpu.launch_func"(%n, %n, %n, %n, %n, %n, %n) {kernel: @k : (i8) -> ()}
      : (index, index, index, index, index, index, index) -> ()
  return
}
