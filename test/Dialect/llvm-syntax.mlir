// RUN: gpuopt %s | FileCheck %s
// RUN: gpuopt %s --mlir-print-op-generic | gpuopt | FileCheck %s

// CHECK: llvm.mlir.global internal constant @text("hi\00") {addr_space = 0 : i32}
llvm.mlir.global internal constant @text("hi\00")
// CHECK: llvm.mlir.global private thread_local unnamed_addr @start() {addr_space = 1 : i32} : !llvm.ptr {
llvm.mlir.global private thread_local unnamed_addr @start() {addr_space = 1 : i32} : !llvm.ptr {
  %0 = llvm.mlir.addressof @text : !llvm.ptr
  llvm.return %0 : !llvm.ptr
}

// CHECK: @types(!llvm.ptr, !llvm.struct<packed (ptr<3>, array<2 x vector<4xf32>>)>, !llvm.struct<"node", (i8, array<0 x struct<"node">>)>)
llvm.func @types(!llvm.ptr<0>, !llvm.struct<packed (!llvm.ptr<3>, array<2 x vector<4xf32>>)>,
                 !llvm.struct<"node", (i8, array<0 x struct<"node">>)>)
// CHECK: llvm.func fastcc @log(!llvm.ptr {llvm.noalias}, ...) -> i32
llvm.func external fastcc @log(!llvm.ptr {llvm.noalias}, ...) -> i32

// CHECK-LABEL: llvm.func @ops(
// CHECK-SAME: %[[P:[a-z0-9]+]]: !llvm.ptr, %[[I:[a-z0-9]+]]: i32
llvm.func @ops(%p: !llvm.ptr, %i: i32, %v: vector<2xf32>) {
  // CHECK: llvm.add %[[I]], %[[I]] overflow<nsw, nuw> : i32
  %0 = llvm.add %i, %i overflow<nuw, nsw> : i32
  // CHECK: llvm.fcmp "olt" {{.*}} {fastmathFlags = #llvm.fastmath<nnan>} : vector<2xf32>
  %1 = llvm.fcmp "olt" %v, %v {fastmathFlags = #llvm.fastmath<nnan>} : vector<2xf32>
  // CHECK: %[[AT:.*]] = llvm.getelementptr inbounds|nuw %[[P]][%[[I]], 1]
  %2 = llvm.getelementptr nuw|inbounds %p[%i, 1] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.struct<(i8, i32)>
  // CHECK: llvm.load volatile %[[AT]] atomic syncscope("block") acquire {alignment = 4 : i64}
  %3 = llvm.load volatile %2 atomic syncscope("block") acquire {alignment = 4} : !llvm.ptr -> i32
  // CHECK: %[[PAIR:.*]] = llvm.cmpxchg weak %[[P]]
  // CHECK: llvm.extractvalue %[[PAIR]][1] : !llvm.struct<(i32, i1)>
  %4 = llvm.cmpxchg weak %p, %3, %i acq_rel monotonic : !llvm.ptr, i32
  %5 = llvm.extractvalue %4[1] : !llvm.struct<(i32, i1)>
  // CHECK: llvm.call fastcc @log(%[[P]], %[[I]]) vararg(!llvm.func<i32 (ptr, ...)>)
  %6 = llvm.call fastcc @log(%p, %i) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i32) -> i32
  // CHECK: llvm.intr.assume {{.*}} ["align"(%[[P]], %[[I]] : !llvm.ptr, i32)] : i1
  llvm.intr.assume %5 ["align"(%p, %i : !llvm.ptr, i32)] : i1
  // CHECK: llvm.switch %[[I]] : i32, ^[[OTHER:.*]] [
  // CHECK-NEXT: -1: ^[[CASE:.*]](%{{.*}} : i32)
  llvm.switch %i : i32, ^end [-1: ^case(%0 : i32)]
^case(%x: i32):
  llvm.br ^end
^end:
  llvm.return
}

// CHECK: gpu.module @chips [#nvvm.target<chip = "sm_90">, #rocdl.target<O = 3, abi = "500">]
gpu.module @chips [#nvvm.target<O = 2, chip = "sm_90">, #rocdl.target<abi = "500", O = 3>] {
  llvm.func @registers() {
    // CHECK: %[[X:.*]] = nvvm.read.ptx.sreg.tid.x range <i32, 0, 64> : i32
    %0 = nvvm.read.ptx.sreg.tid.x range <i32, 0, 64> : i32
    // CHECK: rocdl.ds_bpermute %[[X]], %[[X]] : (i32, i32) -> i32
    %1 = rocdl.ds_bpermute %0, %0 : (i32, i32) -> i32
    llvm.return
  }
}
