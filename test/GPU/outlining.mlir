// RUN: gpuopt %s --split-input-file -gpu-kernel-outlining | FileCheck %s
// RUN: gpuopt %s --split-input-file -gpu-kernel-outlining='data-layout-str=#dlti.dl_spec<index=32>' | FileCheck %s --check-prefix=LAYOUT
// RUN: not gpuopt %s -gpu-kernel-outlining=data-layout-str=7 2>&1 | FileCheck %s --check-prefix=BAD

// BAD: error: data-layout-str must be a #dlti.dl_spec
// LAYOUT: gpu.module @twice_kernel attributes {dlti.dl_spec = #dlti.dl_spec<index = 32 : i64>}

// CHECK: module attributes {gpu.container_module}
// CHECK: func.func @twice(%[[M:.*]]: memref<?xf32>, %[[X:.*]]: f32, %[[N:.*]]: index)
// CHECK: %[[T:.*]] = gpu.launch_func async @twice_kernel::@twice_kernel {{.*}} args(%[[X]] : f32, %[[M]] : memref<?xf32>)
// CHECK: gpu.launch_func async [%[[T]]] @twice_kernel_0::@twice_kernel
// CHECK: gpu.func @twice_kernel(%[[KX:.*]]: f32, %[[KM:.*]]: memref<?xf32>) kernel attributes {known_block_size = array<i32: 4, 4, 4>}
// CHECK: memref.store %[[KX]], %[[KM]][%thread_id_x]
// CHECK: gpu.module @twice_kernel_0
// CHECK: func.func private @outer
// CHECK: func.func private @inner
func.func @twice(%m: memref<?xf32>, %x: f32, %n: index) {
  %four = arith.constant 4 : index
  %first = gpu.launch async blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n)
                            threads(%tx, %ty, %tz) in (%sx = %four, %sy = %four, %sz = %four) {
    memref.store %x, %m[%tx] : memref<?xf32>
    gpu.terminator
  }
  %second = gpu.launch async [%first] blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n)
             threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) {
    func.call @outer() : () -> ()
    cf.br ^end
  ^end:
    gpu.terminator
  }
  return
}
func.func private @inner()
func.func private @outer() {
  call @inner() : () -> ()
  return
}

// -----

// CHECK-LABEL: llvm.func @shared_module
// CHECK: gpu.launch_func @pack::@first
// CHECK: gpu.launch_func @pack::@first_0
// CHECK: gpu.module @pack
// CHECK-NOT: gpu.module
// CHECK: gpu.func @first_0() workgroup(%{{.*}} : memref<3xi16, 3>) kernel
llvm.func @shared_module() {
  %n = arith.constant 1 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n)
             threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) module(@pack) function(@first) {
    gpu.terminator
  }
  gpu.launch clusters(%cx, %cy, %cz) in (%kx = %n, %ky = %n, %kz = %n)
             blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n)
             threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) module(@pack) function(@first)
             workgroup(%tile: memref<3xi16, 3>) {
    gpu.terminator
  }
  llvm.return
}
