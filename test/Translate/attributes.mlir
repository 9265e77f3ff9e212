// RUN: gpuopt-translate %s --mlir-to-llvmir | FileCheck %s

#domain = #llvm.alias_scope_domain<id = distinct[0]<>, description = "a <domain>, id = 1">
#scope = #llvm.alias_scope<id = distinct[1]<>, domain = #domain, description = "first">
#twin = #llvm.alias_scope<id = distinct[2]<>, domain = #domain, description = "first">
#named = #llvm.alias_scope<id = "named", domain = <id = "its domain">>
#root = #llvm.tbaa_root<id = "root">
#int = #llvm.tbaa_type_desc<id = "int", members = {<#root, 0>}>
#pair = #llvm.tbaa_type_desc<id = "pair", members = {<#int, 0>, <#int, 4>}>
#second = #llvm.tbaa_tag<base_type = #pair, access_type = #int, offset = 4>
#nameless = #llvm.tbaa_root
#any = #llvm.tbaa_type_desc<id = "any", members = {<#nameless, 0>}>
#loose = #llvm.tbaa_tag<base_type = #any, access_type = #any, offset = 0>
#fixed = #llvm.tbaa_tag<base_type = <id = "f", members = {<#llvm.tbaa_root<id = "root">, 0>}>, access_type = <id = "f", members = {<#root, 0>}>, offset = 0, constant = true>

// CHECK: target datalayout = "E-S128-G1-m:e-n8:16-Fn32-i64:64-i32:32:64-f80:128-p3:32:32:32:32-p0:64:64:64:32"
// CHECK-NEXT: module asm ".globl foo"
// CHECK-NEXT: module asm "foo: ret"
module attributes {
  llvm.module_asm = [".globl foo", "foo: ret"], llvm.ident = "a \"compiler\"", llvm.commandline = "cc -c",
  llvm.dependent_libraries = ["m", "z"],
  dlti.dl_spec = #dlti.dl_spec<"dlti.endianness" = "big", i64 = dense<64> : vector<2xi64>,
    i32 = dense<[32, 64]> : vector<2xi64>, f80 = dense<128> : vector<2xi64>, index = 32,
    !llvm.ptr<3> = dense<32> : vector<3xi64>, !llvm.ptr = dense<[64, 64, 64, 32]> : vector<4xi64>,
    "dlti.stack_alignment" = 128 : i64, "dlti.global_memory_space" = 1 : ui64, "dlti.program_memory_space" = 0 : ui64,
    "dlti.mangling_mode" = "e", "dlti.legal_int_widths" = array<i32: 8, 16>,
    "dlti.function_pointer_alignment" = #dlti.function_pointer_alignment<32, function_dependent = true>>
} {
  // CHECK: @g = global i32 1, align 4 "a" "b"="c"
  llvm.mlir.global @g(1 : i32) {alignment = 4, target_specific_attrs = ["a", ["b", "c"]]} : i32

  // CHECK: define ptx_kernel void @clusters() "nvvm.blocksareclusters"
  llvm.func @clusters() attributes {
    nvvm.kernel, nvvm.blocksareclusters, nvvm.reqntid = array<i32: 1, 2, 3>, nvvm.cluster_dim = array<i32: 2, 1, 1>
  } { llvm.return }

  // CHECK: define void @keywords() nosanitize_coverage sanitize_hwaddress shadowcallstack {{[a-z_ ]+}} optdebug {
  llvm.func @keywords() attributes {passthrough = [
    "nosanitize_coverage", "sanitize_hwaddress", "shadowcallstack", "speculative_load_hardening", "nocf_check",
    "disable_sanitizer_instrumentation", "optforfuzzing", "nodivergencesource", "fn_ret_thunk_extern", "optdebug"
  ]} { llvm.return }

  // CHECK: declare ptr @numbers(i64) allocsize(0) uwtable{{$}}
  llvm.func @numbers(i64) -> !llvm.ptr attributes {passthrough = [["allocsize", "4294967295"], ["uwtable", "2"]]}
  // CHECK: @more(i64, i64) "target-cpu"="loses" allocsize(0, 1) allockind("alloc,uninitialized") uwtable(sync) alignstack(16)
  llvm.func @more(i64, i64) -> !llvm.ptr attributes {target_cpu = "loses", passthrough = [
    ["allocsize", "1"], ["allockind", "9"], ["uwtable", "1"], ["alignstack", "0x10"], ["memory", "1737"],
    ["vscale_range", "4294967312"], ["target-cpu", "wins"], ["empty", ""]
  ]}

  // CHECK: declare !reqd_work_group_size !{{[0-9]+}} void @declared()
  llvm.func @declared() attributes {reqd_work_group_size = array<i32: 1, 2, 3>}

  // CHECK: define void @accesses({{.*}}) !vec_type_hint !{{[0-9]+}} !prof
  llvm.func @accesses(%p: !llvm.ptr, %x: f32, %n: i64, %mask: vector<2xi1>) attributes {
    function_entry_count = 4, vec_type_hint = #llvm.vec_type_hint<hint = vector<2xi32>, is_signed = true>, user.note
  } {
    // CHECK: load i32, {{.*}} !alias.scope !{{[0-9]+}}, !noalias !{{[0-9]+}}, !tbaa !{{[0-9]+}}, !amdgpu.last.use
    %a = llvm.load %p {alias_scopes = [#scope], noalias_scopes = [#twin, #named], tbaa = [#fixed], rocdl.last_use} : !llvm.ptr -> i32
    // CHECK: store i32 {{.*}} !tbaa !{{[0-9]+}}, !mmra
    llvm.store %a, %p {tbaa = [#second], llvm.mmra = [#llvm.mmra_tag<"a":"b">, #llvm.mmra_tag<"c":"d">]} : i32, !llvm.ptr
    // CHECK: atomicrmw fadd {{.*}} !amdgpu.ignore.denormal.mode {{.*}} !amdgpu.no.fine.grained.memory {{.*}} !amdgpu.no.remote.memory
    %b = llvm.atomicrmw fadd %p, %x monotonic {rocdl.no_remote_memory, rocdl.no_fine_grained_memory, rocdl.ignore_denormal_mode} : !llvm.ptr, f32
    // CHECK: fence release, !mmra
    llvm.fence release {llvm.mmra = #llvm.mmra_tag<"a":"b">}
    // CHECK: inttoptr {{.*}} !dereferenceable_or_null
    %q = llvm.inttoptr %n dereferenceable<bytes = 4, mayBeNull = true> : i64 to !llvm.ptr
    // CHECK: @llvm.memcpy{{.*}} !noalias
    "llvm.intr.memcpy"(%p, %q, %n) <{isVolatile = false, noalias_scopes = [#scope], tbaa = [#loose]}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
    // CHECK: @llvm.masked.load{{.*}} !nontemporal
    %v = llvm.intr.masked.load %p, %mask {alignment = 4 : i32, nontemporal} : (!llvm.ptr, vector<2xi1>) -> vector<2xf32>
    // CHECK: asm "", "=r,*m"(ptr elementtype(i32) %
    %c = llvm.inline_asm operand_attrs = [{elementtype = i32}] "", "=r,*m" %p : (!llvm.ptr) -> i32
    llvm.return
  }
}
// CHECK: !llvm.ident = !{
// CHECK: !llvm.dependent-libraries = !{
