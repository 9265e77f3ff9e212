// RUN: gpuopt %s --verify-roundtrip | FileCheck %s
// RUN: gpuopt %s --mlir-print-op-generic | FileCheck %s --check-prefix=GENERIC

// CHECK: dlti.dl_spec = #dlti.dl_spec<index = 32 : i32, "dlti.endianness" = "little">
module attributes {gpu.container_module,
    dlti.dl_spec = #dlti.dl_spec<#dlti.dl_entry<index, 32 : i32>, "dlti.endianness" = "little">} {
  // CHECK: gpu.binary @blob {{.*}}kernels = <[#gpu.kernel_metadata<"a", {{.*}}#gpu.kernel_metadata<"b", {{.*}}bin = "\7FELF">]
  // GENERIC: offloadingHandler = #gpu.select_object,
  gpu.binary @blob [#gpu.object<#nvvm.target,
    kernels = <[#gpu.kernel_metadata<"b", () -> ()>, #gpu.kernel_metadata<"a", (i32) -> (), metadata = {regs = 8}>]>,
    bin = "\7FELF">]

  gpu.module @device [#nvvm.target] {
    // CHECK: gpu.func @kernel(%[[X:.*]]: i32) workgroup(%{{.*}} : memref<8xf32, 3> {llvm.align = 16 : i64}) private(%{{.*}} : memref<2xf32, 5>) kernel {
    // GENERIC: {gpu.kernel, sym_name = "kernel", workgroup_attributions = 1 : i64}
    gpu.func @kernel(%x: i32) workgroup(%tile: memref<8xf32, 3> {llvm.align = 16}) private(%own: memref<2xf32, 5>) kernel {
      // CHECK: %thread_id_y = gpu.thread_id y upper_bound 8
      %id = gpu.thread_id y upper_bound 8
      // CHECK: %shuffleResult, %valid = gpu.shuffle xor %[[X]], %[[X]], %[[X]] : i32
      %other, %ok = gpu.shuffle xor %x, %x, %x : i32
      // CHECK: gpu.subgroup_reduce add %[[X]] cluster(size = 4, stride = 2) : (i32) -> i32
      %sum = gpu.subgroup_reduce add %x cluster(size = 4, stride = 2) : (i32) -> i32
      // CHECK: gpu.warp_execute_on_lane_0(%thread_id_y)[32] args(%[[X]] : i32) -> (i32) {
      %once = gpu.warp_execute_on_lane_0(%id)[32] args(%x : i32) -> (i32) {
      ^bb0(%whole: i32):
        gpu.yield %whole : i32
      }
      gpu.return
    }
  }

  // CHECK-LABEL: @host
  // CHECK-SAME: (%[[N:.*]]: index, %[[X:.*]]: i32)
  func.func @host(%n: index, %x: i32) {
    // CHECK: %memref, %[[READY:.*]] = gpu.alloc async (%[[N]]) : memref<?xf32>
    %buffer, %ready = gpu.alloc async (%n) : memref<?xf32>
    // CHECK: gpu.launch async [%[[READY]]] blocks({{.*}} dynamic_shared_memory_size %[[X]] workgroup(%{{.*}} : memref<3xi16, 3>) {
    %done = gpu.launch async [%ready] blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n)
        threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n)
        dynamic_shared_memory_size %x workgroup(%tile: memref<3xi16, 3>) {
      gpu.terminator
    }
    // CHECK: gpu.launch_func @device::@kernel clusters in (%[[X]], {{.*}}) : i32 args(%[[X]] : i32)
    gpu.launch_func @device::@kernel clusters in (%x, %x, %x) blocks in (%x, %x, %x) threads in (%x, %x, %x) : i32
        args(%x : i32)
    // CHECK: %token, %bodyResults = async.execute -> !async.value<i32> {
    // CHECK: async.await %bodyResults : !async.value<i32>
    %finished, %later = async.execute -> !async.value<i32> { async.yield %x : i32 }
    %now = async.await %later : !async.value<i32>
    return
  }
}
