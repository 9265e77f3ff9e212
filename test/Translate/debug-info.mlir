// RUN: gpuopt %s --mlir-print-debuginfo | gpuopt --mlir-print-debuginfo --mlir-print-local-scope | FileCheck %s --check-prefix=TEXT
// RUN: gpuopt-translate %s --mlir-to-llvmir | FileCheck %s

// TEXT: llvm.intr.dbg.value #llvm.di_local_variable<{{.*}} #llvm.di_expression<[DW_OP_LLVM_convert(16, DW_ATE_signed), DW_OP_LLVM_fragment(0, 16)]> = %arg0 : i32

// CHECK: define void @scale({{.*}}) !dbg [[SCALE:![0-9]+]]
// CHECK: #dbg_value(i32 %{{.*}}, !DIExpression(DW_OP_LLVM_convert, 16, DW_ATE_signed, DW_OP_LLVM_fragment, 0, 16),
// CHECK: #dbg_declare({{.*}}, !DIExpression(DW_OP_LLVM_fragment, 20, 8),
// CHECK: [[SCALE]] = distinct !DISubprogram({{.*}}name: "scale"
// CHECK: [[NODE:![0-9]+]] = distinct !DICompositeType(tag: DW_TAG_structure_type
// CHECK: !DIDerivedType(tag: DW_TAG_pointer_type, baseType: [[NODE]]
// CHECK: !DILocation(line: 10, column: 2, scope: [[SCALE]])
#file = #llvm.di_file<"scale.c" in "/src">
#unit = #llvm.di_compile_unit<id = distinct[0]<>, sourceLanguage = DW_LANG_C11, file = #file, producer = "cc", isOptimized = true, emissionKind = Full, nameTableKind = None, splitDebugFilename = "scale.dwo">
#int = #llvm.di_basic_type<tag = DW_TAG_base_type, name = "int", sizeInBits = 32, encoding = DW_ATE_signed>
#void = #llvm.di_null_type
#self = #llvm.di_composite_type<recId = distinct[1]<>, isRecSelf = true>
#link = #llvm.di_derived_type<tag = DW_TAG_pointer_type, baseType = #self, sizeInBits = 64, alignInBits = 64, dwarfAddressSpace = 0>
#next = #llvm.di_derived_type<tag = DW_TAG_member, name = "next", baseType = #link, offsetInBits = 64>
#node = #llvm.di_composite_type<recId = distinct[1]<>, tag = DW_TAG_structure_type, name = "node", file = #file, line = 2, flags = "Public|TypePassByValue", sizeInBits = 128, elements = #next>
#space = #llvm.di_namespace<name = "inner", scope = #file, exportSymbols = true>
#module = #llvm.di_module<file = #file, scope = #space, name = "m", configMacros = "-DA", includePath = "/inc", apinotes = "n", line = 4, isDecl = true>
#signature = #llvm.di_subroutine_type<callingConvention = DW_CC_normal, types = #void, #int, #node>
#own = #llvm.di_subprogram<recId = distinct[3]<>, isRecSelf = true>
#import = #llvm.di_imported_entity<tag = DW_TAG_imported_module, scope = #own, entity = #module, file = #file, line = 5, name = "alias">
#scale = #llvm.di_subprogram<recId = distinct[3]<>, id = distinct[2]<>, compileUnit = #unit, scope = #space, name = "scale", linkageName = "_scale", file = #file, line = 10, scopeLine = 11, subprogramFlags = "Definition|Optimized", type = #signature, retainedNodes = #import>
#helper = #llvm.di_subprogram<id = distinct[4]<>, compileUnit = #unit, scope = #file, name = "helper", file = #file, subprogramFlags = Definition, type = #llvm.di_subroutine_type<types = #void>, annotations = #llvm.di_annotation<name = "key", value = "value">>
#declared = #llvm.di_subprogram<scope = #file, name = "declared", file = #file, subprogramFlags = Optimized, type = #llvm.di_subroutine_type<>>
#block = #llvm.di_lexical_block<scope = #scale, file = #file, line = 12, column = 3>
#part = #llvm.di_lexical_block_file<scope = #block, file = #file, discriminator = 2>
#count = #llvm.di_local_variable<scope = #scale, name = "count", file = #file, line = 10, arg = 1, alignInBits = 32, type = #int, flags = Artificial>
#array = #llvm.di_composite_type<tag = DW_TAG_array_type, baseType = #int, dataLocation = <[DW_OP_push_object_address, DW_OP_deref]>, rank = <[DW_OP_constu(1)]>, elements = #llvm.di_subrange<count = #count, lowerBound = 1 : i64>, #llvm.di_generic_subrange<count = #llvm.di_expression<[DW_OP_constu(4)]>, lowerBound = #llvm.di_expression<[DW_OP_constu(1)]>, stride = #count>>
#text = #llvm.di_string_type<tag = DW_TAG_string_type, name = "character(*)", sizeInBits = 32, alignInBits = 8, stringLength = #count, stringLocationExp = <[DW_OP_deref]>, encoding = DW_ATE_ASCII>
#items = #llvm.di_local_variable<scope = #block, name = "items", type = #array>
#word = #llvm.di_local_variable<scope = #block, name = "word", type = #text>
#done = #llvm.di_label<scope = #scale, name = "done", file = #file, line = 20>
#total = #llvm.di_global_variable<scope = #unit, name = "total", linkageName = "total", file = #file, line = 1, type = #int, isLocalToUnit = true, isDefined = true, alignInBits = 32>
#common = #llvm.di_common_block<scope = #helper, name = "shared", file = #file, line = 3>
#member = #llvm.di_global_variable<scope = #common, name = "member", file = #file, line = 3, type = #int, isDefined = true>
#static = #llvm.di_global_variable<scope = #helper, name = "static", file = #file, line = 3, type = #int>
#inmodule = #llvm.di_global_variable<scope = #llvm.di_module<name = "mod", scope = #unit>, name = "inmodule", file = #file, line = 3, type = #int>

