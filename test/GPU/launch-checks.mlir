// RUN: gpuopt %s --split-input-file --verify-diagnostics | FileCheck %s
// RUN: not gpuopt %s --split-input-file -cse -o %t 2>&1 | FileCheck %s --check-prefix=HINT
// DIFFERS: mlir-opt checks no launch that is nested in a region, and mishandles tokens without `async`.

module attributes {gpu.container_module} {
  gpu.module @dev { gpu.func @k() kernel { gpu.return } }
  func.func @host(%go: i1, %n: index) {
    scf.if %go {
      // expected-error @+1 {{kernel function '@dev::@absent' is undefined}}
      gpu.launch_func @dev::@absent blocks in (%n, %n, %n) threads in (%n, %n, %n)
    }
    return
  }
}

// -----

// HINT: warning: 'gpu.launch_func' op got 1 kernel operands but expected 0
// HINT-NOT: warning:
// HINT: needs the 'async' keyword
module attributes {gpu.container_module} {
  gpu.module @dev { gpu.func @k() kernel { gpu.return } }
  func.func @nested_mismatch_is_one_hint(%go: i1, %n: index) {
    scf.if %go {
      gpu.launch_func @dev::@k blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%n : index)
    }
    return
  }
}

// -----

func.func @result_without_async(%n: index) {
  // expected-error @+1 {{needs the 'async' keyword when it has a result}}
  %done = gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n)
                     threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) {
    gpu.terminator
  }
  return
}

// -----

// CHECK-LABEL: @dependency_without_token
// CHECK-SAME: %[[BEFORE:[^ ]*]]: !gpu.async.token
// CHECK: gpu.launch [%[[BEFORE]]] blocks
func.func @dependency_without_token(%n: index, %before: !gpu.async.token) {
  gpu.launch [%before] blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n)
                       threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) {
    gpu.terminator
  }
  return
}

// -----

// CHECK: gpu.func @no_attribution_count(%{{.*}}: i32) kernel {
gpu.module @dev {
  "gpu.func"() <{function_type = (i32) -> ()}> ({
  ^bb0(%x: i32):
    "gpu.return"() : () -> ()
  }) {gpu.kernel, sym_name = "no_attribution_count"} : () -> ()
}
