// RUN: gpuopt %s -ensure-debug-info-scope-on-llvm-func=emission-kind=Full --mlir-print-debuginfo | FileCheck %s

// CHECK-DAG: [[UNIT:#.*]] = #llvm.di_compile_unit<{{.*}}emissionKind = Full>
// CHECK-DAG: [[FILE:#.*]] = #llvm.di_file<"a.c" in "dir">
// CHECK-DAG: [[OTHER:#.*]] = #llvm.di_file<"other.c" in "z">
// CHECK-DAG: #llvm.di_subprogram<scope = [[FILE]], name = "d", {{.*}}line = 3, scopeLine = 3, subprogramFlags = Optimized,
// CHECK-DAG: [[F:#.*]] = #llvm.di_subprogram<id = {{.*}}, compileUnit = [[UNIT]], scope = [[FILE]], name = "f",
// CHECK-DAG: #llvm.di_lexical_block_file<scope = [[F]], file = [[OTHER]], discriminator = 0>
llvm.func @d() loc("dir/a.c":3:1)
llvm.func @e() loc(unknown)
llvm.func @f(%a: i32) {
  %0 = llvm.add %a, %a : i32 loc(callsite(callsite("x/in.c":1:2 at "y/mid.c":5:6) at "dir/a.c":9:9))
  %1 = llvm.add %a, %a : i32 loc("z/other.c":7:8)
  %2 = llvm.add %a, %a : i32 loc(callsite("x/in.c":1:2 at callsite("y/mid.c":5:6 at "dir/a.c":9:9)))
  %3 = llvm.add %a, %a : i32 loc("n"("z/other.c":7:8))
  llvm.return loc(unknown)
} loc("n"("dir/a.c":4:2))
llvm.func @g() { llvm.return } loc(unknown)
