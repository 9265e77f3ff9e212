// RUN: gpuopt-translate %s --mlir-to-llvmir | FileCheck %s

// CHECK-LABEL: @numbers(
llvm.func @numbers(%x: f32, %d: f64, %v: vector<4xf32>, %i: i32, %m: vector<4xi1>, %w: vector<4xi32>) {
  // CHECK: call nnan contract <4 x float> @llvm.sqrt.v4f32(
  %0 = llvm.intr.sqrt(%v) {fastmathFlags = #llvm.fastmath<nnan, contract>} : (vector<4xf32>) -> vector<4xf32>
  // CHECK: @llvm.powi.f32.i32(
  %1 = llvm.intr.powi(%x, %i) : (f32, i32) -> f32
  // CHECK: @llvm.frexp.f32.i32(
  %2 = llvm.intr.frexp(%x) : (f32) -> !llvm.struct<(f32, i32)>
  // CHECK: @llvm.lround.i64.f32(
  %3 = llvm.intr.lround(%x) : (f32) -> i64
  // CHECK: @llvm.ctlz.i32(i32 %{{.*}}, i1 true)
  %4 = "llvm.intr.ctlz"(%i) <{is_zero_poison = true}> : (i32) -> i32
  // CHECK: @llvm.is.fpclass.f32(float %{{.*}}, i32 3)
  %5 = "llvm.intr.is.fpclass"(%x) <{bit = 3 : i32}> : (f32) -> i1
  // CHECK: @llvm.vector.reduce.fadd.v4f32(
  %6 = "llvm.intr.vector.reduce.fadd"(%x, %v) : (f32, vector<4xf32>) -> f32
  // CHECK: @llvm.vp.reduce.add.v4i32(
  %7 = "llvm.intr.vp.reduce.add"(%i, %w, %m, %i) : (i32, vector<4xi32>, vector<4xi1>, i32) -> i32
  // CHECK: @llvm.matrix.multiply.v4f32.v4f32.v4f32({{.*}}, i32 2, i32 2, i32 2)
  %8 = llvm.intr.matrix.multiply %v, %v {lhs_rows = 2 : i32, lhs_columns = 2 : i32, rhs_columns = 2 : i32}
      : (vector<4xf32>, vector<4xf32>) -> vector<4xf32>
  // CHECK: @llvm.vector.extract.v2f32.v4f32({{.*}}, i64 2)
  %9 = llvm.intr.vector.extract %v[2] : vector<2xf32> from vector<4xf32>
  // CHECK: @llvm.sadd.with.overflow.i32(
  %10 = "llvm.intr.sadd.with.overflow"(%i, %i) : (i32, i32) -> !llvm.struct<(i32, i1)>
  llvm.return
}

// CHECK-LABEL: @memory(
llvm.func @memory(%p: !llvm.ptr, %q: !llvm.ptr<3>, %n: i64, %b: i8, %m: vector<4xi1>, %ps: vector<4x!llvm.ptr>) {
  // CHECK: @llvm.memcpy.p0.p3.i64({{.*}}, i1 false)
  "llvm.intr.memcpy"(%p, %q, %n) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr<3>, i64) -> ()
  // CHECK: @llvm.memset.inline.p0.i64({{.*}}, i64 8, i1 true)
  "llvm.intr.memset.inline"(%p, %b) <{len = 8, isVolatile = true}> : (!llvm.ptr, i8) -> ()
  // CHECK: @llvm.masked.load.v4f32.p0(ptr align 4 %{{.*}}, <4 x float> poison)
  %v = llvm.intr.masked.load %p, %m {alignment = 4 : i32} : (!llvm.ptr, vector<4xi1>) -> vector<4xf32>
  // CHECK: @llvm.masked.scatter.v4f32.v4p0({{.*}} <4 x ptr> align 4
  llvm.intr.masked.scatter %v, %ps, %m {alignment = 4 : i32} : vector<4xf32>, vector<4xi1> into vector<4x!llvm.ptr>
  // CHECK: @llvm.prefetch.p0({{.*}}, i32 0, i32 3, i32 1)
  "llvm.intr.prefetch"(%p) <{rw = 0 : i32, hint = 3 : i32, cache = 1 : i32}> : (!llvm.ptr) -> ()
  // CHECK: @llvm.assume(i1 true) [ "align"(ptr %{{.*}}, i64 %{{.*}}) ]
  %c = llvm.mlir.constant(true) : i1
  llvm.intr.assume %c ["align"(%p, %n : !llvm.ptr, i64)] : i1
  llvm.return
}

// CHECK: define ptx_kernel void @nvidia({{.*}}) "nvvm.maxntid"="64,1,1"
llvm.func @nvidia(%x: f32, %p: !llvm.ptr<3>) attributes {nvvm.kernel, nvvm.maxntid = array<i32: 64, 1, 1>} {
  // CHECK: call range(i32 0, 64) i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %t = nvvm.read.ptx.sreg.tid.x range <i32, 0, 64> : i32
  // CHECK: @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  nvvm.barrier0
  // CHECK: @llvm.nvvm.shfl.sync.bfly.f32p(
  %s = nvvm.shfl.sync bfly %t, %x, %t, %t {return_value_and_is_valid} : f32 -> !llvm.struct<(f32, i1)>
  // CHECK: @llvm.nvvm.redux.sync.umax(
  %r = nvvm.redux.sync umax %t, %t : i32 -> i32
  // CHECK: @llvm.nvvm.barrier.cta.red.and.aligned.all(
  %all = nvvm.barrier #nvvm.reduction<and> %t -> i32
  // CHECK: @llvm.nvvm.wmma.m16n16k8.load.a.row.stride.tf32.p3(
  %a = nvvm.wmma.load %p, %t {eltype = #nvvm.mma_type<tf32>, frag = #nvvm.mma_frag<a>, layout = #nvvm.mma_layout<row>,
      m = 16 : i32, n = 16 : i32, k = 8 : i32} : (!llvm.ptr<3>) -> !llvm.struct<(i32, i32, i32, i32)>
  llvm.return
}

// CHECK: define amdgpu_kernel void @amd() "amdgpu-flat-work-group-size"="1,256"
llvm.func @amd() attributes {rocdl.kernel} {
  // CHECK: @llvm.amdgcn.workitem.id.y()
  %t = rocdl.workitem.id.y : i32
  // CHECK: @__ockl_get_num_groups(i32 2)
  %n = rocdl.grid.dim.z : i64
  // CHECK: fence syncscope("workgroup") release
  // CHECK-NEXT: @llvm.amdgcn.s.barrier()
  rocdl.barrier
  // CHECK: @llvm.amdgcn.ds.bpermute(
  %b = rocdl.ds_bpermute %t, %t : (i32, i32) -> i32
  // CHECK: @llvm.amdgcn.readlane.i64(
  %l = rocdl.readlane %n, %t : (i64, i32) -> i64
  llvm.return
}
