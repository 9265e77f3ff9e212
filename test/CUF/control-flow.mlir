// RUN: gpuopt %s | FileCheck %s
// RUN: gpuopt %s --mlir-print-op-generic | gpuopt | FileCheck %s

// CHECK: #[[UNROLL:.*]] = #llvm.loop_unroll<count = 4 : i64>
// CHECK: #[[HINTS:.*]] = #llvm.loop_annotation<unroll = #[[UNROLL]]>

// CHECK-LABEL: func.func @loops
func.func @loops(%n: index, %go: i1, %sum: !fir.ref<f32>, %threads: i32) {
  // CHECK: fir.do_loop %[[I:.*]] = %arg0 to %arg0 step %arg0 -> index attributes {loopAnnotation = #[[HINTS]]}
  // CHECK-NEXT: fir.result %[[I]]
  %last = fir.do_loop %i = %n to %n step %n -> index attributes {loopAnnotation = #llvm.loop_annotation<unroll = <count = 4>>} {
    fir.result %i : index
  }
  // CHECK: fir.iterate_while ({{.*}}) and (%[[OK:.*]] = %arg1) iter_args(%{{.*}} = %arg3) -> (i32)
  // CHECK-NEXT: fir.result %[[OK]],
  %both:2 = fir.iterate_while (%i = %n to %n step %n) and (%ok = %go) iter_args(%x = %threads) -> (i32) {
    fir.result %ok, %x : i1, i32
  }
  // CHECK: fir.do_concurrent.loop {{.*}} reduce(byref @add #fir.reduce_attr<add> %arg2 -> %{{.*}} : !fir.ref<f32>)
  fir.do_concurrent {
    fir.do_concurrent.loop (%i) = (%n) to (%n) step (%n) reduce(byref @add #fir.reduce_attr<add> %sum -> %mine : !fir.ref<f32>) {
    }
  }
  // CHECK: cuf.kernel<<<*, (%arg3, %arg3)>>> reduce(%arg2 : !fir.ref<f32> : [#fir.reduce_attr<max>])
  cuf.kernel<<<*, (%threads, %threads)>>> reduce(%sum : !fir.ref<f32> : [#fir.reduce_attr<max>]) (%i : index) = (%n : index) to (%n : index) step (%n : index) {
    // CHECK-NEXT: nvvm.barrier #nvvm.reduction<popc> %arg3 -> i32
    %count = nvvm.barrier #nvvm.reduction<popc> %threads -> i32
    "fir.end"() : () -> ()
  }
  // CHECK: fir.select_case %arg3 : i32 [#fir.interval, %arg3, %arg3, ^bb1(%arg1 : i1), unit, ^bb2]
  fir.select_case %threads : i32 [#fir.interval, %threads, %threads, ^within(%go : i1), unit, ^other]
^within(%flag: i1):
  fir.unreachable
^other:
  return
}

// CHECK-LABEL: func.func @where
func.func @where(%mask: !hlfir.expr<4x!fir.logical<4>>, %z: !fir.ref<!fir.array<4xcomplex<f32>>>, %i: index, %shape: !fir.shape<1>, %x: f32) {
  // CHECK: hlfir.yield %arg0 : !hlfir.expr<4x!fir.logical<4>> cleanup {
  // CHECK-NEXT: hlfir.destroy %arg0
  // CHECK-NEXT: }
  // CHECK-NEXT: } do {
  // CHECK-NEXT: hlfir.elsewhere do {
  // CHECK: hlfir.designate %arg1 (%arg2:%arg2:%arg2) imag shape %arg3
  hlfir.where {
    hlfir.yield %mask : !hlfir.expr<4x!fir.logical<4>> cleanup { hlfir.destroy %mask : !hlfir.expr<4x!fir.logical<4>> }
  } do {
    hlfir.elsewhere do {
      hlfir.region_assign { hlfir.yield %x : f32 } to {
        %part = hlfir.designate %z (%i:%i:%i) imag shape %shape : (!fir.ref<!fir.array<4xcomplex<f32>>>, index, index, index, !fir.shape<1>) -> !fir.box<!fir.array<4xf32>>
        hlfir.yield %part : !fir.box<!fir.array<4xf32>>
      }
    }
  }
  return
}
