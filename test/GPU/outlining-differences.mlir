// RUN: gpuopt %s --split-input-file -gpu-kernel-outlining --verify-diagnostics | FileCheck %s
// RUN: not gpuopt %s --split-input-file -gpu-kernel-outlining -o %t 2>&1 | FileCheck %s --check-prefix=HINT
// DIFFERS: mlir-opt reads the wrong cluster size, calls the kernel for its namesake, crashes, or leaves the launch.

// CHECK: %[[SIZE:.*]] = gpu.cluster_dim_blocks x
// CHECK: memref.store %[[SIZE]],
func.func @cluster_size_counts_blocks(%n: index, %o: memref<index>) {
  gpu.launch clusters(%cx, %cy, %cz) in (%kx = %n, %ky = %n, %kz = %n)
             blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n)
             threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) {
    memref.store %kx, %o[] : memref<index>
    gpu.terminator
  }
  return
}

// -----

// CHECK: gpu.launch_func @f_kernel_0::@f_kernel_0
// CHECK: gpu.func @f_kernel_0()
// CHECK: func.call @f_kernel()
func.func private @f_kernel()
func.func @f(%n: index) {
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n)
             threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) {
    func.call @f_kernel() : () -> ()
    gpu.terminator
  }
  return
}

// -----

memref.global "private" @flag : memref<i32> = dense<0>
func.func private @raise(%v: i32) {
  // expected-error @+1 {{would use a copy of the mutable global @flag, which other code uses too}}
  %g = memref.get_global @flag : memref<i32>
  memref.store %v, %g[] : memref<i32>
  return
}
// HINT: take the global's address in this launch, and pass it on
func.func @write_in_a_callee(%n: index, %v: i32) -> memref<i32> {
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n)
             threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) {
    func.call @raise(%v) : (i32) -> ()
    gpu.terminator
  }
  %h = memref.get_global @flag : memref<i32>
  return %h : memref<i32>
}

// -----

module attributes {gpu.container_module} {
  gpu.module @lib { gpu.func @child() kernel { gpu.return } }
  func.func @parent(%n: index) {
    gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n)
             threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) {
      // expected-error @+1 {{refers to '@lib::@child', which the outlined kernel's module cannot reach}}
      gpu.launch_func @lib::@child blocks in (%n, %n, %n) threads in (%n, %n, %n)
      gpu.terminator
    }
    return
  }
}

// -----

%n = arith.constant 1 : index
// expected-error @+1 {{cannot be outlined, as it is outside any function}}
gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n)
             threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) {
  gpu.terminator
}
