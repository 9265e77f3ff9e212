// RUN: gpuopt %s -convert-nvvm-to-llvm | FileCheck %s

// CHECK-LABEL: @barriers
// CHECK: "bar.arrive 0, $0;", "r"
// CHECK: "bar.arrive $0, $1;", "r,r"
// CHECK: nvvm.mbarrier.init
// CHECK: "@$2 mbarrier.init.b64 [$0], $1;", "l,r,b"
// CHECK: mbarrier.try_wait.parity.b64 P1
llvm.func @barriers(%n: i32, %generic: !llvm.ptr, %if: i1) {
  nvvm.barrier.arrive number_of_threads = %n
  nvvm.barrier.arrive id = %n number_of_threads = %n
  nvvm.mbarrier.init %generic, %n : !llvm.ptr, i32
  nvvm.mbarrier.init %generic, %n, predicate = %if : !llvm.ptr, i32, i1
  nvvm.mbarrier.try_wait.parity %generic, %n, %n : !llvm.ptr, i32, i32
  nvvm.mbarrier.arrive.expect_tx %generic, %n, predicate = %if : !llvm.ptr, i32, i1
  llvm.return
}

// CHECK-LABEL: @boxes
// CHECK: complete_tx::bytes.im2col.multicast::cluster.L2::cache_hint [$0], [$1, {$2,$3,$4} ], [$5],{$6}, $7, $8;"
llvm.func @boxes(%to: !llvm.ptr<3>, %map: !llvm.ptr, %n: i32, %short: i16, %hint: i64, %if: i1) {
  nvvm.cp.async.bulk.tensor.shared.cluster.global %to, %map, %to, box[%n, %n, %n] im2col[%short] multicast_mask = %short l2_cache_hint = %hint predicate = %if {mode = #nvvm.tma_load_mode<im2col>} : !llvm.ptr<3>, !llvm.ptr
  nvvm.cp.async.bulk.tensor.global.shared.cta %map, %to, box[%n, %n, %n], predicate = %if : !llvm.ptr, !llvm.ptr<3>
  nvvm.prefetch tensormap, %map, predicate = %if : !llvm.ptr, i1
  llvm.return
}

// CHECK-LABEL: @products
// CHECK: m64n8k32.s32.s8.u8.satfinite {$0, $1, $2, $3}, $8, $9, p;
// CHECK-SAME: "=r,=r,=r,=r,0,1,2,3,l,l,n"
// CHECK: m64n8k16.f16.f16.f16
llvm.func @products(%a: i64, %ints: !llvm.struct<(i32, i32, i32, i32)>, %halves: !llvm.struct<(i32, i32)>) -> !llvm.struct<(i32, i32)> {
  %0 = nvvm.wgmma.mma_async %a, %a, %ints, <m = 64, n = 8, k = 32>, D[<s32>, <one>, <satfinite>], A[<s8>, <one>, <row>], B[<u8>, <one>, <col>] : !llvm.struct<(i32, i32, i32, i32)> -> !llvm.struct<(i32, i32, i32, i32)>
  %1 = nvvm.wgmma.mma_async %a, %a, %halves, <m = 64, n = 8, k = 16>, D[<f16>, <zero>], A[<f16>, <neg>, <col>], B[<f16>, <one>, <col>] : !llvm.struct<(i32, i32)> -> !llvm.struct<(i32, i32)>
  llvm.return %1 : !llvm.struct<(i32, i32)>
}

// CHECK-LABEL: @inline
// CHECK: "ex2.approx.f32 $0, $1;", "=f,f"
// CHECK: "@$1 st.b32 [$0], 0;", "l,b"
// CHECK: "mov.b32 $0, $2; mov.f32 $1, $3;", "=r,=f,r,f"
llvm.func @inline(%x: f32, %n: i32, %to: !llvm.ptr, %if: i1) -> f32 {
  %0 = nvvm.inline_ptx "ex2.approx.f32 {$w0}, {$r0};" ro(%x : f32) -> f32
  nvvm.inline_ptx "st.b32 [%0], 0;" ro(%to : !llvm.ptr), predicate = %if
  %1:2 = nvvm.inline_ptx "mov.b32 {$w0}, {$r0}; mov.f32 {$w1}, {$r1};" ro(%n, %x : i32, f32) -> i32, f32
  llvm.return %1#1 : f32
}
