// RUN: gpuopt-translate %s --mlir-to-llvmir | FileCheck %s

// CHECK: $once = comdat any
llvm.comdat @selectors {
  llvm.comdat_selector @once any
}

// CHECK: define linkonce_odr void @once() {{.*}}comdat($once)
llvm.func linkonce_odr @once() comdat(@selectors::@once) {
  llvm.return
}

// CHECK: @reads({{.*}}) memory(none, argmem: read)
llvm.func @reads(!llvm.ptr) attributes {memory_effects = #llvm.memory_effects<other = none, argMem = read, inaccessibleMem = none, errnoMem = none, targetMem0 = none, targetMem1 = none>}

// CHECK: @tuned() "no-nans-fp-math"="true" "target-features"="+sve,-sme" uwtable(sync) vscale_range(1,16)
llvm.func @tuned() vscale_range(1, 16) attributes {no_nans_fp_math = true, target_features = #llvm.target_features<["+sve", "-sme"]>, uwtable_kind = #llvm.uwtableKind<sync>} {
  llvm.return
}

// CHECK: define amdgpu_kernel void @kernel() "amdgpu-flat-work-group-size"="1,512"
llvm.func @kernel() attributes {rocdl.kernel, rocdl.max_flat_work_group_size = 512 : index} {
  llvm.return
}

// CHECK: @opencl(target("spirv.Image", i32, 1) %{{.*}}) !vec_type_hint ![[HINT:[0-9]+]] !work_group_size_hint {{.*}} !reqd_work_group_size {{.*}} !intel_reqd_sub_group_size ![[SIZE:[0-9]+]]
// CHECK-DAG: ![[SIZE]] = !{i32 16}
// CHECK-DAG: ![[HINT]] = !{<4 x i32> undef, i32 1}
llvm.func @opencl(%image: !llvm.target<"spirv.Image", i32, 1>) attributes {intel_reqd_sub_group_size = 16 : i32, reqd_work_group_size = array<i32: 8, 1, 1>, work_group_size_hint = array<i32: 4, 1, 1>, vec_type_hint = #llvm.vec_type_hint<hint = vector<4xi32>, is_signed = true>} {
  llvm.return
}
