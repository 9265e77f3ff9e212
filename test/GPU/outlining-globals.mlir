// RUN: gpuopt %s -gpu-kernel-outlining 2> %t | FileCheck %s
// RUN: FileCheck %s --check-prefix=HINT < %t
// RUN: gpuopt-run %s | FileCheck %s --check-prefix=OUT
// RUN: gpuopt %s -gpu-kernel-outlining | gpuopt-run | FileCheck %s --check-prefix=OUT
// DIFFERS: mlir-opt gives each kernel a copy of every global.

// CHECK-LABEL: func.func @host
// CHECK: %[[FLAG:.*]] = memref.get_global @flag
// CHECK-NEXT: gpu.launch_func {{.*}} args(%{{.*}} : i32, %[[FLAG]] : memref<i32>)
// CHECK-NOT: memref.global "private" @flag
// HINT: warning: other code uses @flag too, so the kernel is passed the host's
memref.global "private" @flag : memref<i32> = dense<0>
func.func @host(%v: i32) -> i32 {
  %one = arith.constant 1 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %one, %gy = %one, %gz = %one)
             threads(%tx, %ty, %tz) in (%sx = %one, %sy = %one, %sz = %one) {
    %g = memref.get_global @flag : memref<i32>
    memref.store %v, %g[] : memref<i32>
    gpu.terminator
  }
  %h = memref.get_global @flag : memref<i32>
  %r = memref.load %h[] : memref<i32>
  return %r : i32
}

// Only the global that two kernels use, and that one writes, is passed.
// CHECK-LABEL: func.func @kernels
// CHECK: gpu.launch_func {{.*}} args(%{{[0-9]*}} : memref<i32>)
// CHECK: gpu.launch_func {{.*}} args(%{{[0-9]*}} : memref<i32>)
// HINT: warning: other code uses @relay too
memref.global "private" @relay : memref<i32> = dense<0>
memref.global "private" @never_written : memref<i32> = dense<5>
memref.global "private" @of_one_kernel : memref<i32> = dense<0>
memref.global "private" @of_each_block : memref<i32, 3> = uninitialized
func.func private @remember(%v: i32) {
  %own = memref.get_global @of_one_kernel : memref<i32>
  memref.store %v, %own[] : memref<i32>
  return
}
func.func @kernels() {
  %one = arith.constant 1 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %one, %gy = %one, %gz = %one)
             threads(%tx, %ty, %tz) in (%sx = %one, %sy = %one, %sz = %one) {
    %table = memref.get_global @never_written : memref<i32>
    %relay = memref.get_global @relay : memref<i32>
    %tile = memref.get_global @of_each_block : memref<i32, 3>
    %v = memref.load %table[] : memref<i32>
    memref.store %v, %relay[] : memref<i32>
    memref.store %v, %tile[] : memref<i32, 3>
    func.call @remember(%v) : (i32) -> ()
    gpu.terminator
  }
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %one, %gy = %one, %gz = %one)
             threads(%tx, %ty, %tz) in (%sx = %one, %sy = %one, %sz = %one) {
    %table = memref.get_global @never_written : memref<i32>
    %relay = memref.get_global @relay : memref<i32>
    %tile = memref.get_global @of_each_block : memref<i32, 3>
    %v = memref.load %table[] : memref<i32>
    %w = memref.load %relay[] : memref<i32>
    memref.store %v, %tile[] : memref<i32, 3>
    gpu.printf "%d %d\n", %v, %w : i32, i32
    gpu.terminator
  }
  return
}

// OUT: 42
// OUT-NEXT: 5 5
func.func @main() {
  %v = arith.constant 42 : i32
  %r = call @host(%v) : (i32) -> i32
  vector.print %r : i32
  call @kernels() : () -> ()
  return
}
