// RUN: gpuopt %s --split-input-file --verify-diagnostics --verify-roundtrip | FileCheck %s
// RUN: gpuopt %s --split-input-file --verify-diagnostics -canonicalize | FileCheck %s --check-prefix=FOLDED

acc.private.recipe @own : memref<f32> init {
^bb0(%a: memref<f32>):
  acc.yield %a : memref<f32>
} destroy {
^bb0(%a: memref<f32>):
  acc.terminator
}
acc.firstprivate.recipe @first : memref<f32> init {
^bb0(%a: memref<f32>):
  acc.yield %a : memref<f32>
} copy {
^bb0(%a: memref<f32>, %b: memref<f32>):
  acc.terminator
}
// CHECK: acc.reduction.recipe @sum : memref<f32> reduction_operator <add> init
acc.reduction.recipe @sum : memref<f32> reduction_operator <add> init {
^bb0(%a: memref<f32>):
  acc.yield %a : memref<f32>
} combiner {
^bb0(%a: memref<f32>, %b: memref<f32>):
  acc.yield %a : memref<f32>
}
// CHECK: bind(@other, "named" {{.*}}nvidia>]) gang(dim: 2 : i64) nohost
acc.routine @r0 func(@compute) nohost gang(dim: 2 : i64) bind("named" [#acc.device_type<nvidia>], @other)
acc.routine @r1 func(@compute) worker vector ([#acc.device_type<radeon>]) implicit
acc.global_ctor @start { acc.terminator }
acc.global_dtor @stop { acc.terminator }

// CHECK-LABEL: func.func @compute
// CHECK: acc.parallel combined(loop) dataOperands({{.*}}) async firstprivate({{.*}}) num_gangs({%{{.*}} : i32, %{{.*}} : i32})
// CHECK: acc.loop combined(parallel) gang({num=%{{.*}} : i32, static=%{{.*}} : i32}) worker vector(%{{.*}} : i32)
// CHECK: acc.kernels async(%{{.*}} : i32) wait({devnum: %{{.*}} : i32, %{{.*}} : i32})
func.func @compute(%m: memref<f32>, %p: !llvm.ptr, %n: i32, %c: i1) attributes {acc.routine_info = #acc.routine_info<[@r0, @r1]>} {
  %b = acc.bounds extent(%n : i32) lowerbound(%n : i32) {strideInBytes = true}
  %0 = acc.get_lowerbound %b : (!acc.data_bounds_ty) -> index
  %1 = acc.get_upperbound %b : (!acc.data_bounds_ty) -> index
  %2 = acc.get_stride %b : (!acc.data_bounds_ty) -> index
  %3 = acc.get_extent %b : (!acc.data_bounds_ty) -> index
  %in = acc.copyin varPtr(%p : !llvm.ptr) varType(f32) bounds(%b) async -> !llvm.ptr {dataClause = #acc<data_clause acc_copy>, modifiers = #acc<data_clause_modifier readonly,always>, name = "p"}
  %own = acc.private varPtr(%m : memref<f32>) recipe(@own) -> memref<f32>
  %first = acc.firstprivate varPtr(%m : memref<f32>) recipe(@first) -> memref<f32>
  %sum = acc.reduction varPtr(%m : memref<f32>) recipe(@sum) -> memref<f32>
  acc.parallel combined(loop) async dataOperands(%in : !llvm.ptr) num_gangs({%n : i32, %n : i32}) num_workers(%n : i32) vector_length(%n : i32 [#acc.device_type<nvidia>]) firstprivate(%first : memref<f32>) reduction(%sum : memref<f32>) self(%c) if(%c) {
    %near = acc.cache varPtr(%m : memref<f32>) -> memref<f32>
    acc.loop combined(parallel) gang({num=%n : i32, static=%n : i32}) worker vector(%n : i32) tile({%n : i32}) private(%own : memref<f32>) cache(%near : memref<f32>) control(%i : i32) = (%n : i32) to (%n : i32) step (%n : i32) {
      acc.yield
    } attributes {independent = [#acc.device_type<none>], inclusiveUpperbound = array<i1: true>}
    acc.yield
  }
  acc.kernels async(%n : i32) wait({devnum: %n : i32, %n : i32}) { acc.terminator }
  acc.serial wait { acc.yield } attributes {defaultAttr = #acc<defaultvalue present>}
  acc.kernel_environment dataOperands(%in : !llvm.ptr) async(%n : i32) { acc.wait }
  acc.copyout accPtr(%in : !llvm.ptr) bounds(%b) async(%n : i32) to varPtr(%p : !llvm.ptr) varType(f32) {dataClause = #acc<data_clause acc_copy>}
  return
}

// CHECK-LABEL: @data
// CHECK: acc.enter_data if(%{{.*}}) async wait_devnum(%{{.*}} : i32) wait(%{{.*}} : i32) dataOperands
// FOLDED-LABEL: @data
// FOLDED: acc.enter_data async
// FOLDED-NOT: acc.exit_data
// FOLDED: acc.update
func.func @data(%m: memref<f32>, %n: i32) {
  %yes = arith.constant true
  %no = arith.constant false
  %0 = acc.create varPtr(%m : memref<f32>) -> memref<f32>
  %1 = acc.present varPtr(%m : memref<f32>) -> memref<f32>
  %2 = acc.nocreate varPtr(%m : memref<f32>) -> memref<f32>
  %3 = acc.deviceptr varPtr(%m : memref<f32>) -> memref<f32>
  %4 = acc.attach varPtr(%m : memref<f32>) -> memref<f32>
  %5 = acc.getdeviceptr varPtr(%m : memref<f32>) -> memref<f32>
  %6 = acc.update_device varPtr(%m : memref<f32>) -> memref<f32>
  %7 = acc.use_device varPtr(%m : memref<f32>) -> memref<f32>
  %8 = acc.declare_device_resident varPtr(%m : memref<f32>) -> memref<f32>
  %9 = acc.declare_link varPtr(%m : memref<f32>) -> memref<f32>
  %10 = acc.firstprivate_map varPtr(%m : memref<f32>) -> memref<f32>
  acc.enter_data if(%yes) async wait_devnum(%n : i32) wait(%n : i32) dataOperands(%0 : memref<f32>)
  acc.exit_data if(%no) async(%n : i32) wait dataOperands(%5 : memref<f32>) attributes {finalize}
  acc.update dataOperands(%6 : memref<f32>)
  acc.update_host accPtr(%5 : memref<f32>) to varPtr(%m : memref<f32>)
  acc.delete accPtr(%0 : memref<f32>)
  acc.detach accPtr(%4 : memref<f32>)
  acc.data dataOperands(%1, %2, %3 : memref<f32>, memref<f32>, memref<f32>) { acc.terminator }
  acc.host_data if(%no) dataOperands(%7 : memref<f32>) { acc.terminator }
  %t = acc.declare_enter dataOperands(%8 : memref<f32>)
  acc.declare_exit token(%t) dataOperands(%8 : memref<f32>)
  acc.declare dataOperands(%9 : memref<f32>) { acc.terminator }
  acc.init device_num(%n : i32) attributes {device_types = [#acc.device_type<nvidia>]}
  acc.set default_async(%n : i32)
  acc.wait(%n : i32) async
  acc.shutdown
  return
}

// CHECK-LABEL: @atomics
// CHECK: acc.atomic.capture {
// FOLDED-LABEL: @atomics
// FOLDED-NEXT: acc.atomic.write
func.func @atomics(%x: memref<i32>, %v: memref<i32>, %n: i32) {
  acc.atomic.update %x : memref<i32> {
  ^bb0(%old: i32):
    acc.yield %n : i32
  }
  acc.atomic.capture {
    acc.atomic.read %v = %x : memref<i32>, memref<i32>, i32
    acc.atomic.write %x = %n : memref<i32>, i32
  }
  return
}

// -----
// expected-error @below {{at least one of auto, independent, seq must be present}}
acc.loop { acc.yield }

// -----
// expected-error @below {{gang, worker or vector cannot appear with seq}}
acc.loop gang { acc.yield } attributes {seq = [#acc.device_type<none>]}

// -----
func.func @f() {
  %m = memref.alloca() : memref<f32>
  // expected-error @below {{expect data entry/exit operation or acc.getdeviceptr as defining op}}
  acc.parallel dataOperands(%m : memref<f32>) { acc.yield }
  return
}

// -----
// expected-error @below {{only one of `gang`, `worker`, `vector`, `seq` can be present at the same time}}
acc.routine @r func(@f) worker seq

// -----
acc.serial {
  // expected-error @below {{cannot be nested in a compute operation}}
  acc.init
  acc.yield
}
