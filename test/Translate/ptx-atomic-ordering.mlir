// REQUIRES: llvmlite
// RUN: gpuopt-translate %s --emit=ptx --chip=sm_90 | FileCheck %s

// CHECK-LABEL: .entry publish(
// CHECK: st.global
// CHECK: fence.sc.sys;
// CHECK-NEXT: atom.sys.global.add
// CHECK-NEXT: fence.acq_rel.sys;
// CHECK-LABEL: .entry k(
// CHECK: st.global
// CHECK: fence.acq_rel.sys;
// CHECK-NEXT: atom.sys.global.add
// CHECK-NEXT: fence.acq_rel.sys;
gpu.module @m {
  llvm.func @publish(%data: !llvm.ptr, %flag: !llvm.ptr, %v: i32) attributes {gpu.kernel, nvvm.kernel} {
    llvm.store %v, %data : i32, !llvm.ptr
    %r = llvm.atomicrmw add %flag, %v seq_cst : !llvm.ptr, i32
    llvm.return
  }
  gpu.func @k(%data: memref<i32>, %flag: memref<i32>, %v: i32) kernel {
    memref.store %v, %data[] : memref<i32>
    %r = memref.atomic_rmw addi %v, %flag[] : (i32, memref<i32>) -> i32
    gpu.return
  }
}
