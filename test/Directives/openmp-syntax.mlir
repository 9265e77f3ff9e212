// RUN: gpuopt %s --split-input-file --verify-diagnostics --verify-roundtrip | FileCheck %s

omp.declare_reduction @add : f32 init {
^bb0(%a: f32):
  omp.yield(%a : f32)
} combiner {
^bb0(%a: f32, %b: f32):
  omp.yield(%a : f32)
}

// CHECK: omp.parallel allocate({{.*}}) if(%{{.*}}) num_threads(%{{.*}} : i32) proc_bind(close) reduction(mod: task, @add
// CHECK: omp.wsloop linear({{.*}}) nowait order(reproducible:concurrent) schedule(dynamic = %{{.*}} : i32, monotonic, simd)
// CHECK: inclusive step (%{{.*}}) tiles(4) {
func.func @clauses(%p: !llvm.ptr, %n: i32, %c: i1) {
  omp.parallel proc_bind(close) num_threads(%n : i32) if(%c) allocate(%n : i32 -> %p : !llvm.ptr) reduction(mod: task, @add %p -> %q : !llvm.ptr) {
    omp.wsloop schedule(dynamic = %n : i32, monotonic, simd) order(reproducible:concurrent) nowait linear(%p = %n : !llvm.ptr) {
      omp.loop_nest (%i) : i32 = (%n) to (%n) inclusive step (%n) tiles(4) {
        omp.yield
      }
    } {linear_var_types = [i32]}
    omp.terminator
  }
  return
}

// -----
func.func @f(%p: !llvm.ptr) {
  // expected-error @below {{expected symbol reference @none to point to a reduction declaration}}
  omp.parallel reduction(@none %p -> %q : !llvm.ptr) {
    omp.terminator
  }
  return
}
