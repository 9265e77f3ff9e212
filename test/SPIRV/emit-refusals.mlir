// RUN: not gpuopt-translate %s --emit=spirv -o %t.spv 2>&1 | FileCheck %s

!bytes = memref<?xi8, #gpu.address_space<workgroup>>
gpu.module @m {
  gpu.func @k() kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c12 = arith.constant 12 : index
    %bytes = gpu.dynamic_shared_memory : !bytes
    %ints = memref.view %bytes[%c0][] : !bytes to memref<4xi32, #gpu.address_space<workgroup>>
    // CHECK: error: SPIR-V has no dynamic shared memory, so its views must not overlap
    // CHECK-NEXT: %floats =
    %floats = memref.view %bytes[%c12][] : !bytes to memref<4xf32, #gpu.address_space<workgroup>>
    gpu.return
  }
}
