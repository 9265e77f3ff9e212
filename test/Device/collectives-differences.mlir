// RUN: gpuopt %s -convert-gpu-to-nvvm | FileCheck %s --check-prefixes=CHECK,NVVM
// RUN: gpuopt %s -convert-gpu-to-rocdl='chipset=gfx90a runtime=HIP' | FileCheck %s --check-prefixes=CHECK,ROCDL
// DIFFERS: mlir-opt refuses or miscompiles these.

gpu.module @m {
  // ROCDL: llvm.mlir.global internal constant @{{.*}}("100%% bad\0A\00")

  // CHECK-LABEL: llvm.func @one_and_a_half_words(
  // CHECK: %[[BITS:.*]] = llvm.bitcast %arg0 : vector<3xi16> to i48
  // CHECK: llvm.zext %[[BITS]] : i48 to i64
  // NVVM-COUNT-2: nvvm.shfl.sync down
  // ROCDL-COUNT-2: rocdl.ds_bpermute
  // CHECK: llvm.trunc %{{.*}} : i64 to i48
  gpu.func @one_and_a_half_words(%x: vector<3xi16>, %n: i32) -> vector<3xi16> {
    %0, %valid = gpu.shuffle down %x, %n, %n : vector<3xi16>
    gpu.return %0 : vector<3xi16>
  }

  // CHECK-LABEL: llvm.func @no_lane_below_the_first(
  // ROCDL: %[[VALID:.*]] = llvm.icmp "ult"
  // ROCDL: llvm.and %{{.*}}, %[[VALID]]
  gpu.func @no_lane_below_the_first(%n: i32) -> i1 {
    %0, %valid = gpu.shuffle up %n, %n, %n : i32
    gpu.return %valid : i1
  }

  // CHECK-LABEL: llvm.func @which_subgroup(
  // NVVM: nvvm.read.ptx.sreg.tid.z
  // ROCDL: rocdl.wavefrontsize
  // CHECK: llvm.udiv
  gpu.func @which_subgroup() -> index {
    %0 = gpu.subgroup_id : index
    gpu.return %0 : index
  }

  // CHECK-LABEL: llvm.func @sum_of_floats(
  // NVVM-COUNT-5: llvm.fadd
  // ROCDL-COUNT-6: llvm.fadd
  // CHECK-NOT: llvm.fadd
  gpu.func @sum_of_floats(%x: f32) -> f32 {
    %0 = gpu.subgroup_reduce add %x uniform : (f32) -> f32
    gpu.return %0 : f32
  }

  // CHECK-LABEL: llvm.func @assertion(
  // CHECK: llvm.cond_br %arg0, ^[[GO_ON:.*]], ^[[FAIL:.*]]
  // CHECK: ^[[FAIL]]:
  // NVVM: llvm.call @__assertfail
  // ROCDL: llvm.call @__ockl_printf_append_string_n
  // ROCDL: llvm.intr.trap
  gpu.func @assertion(%ok: i1) kernel {
    cf.assert %ok, "100% bad"
    gpu.return
  }
}
