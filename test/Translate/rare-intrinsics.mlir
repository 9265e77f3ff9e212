// RUN: gpuopt %s --verify-roundtrip | FileCheck %s --check-prefix=TEXT
// RUN: gpuopt-translate %s --mlir-to-llvmir | FileCheck %s

// CHECK: call <4 x i32> @llvm.vp.add.v4i32(
// CHECK: call <4 x i8> @llvm.vp.trunc.v4i8.v4i32(
// CHECK: call void @llvm.experimental.vp.strided.store.v4i32.p0.i32(
llvm.func @predicated(%i: vector<4xi32>, %f: vector<4xf32>, %ps: vector<4x!llvm.ptr>, %m: vector<4xi1>, %p: !llvm.ptr, %n: i32) {
  %add = "llvm.intr.vp.add"(%i, %i, %m, %n) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
  %sub = "llvm.intr.vp.sub"(%i, %i, %m, %n) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
  %mul = "llvm.intr.vp.mul"(%i, %i, %m, %n) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
  %sdiv = "llvm.intr.vp.sdiv"(%i, %i, %m, %n) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
  %udiv = "llvm.intr.vp.udiv"(%i, %i, %m, %n) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
  %srem = "llvm.intr.vp.srem"(%i, %i, %m, %n) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
  %urem = "llvm.intr.vp.urem"(%i, %i, %m, %n) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
  %shl = "llvm.intr.vp.shl"(%i, %i, %m, %n) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
  %ashr = "llvm.intr.vp.ashr"(%i, %i, %m, %n) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
  %lshr = "llvm.intr.vp.lshr"(%i, %i, %m, %n) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
  %and = "llvm.intr.vp.and"(%i, %i, %m, %n) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
  %or = "llvm.intr.vp.or"(%i, %i, %m, %n) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
  %xor = "llvm.intr.vp.xor"(%i, %i, %m, %n) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
  %smax = "llvm.intr.vp.smax"(%i, %i, %m, %n) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
  %smin = "llvm.intr.vp.smin"(%i, %i, %m, %n) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
  %umax = "llvm.intr.vp.umax"(%i, %i, %m, %n) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
  %umin = "llvm.intr.vp.umin"(%i, %i, %m, %n) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
  %fadd = "llvm.intr.vp.fadd"(%f, %f, %m, %n) : (vector<4xf32>, vector<4xf32>, vector<4xi1>, i32) -> vector<4xf32>
  %fsub = "llvm.intr.vp.fsub"(%f, %f, %m, %n) : (vector<4xf32>, vector<4xf32>, vector<4xi1>, i32) -> vector<4xf32>
  %fmul = "llvm.intr.vp.fmul"(%f, %f, %m, %n) : (vector<4xf32>, vector<4xf32>, vector<4xi1>, i32) -> vector<4xf32>
  %fdiv = "llvm.intr.vp.fdiv"(%f, %f, %m, %n) : (vector<4xf32>, vector<4xf32>, vector<4xi1>, i32) -> vector<4xf32>
  %frem = "llvm.intr.vp.frem"(%f, %f, %m, %n) : (vector<4xf32>, vector<4xf32>, vector<4xi1>, i32) -> vector<4xf32>
  %fneg = "llvm.intr.vp.fneg"(%f, %m, %n) : (vector<4xf32>, vector<4xi1>, i32) -> vector<4xf32>
  %fma = "llvm.intr.vp.fma"(%f, %f, %f, %m, %n) : (vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xi1>, i32) -> vector<4xf32>
  %fmuladd = "llvm.intr.vp.fmuladd"(%f, %f, %f, %m, %n) : (vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xi1>, i32) -> vector<4xf32>
  %trunc = "llvm.intr.vp.trunc"(%i, %m, %n) : (vector<4xi32>, vector<4xi1>, i32) -> vector<4xi8>
  %zext = "llvm.intr.vp.zext"(%i, %m, %n) : (vector<4xi32>, vector<4xi1>, i32) -> vector<4xi64>
  %sext = "llvm.intr.vp.sext"(%i, %m, %n) : (vector<4xi32>, vector<4xi1>, i32) -> vector<4xi64>
  %sitofp = "llvm.intr.vp.sitofp"(%i, %m, %n) : (vector<4xi32>, vector<4xi1>, i32) -> vector<4xf32>
  %uitofp = "llvm.intr.vp.uitofp"(%i, %m, %n) : (vector<4xi32>, vector<4xi1>, i32) -> vector<4xf32>
  %inttoptr = "llvm.intr.vp.inttoptr"(%i, %m, %n) : (vector<4xi32>, vector<4xi1>, i32) -> vector<4x!llvm.ptr>
  %fptrunc = "llvm.intr.vp.fptrunc"(%f, %m, %n) : (vector<4xf32>, vector<4xi1>, i32) -> vector<4xf16>
  %fpext = "llvm.intr.vp.fpext"(%f, %m, %n) : (vector<4xf32>, vector<4xi1>, i32) -> vector<4xf64>
  %fptosi = "llvm.intr.vp.fptosi"(%f, %m, %n) : (vector<4xf32>, vector<4xi1>, i32) -> vector<4xi32>
  %fptoui = "llvm.intr.vp.fptoui"(%f, %m, %n) : (vector<4xf32>, vector<4xi1>, i32) -> vector<4xi32>
  %ptrtoint = "llvm.intr.vp.ptrtoint"(%ps, %m, %n) : (vector<4x!llvm.ptr>, vector<4xi1>, i32) -> vector<4xi32>
  %select = "llvm.intr.vp.select"(%m, %i, %i, %n) : (vector<4xi1>, vector<4xi32>, vector<4xi32>, i32) -> vector<4xi32>
  %merge = "llvm.intr.vp.merge"(%m, %i, %i, %n) : (vector<4xi1>, vector<4xi32>, vector<4xi32>, i32) -> vector<4xi32>
  %load = "llvm.intr.vp.load"(%p, %m, %n) : (!llvm.ptr, vector<4xi1>, i32) -> vector<4xi32>
  %strided_load = "llvm.intr.experimental.vp.strided.load"(%p, %n, %m, %n) : (!llvm.ptr, i32, vector<4xi1>, i32) -> vector<4xi32>
  "llvm.intr.vp.store"(%i, %p, %m, %n) : (vector<4xi32>, !llvm.ptr, vector<4xi1>, i32) -> ()
  "llvm.intr.experimental.vp.strided.store"(%i, %p, %n, %m, %n) : (vector<4xi32>, !llvm.ptr, i32, vector<4xi1>, i32) -> ()
  llvm.return
}

