// RUN: gpuopt %s --verify-roundtrip | FileCheck %s --check-prefix=TEXT
// RUN: gpuopt-translate %s --mlir-to-llvmir | FileCheck %s

// TEXT: #access_group = #llvm.access_group<id = distinct[0]<>>
// TEXT: llvm.landingpad cleanup (catch %{{.*}} : !llvm.ptr) (filter

// CHECK: @other_name = alias void (), ptr @target
// CHECK: @chosen = internal ifunc void (), ptr @choose
// CHECK: indirectbr ptr blockaddress(@jump, [[TAGGED:%bb[0-9]+]]), [label %{{.*}}, label [[TAGGED]]]
// CHECK: landingpad { ptr, i32 } cleanup catch ptr null filter [1 x ptr] zeroinitializer
// CHECK: br label %{{.*}}, !llvm.loop [[THEN:![0-9]+]]
// CHECK: [[THEN]] = distinct !{[[THEN]], !{{[0-9]+}}}
// CHECK: !{!"llvm.loop.unroll.followup_all", [[THEN]]}
llvm.func @target() {
  llvm.return
}
llvm.mlir.global internal @data(0 : i32) : i32
llvm.mlir.alias external @other_name : !llvm.func<void ()> {
  %0 = llvm.mlir.addressof @target : !llvm.ptr
  llvm.return %0 : !llvm.ptr
}
llvm.mlir.alias weak_odr hidden unnamed_addr @second_byte {dso_local} : i8 {
  %0 = llvm.mlir.addressof @data : !llvm.ptr
  %1 = llvm.getelementptr %0[1] : (!llvm.ptr) -> !llvm.ptr, i8
  llvm.return %1 : !llvm.ptr
}
llvm.func @choose() -> !llvm.ptr {
  %0 = llvm.dso_local_equivalent @target : !llvm.ptr
  llvm.return %0 : !llvm.ptr
}
llvm.mlir.ifunc internal @chosen : !llvm.func<void ()>, !llvm.ptr @choose
llvm.mlir.global_ctors ctors = [@target], priorities = [7 : i32], data = [#llvm.zero]
llvm.mlir.global_dtors dtors = [@target, @target], priorities = [1 : i32, 2 : i32], data = [#llvm.zero, #llvm.zero]
llvm.linker_options ["-lm", "-lc"]
llvm.module_flags [#llvm.mlir.module_flag<error, "wchar_size", 4 : i32>, #llvm.mlir.module_flag<override, "probe-stack", "inline-asm">, #llvm.mlir.module_flag<append, "CG Profile", [#llvm.cgprofile_entry<from = @target, to = @choose, count = 3>, #llvm.cgprofile_entry<from = @target, count = 1>]>, #llvm.mlir.module_flag<error, "ProfileSummary", #llvm.profile_summary<format = InstrProf, total_count = 9, max_count = 8, max_internal_count = 7, max_function_count = 6, num_counts = 5, num_functions = 4, is_partial_profile = 0, partial_profile_ratio = 0.5 : f64, detailed_summary = <cut_off = 100, min_count = 2, num_counts = 1>, <cut_off = 200, min_count = 1, num_counts = 2>>>]
llvm.func @jump(%n: i32) -> i32 {
  %0 = llvm.blockaddress <function = @jump, tag = <id = 1>> : !llvm.ptr
  llvm.call @chosen() : () -> ()
  llvm.indirectbr %0 : !llvm.ptr, [^plain, ^tagged(%n : i32)]
^plain:
  llvm.return %n : i32
^tagged(%m: i32):
  llvm.blocktag <id = 1>
  llvm.return %m : i32
}
llvm.func @personality(...) -> i32
llvm.func @risky(i32) -> i32
llvm.func @guarded(%n: i32, %f: !llvm.ptr) -> i32 attributes {personality = @personality} {
  %null = llvm.mlir.zero : !llvm.ptr
  %none = llvm.mlir.zero : !llvm.array<1 x ptr>
  %0 = llvm.invoke @risky(%n) to ^again unwind ^caught {branch_weights = array<i32: 9, 1>} : (i32 {llvm.noundef}) -> i32
^again:
  llvm.invoke fastcc %f(%0) to ^done(%0 : i32) unwind ^caught vararg(!llvm.func<void (...)>) : !llvm.ptr, (i32) -> ()
^done(%r: i32):
  llvm.return %r : i32
^caught:
  %1 = llvm.landingpad cleanup (catch %null : !llvm.ptr) (filter %none : !llvm.array<1 x ptr>) : !llvm.struct<(ptr, i32)>
  %2 = llvm.intr.eh.typeid.for %null : (!llvm.ptr) -> i32
  llvm.resume %1 : !llvm.struct<(ptr, i32)>
}
#group = #llvm.access_group<id = distinct[0]<>>
#group1 = #llvm.access_group<id = distinct[1]<>>
#domain = #llvm.alias_scope_domain<id = distinct[2]<>, description = "domain">
#scope = #llvm.alias_scope<id = "named", domain = #domain, description = "scope">
#root = #llvm.tbaa_root<id = "root">
#scalar = #llvm.tbaa_type_desc<id = "int", members = {<#root, 0>}>
#pair = #llvm.tbaa_type_desc<id = "pair", members = {<#scalar, 0>, <#scalar, 4>}>
#tag = #llvm.tbaa_tag<base_type = #pair, access_type = #scalar, offset = 4, constant = true>
#then = #llvm.loop_annotation<disableNonforced = true>
#all = #llvm.loop_annotation<disableNonforced = false, mustProgress = true, isVectorized = false, vectorize = <disable = false, predicateEnable = true, scalableEnable = false, width = 4 : i32, followupVectorized = #then, followupEpilogue = #then, followupAll = #then>, interleave = <count = 2 : i32>, unroll = <disable = true, count = 8 : i32, runtimeDisable = true, full = true, followupUnrolled = #then, followupRemainder = #then, followupAll = #then>, unrollAndJam = <disable = false, count = 2 : i64, followupOuter = #then, followupInner = #then, followupRemainderOuter = #then, followupRemainderInner = #then, followupAll = #then>, licm = <disable = true, versioningDisable = true>, distribute = <disable = true, followupCoincident = #then, followupSequential = #then, followupFallback = #then, followupAll = #then>, pipeline = <disable = true, initiationinterval = 1 : i32>, peeled = <count = 3 : i32>, unswitch = <partialDisable = true>, parallelAccesses = #group, #group1>
llvm.func @hinted(%p: !llvm.ptr, %c: i1) {
  llvm.intr.experimental.noalias.scope.decl #scope
  llvm.br ^loop {loop_annotation = #then}
^loop:
  %0 = llvm.load %p {access_groups = [#group], alias_scopes = [#scope], tbaa = [#tag]} : !llvm.ptr -> i32
  llvm.store %0, %p {access_groups = [#group, #group1], llvm.mmra = #llvm.mmra_tag<"a":"b">} : i32, !llvm.ptr
  llvm.cond_br %c, ^loop, ^end {loop_annotation = #all}
^end:
  llvm.return
}
