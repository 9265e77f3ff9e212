// RUN: not gpuopt-translate %s --emit=spirv -o %t.spv 2>&1 | FileCheck %s

// CHECK: error: the block size is 8 x 1 x 1, but 'k' is compiled for 2 x 1 x 1 threads
// CHECK-NEXT: gpu.launch_func
module attributes {gpu.container_module} {
  gpu.module @m {
    gpu.func @k(%a: memref<8xi32>) kernel attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [2, 1, 1]>} {
      %t = gpu.thread_id x
      %one = arith.constant 1 : i32
      memref.store %one, %a[%t] : memref<8xi32>
      gpu.return
    }
  }
  func.func @main(%a: memref<8xi32>) {
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    gpu.launch_func @m::@k blocks in (%c1, %c1, %c1) threads in (%c8, %c1, %c1) args(%a : memref<8xi32>)
    return
  }
}