llvm.mlir.global internal @total(0 : i32) {dbg_exprs = [#llvm.di_global_variable_expression<var = #total, expr = <>>]} : i32
llvm.mlir.global @shared(0 : i32) {dbg_exprs = [#llvm.di_global_variable_expression<var = #member, expr = <[DW_OP_plus_uconst(4)]>>, #llvm.di_global_variable_expression<var = #static>, #llvm.di_global_variable_expression<var = #inmodule, expr = <>>]} : i32
llvm.func @declared() loc(fused<#declared>["scale.c":8:1])
llvm.func @helper() {
  llvm.return loc(fused<#helper>["scale.c":7:1])
} loc(fused<#helper>["scale.c":6:1])
llvm.func @scale(%count: i32, %items: !llvm.ptr) {
  llvm.intr.dbg.value #count #llvm.di_expression<[DW_OP_LLVM_convert(16, DW_ATE_signed), DW_OP_LLVM_fragment(0, 16)]> = %count : i32 loc("scale.c":10:2)
  llvm.intr.dbg.declare #items = %items : !llvm.ptr loc(fused<#block>["scale.c":12:4])
  llvm.intr.dbg.declare #word #llvm.di_expression<[DW_OP_LLVM_fragment(4, 8), DW_OP_LLVM_fragment(16, 16)]> = %items : !llvm.ptr loc(fused<#block>["scale.c":12:4])
  %0 = llvm.add %count, %count : i32 loc(fused<#part>["scale.c":13:5])
  %1 = llvm.mul %0, %0 : i32 loc(callsite(fused<#helper>["scale.c":7:2] at "scale.c":14:5))
  %2 = llvm.mul %0, %1 : i32 loc(callsite("scale.c":7:2 at "scale.c":14:6))
  %3 = llvm.mul %0, %2 : i32 loc(fused["scale.c":15:2, "scale.c":15:9])
  %4 = llvm.mul %0, %3 : i32 loc(fused["scale.c":15:2, "scale.c":16:9])
  %5 = llvm.mul %0, %4 : i32 loc("name"("other.c":3:2))
  %6 = llvm.mul %0, %5 : i32 loc(unknown)
  llvm.call @helper() : () -> () loc("scale.c":17:1)
  llvm.br ^end(%6 : i32) loc("scale.c":18:1)
^end(%r: i32 loc("scale.c":19:1)):
  llvm.intr.dbg.label #done loc("scale.c":20:1)
  llvm.return loc("scale.c":21:1)
} loc(fused<#scale>["scale.c":10:1])
