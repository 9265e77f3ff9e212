// RUN: gpuopt %s -cuf-device-global -cuf-transform-device-func -cuf-compute-shared-memory -cuf-function-rewrite | FileCheck %s

module attributes {llvm.data_layout = "e-m:e-i64:64-n8:16:32:64-S128", dlti.dl_spec = #dlti.dl_spec<i64 = dense<64> : vector<2xi64>>} {
  fir.global @scale {data_attr = #cuf.cuda<constant>} : f32
  func.func private @on_device() -> !fir.logical<4> attributes {fir.bindc_name = "on_device"}

  // A procedure for both sides stays, and the host keeps a stub of a kernel.
  // CHECK-LABEL: func.func @side
  // CHECK: arith.constant false
  func.func @side() -> !fir.logical<4> attributes {cuf.proc_attr = #cuf.cuda_proc<host_device>} {
    %0 = fir.call @on_device() : () -> !fir.logical<4>
    return %0 : !fir.logical<4>
  }

  // CHECK-LABEL: gpu.module @cuda_device_mod
  // CHECK: fir.global @scale
  // CHECK: gpu.func @side
  // CHECK: arith.constant true
  // CHECK: gpu.func @k({{.*}}) kernel
  // CHECK: cuf.shared_memory[%{{.*}} : i32] !fir.array<4xf32> align 4 {{.*}}isStatic
  // CHECK: fir.global {{.*}}@k__shared_mem__s
  // CHECK-LABEL: func.func @k
  // CHECK-NEXT: return
  func.func @k(%out: !fir.ref<!fir.logical<4>>) attributes {cuf.proc_attr = #cuf.cuda_proc<global>} {
    %s = cuf.shared_memory !fir.array<4xf32> {bindc_name = "s", uniq_name = "_QFkEs"} -> !fir.ref<!fir.array<4xf32>>
    fir.call @use(%s) : (!fir.ref<!fir.array<4xf32>>) -> ()
    %0 = fir.call @side() : () -> !fir.logical<4>
    fir.store %0 to %out : !fir.ref<!fir.logical<4>>
    return
  }
  func.func private @use(!fir.ref<!fir.array<4xf32>>) attributes {cuf.proc_attr = #cuf.cuda_proc<device>}
}