// TEXT: llvm.intr.coro.suspend %{{.*}}, %{{.*}} : i8
// CHECK: [[ID:%v[0-9]+]] = call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr null)
// CHECK: call ptr @llvm.coro.begin(token [[ID]],
llvm.func @coroutine(%memory: !llvm.ptr) {
  %zero = llvm.mlir.constant(0 : i32) : i32
  %no = llvm.mlir.constant(false) : i1
  %null = llvm.mlir.zero : !llvm.ptr
  %none = llvm.mlir.none : !llvm.token
  %id = llvm.intr.coro.id %zero, %null, %null, %null : (i32, !llvm.ptr, !llvm.ptr, !llvm.ptr) -> !llvm.token
  %size = llvm.intr.coro.size : i64
  %align = llvm.intr.coro.align : i32
  %handle = llvm.intr.coro.begin %id, %memory : (!llvm.token, !llvm.ptr) -> !llvm.ptr
  %promise = llvm.intr.coro.promise %handle, %zero, %no : (!llvm.ptr, i32, i1) -> !llvm.ptr
  %saved = llvm.intr.coro.save %handle : (!llvm.ptr) -> !llvm.token
  %state = llvm.intr.coro.suspend %saved, %no : i8
  llvm.intr.coro.resume %handle : !llvm.ptr
  %frame = llvm.intr.coro.free %id, %handle : (!llvm.token, !llvm.ptr) -> !llvm.ptr
  %ended = llvm.intr.coro.end %handle, %no, %none : (!llvm.ptr, i1, !llvm.token) -> i1
  llvm.return
}

llvm.mlir.global thread_local @mine(0 : i32) : i32

// TEXT: llvm.intr.ubsantrap <{failureKind = 3 : i8}>
// CHECK: @llvm.experimental.constrained.sitofp.f32.i32(i32 %{{.*}}, metadata !"round.upward", metadata !"fpexcept.strict")
// CHECK: call void @llvm.ubsantrap(i8 3)
llvm.func @others(%n: i32, %x: f32, %p: !llvm.ptr, %mask: i64) {
  %0 = "llvm.intr.annotation"(%n, %p, %p, %n) : (i32, !llvm.ptr, !llvm.ptr, i32) -> i32
  %1 = "llvm.intr.ptr.annotation"(%p, %p, %p, %n, %p) : (!llvm.ptr, !llvm.ptr, !llvm.ptr, i32, !llvm.ptr) -> !llvm.ptr
  "llvm.intr.var.annotation"(%p, %p, %p, %n, %p) : (!llvm.ptr, !llvm.ptr, !llvm.ptr, i32, !llvm.ptr) -> ()
  %2 = llvm.intr.expect.with.probability %n, %n, 0.75 : i32
  %3 = llvm.intr.ptrmask %p, %mask : (!llvm.ptr, i64) -> !llvm.ptr
  %mine = llvm.mlir.addressof @mine : !llvm.ptr
  %4 = "llvm.intr.threadlocal.address"(%mine) : (!llvm.ptr) -> !llvm.ptr
  %5 = llvm.intr.experimental.constrained.fpext %x maytrap : f32 to f64
  %6 = llvm.intr.experimental.constrained.sitofp %n upward strict : i32 to f32
  %7 = llvm.intr.experimental.constrained.uitofp %n dynamic ignore : i32 to f32
  llvm.intr.ubsantrap <{failureKind = 3 : i8}>
  llvm.return
}
