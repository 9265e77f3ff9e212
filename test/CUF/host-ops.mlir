// RUN: gpuopt %s -cuf-convert -cuf-launch-attach-attr -cuf-add-constructor | FileCheck %s
// RUN: gpuopt %s -cuf-allocation-convert | FileCheck %s --check-prefix=ALLOCATIONS

!array = !fir.ref<!fir.array<8xf32>>
!held = !fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>>

module attributes {gpu.container_module, llvm.data_layout = "e-m:e-i64:64-n8:16:32:64-S128", dlti.dl_spec = #dlti.dl_spec<i64 = dense<64> : vector<2xi64>>} {
  gpu.module @cuda_device_mod {
    gpu.func @k(%a: !array) kernel {
      gpu.return
    }
    gpu.func @main_cufk_0() kernel {
      gpu.return
    }
  }
  fir.global @table {data_attr = #cuf.cuda<device>} : !fir.array<8xf32>

  // CHECK-LABEL: @fixed
  // CHECK: fir.call @_FortranACUFMemAlloc
  // CHECK: fir.call @_FortranACUFDataTransferPtrPtr
  // CHECK: fir.call @_FortranACUFDataTransferCstDesc
  // CHECK: %[[STREAM:.*]] = cuf.stream_cast
  // CHECK: gpu.launch_func [%[[STREAM]]] @cuda_device_mod::@k
  // CHECK: fir.call @_FortranACUFMemFree
  // ALLOCATIONS: fir.call @_FortranACUFMemAlloc
  // ALLOCATIONS: cuf.data_transfer
  // ALLOCATIONS: fir.call @_FortranACUFMemFree
  func.func @fixed(%given: !array, %n: i32, %stream: !fir.ref<i64>) {
    %zero = arith.constant 0.0 : f32
    %eight = arith.constant 8 : index
    %shape = fir.shape %eight : (index) -> !fir.shape<1>
    %host = fir.declare %given(%shape) {uniq_name = "_QFEh"} : (!array, !fir.shape<1>) -> !array
    %room = cuf.alloc !fir.array<8xf32> {data_attr = #cuf.cuda<device>} -> !array
    %device = fir.declare %room(%shape) {data_attr = #cuf.cuda<device>, uniq_name = "_QFEd"} : (!array, !fir.shape<1>) -> !array
    cuf.data_transfer %host to %device {transfer_kind = #cuf.cuda_transfer<host_device>} : !array, !array
    cuf.data_transfer %zero to %device {transfer_kind = #cuf.cuda_transfer<host_device>} : f32, !array
    cuf.kernel_launch @k<<<%n, %n, %n, %n, %n, %n, %n, %stream : !fir.ref<i64>>>>(%device) : (!array)
    cuf.free %device : !array {data_attr = #cuf.cuda<device>}
    return
  }

  // CHECK-LABEL: @allocatable
  // CHECK: fir.call @_FortranACUFAllocatableAllocate
  // CHECK: fir.call @_FortranACUFDataTransferDescDesc(
  // CHECK: fir.call @_FortranA{{(CUF)?}}AllocatableDeallocate
  func.func @allocatable(%a: !held, %b: !held) {
    %host = fir.declare %a {uniq_name = "_QFEh"} : (!held) -> !held
    %device = fir.declare %b {data_attr = #cuf.cuda<device>, uniq_name = "_QFEd"} : (!held) -> !held
    %0 = cuf.allocate %device : !held {data_attr = #cuf.cuda<device>} -> i32
    cuf.data_transfer %host to %device {transfer_kind = #cuf.cuda_transfer<host_device>} : !held, !held
    %1 = cuf.deallocate %device : !held {data_attr = #cuf.cuda<device>} -> i32
    return
  }

  // CHECK-LABEL: @globals
  // CHECK: fir.call @_FortranACUFSyncGlobalDescriptor
  // CHECK: fir.call @_FortranACUFGetDeviceAddress
  func.func @globals() -> !array {
    cuf.sync_descriptor @table
    %0 = cuf.device_address @table -> !array
    return %0 : !array
  }

  // CHECK-LABEL: @loop
  // CHECK: gpu.launch_func @cuda_device_mod::@main_cufk_0 {{.*}} {cuf.proc_attr = #cuf.cuda_proc<global>}
  func.func @loop(%n: index) {
    gpu.launch_func @cuda_device_mod::@main_cufk_0 blocks in (%n, %n, %n) threads in (%n, %n, %n)
    return
  }

  // CHECK-LABEL: llvm.func internal @__cudaFortranConstructor
  // CHECK: %[[MODULE:.*]] = cuf.register_module @cuda_device_mod
  // CHECK: cuf.register_kernel @cuda_device_mod::@k(%[[MODULE]] : !llvm.ptr)
}
