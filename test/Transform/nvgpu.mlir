// RUN: gpuopt %s -transform-interpreter | filecheck %s

!op = !transform.any_op
!global = memref<64xf32>
!shared = memref<64xf32, #gpu.address_space<workgroup>>

module attributes {transform.with_named_sequence} {
  // CHECK-LABEL: @product
  // CHECK-COUNT-16: memref.load
  // CHECK: nvgpu.mma.sync({{.*}}) {mmaShape = [16, 8, 16]}
  // CHECK-COUNT-4: memref.store
  // CHECK: nvgpu.mma.sync({{.*}}) {mmaShape = [16, 8, 4], tf32Enabled}
  func.func @product(%a: memref<16x16xf16>, %b: memref<16x8xf16>, %c: memref<16x8xf16>,
                     %d: memref<16x4xf32>, %e: memref<4x8xf32>, %f: memref<16x8xf32>) {
    %c1 = arith.constant 1 : index
    %c32 = arith.constant 32 : index
    gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
               threads(%x, %y, %z) in (%sx = %c32, %sy = %c1, %sz = %c1) {
      linalg.matmul ins(%a, %b : memref<16x16xf16>, memref<16x8xf16>) outs(%c : memref<16x8xf16>)
      linalg.matmul ins(%d, %e : memref<16x4xf32>, memref<4x8xf32>) outs(%f : memref<16x8xf32>)
      gpu.terminator
    }
    return
  }

  // CHECK-LABEL: @copies
  // CHECK: %[[WIDE:.*]] = nvgpu.device_async_copy {{.*}}, 4 {bypassL1}
  // CHECK: %[[NARROW:.*]] = nvgpu.device_async_copy {{.*}}, 1 :
  // CHECK: %[[GROUP:.*]] = nvgpu.device_async_create_group %[[WIDE]], %[[NARROW]]
  // CHECK: nvgpu.device_async_wait %[[GROUP]]
  // CHECK: vector.store {{.*}} vector<3xf32>
  func.func @copies(%from: !global, %to: !shared, %j: index, %x: f32) {
    %i = affine.apply affine_map<(j) -> (j * 4)>(%j)
    %wide = vector.transfer_read %from[%i], %x {in_bounds = [true]} : !global, vector<4xf32>
    vector.transfer_write %wide, %to[%i] {in_bounds = [true]} : vector<4xf32>, !shared
    %narrow = vector.load %from[%j] : !global, vector<1xf32>
    vector.store %narrow, %to[%j] : !shared, vector<1xf32>
    %odd = vector.load %from[%j] : !global, vector<3xf32>
    vector.store %odd, %to[%j] : !shared, vector<3xf32>
    return
  }

  // CHECK-LABEL: @in_flight
  // CHECK-COUNT-2: nvgpu.device_async_copy
  // CHECK: scf.for
  // CHECK: nvgpu.device_async_wait %{{.*}} {numGroups = 1 : i32}
  // CHECK: memref.load
  // CHECK: nvgpu.device_async_copy
  // CHECK: scf.yield
  // CHECK: nvgpu.device_async_wait %{{.*}} {numGroups = 1 : i32}
  // CHECK: nvgpu.device_async_wait %{{.*}} {numGroups = 0 : i32}
  func.func @in_flight(%from: !global) {
    %c0 = arith.constant 0 : index
    %c4 = arith.constant 4 : index
    %c64 = arith.constant 64 : index
    %tiles = memref.alloc() : memref<2x4xf32, 3>
    scf.for %i = %c0 to %c64 step %c4 {
      %turn = affine.apply affine_map<(i) -> (i floordiv 4 mod 2)>(%i)
      %tile = memref.subview %tiles[%turn, 0] [1, 4] [1, 1] : memref<2x4xf32, 3> to memref<4xf32, strided<[1], offset: ?>, 3>
      gpu.barrier
      %copy = nvgpu.device_async_copy %from[%i], %tile[%c0], 4 : !global to memref<4xf32, strided<[1], offset: ?>, 3>
      %group = nvgpu.device_async_create_group %copy
      nvgpu.device_async_wait %group
      gpu.barrier
      %x = memref.load %tile[%c0] : memref<4xf32, strided<[1], offset: ?>, 3>
    }
    return
  }

  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %products = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    transform.nvgpu.rewrite_matmul_as_mma_sync %products : (!op) -> ()
    %copies = transform.structured.match attributes {sym_name = "copies"} in %root : (!op) -> !op
    %0 = transform.nvgpu.create_async_groups %copies {bypass_l1} : (!op) -> !op
    %loop = transform.structured.match ops{["scf.for"]} in %root : (!op) -> !op
    %1 = transform.nvgpu.pipeline_shared_memory_copies failures(propagate) %loop {depth = 2, peel_epilogue} : (!op) -> !op
    transform.yield
  }
}
