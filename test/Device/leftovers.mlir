// RUN: gpuopt %s --allow-unregistered-dialect -convert-gpu-to-llvm 2>&1 >/dev/null | FileCheck %s --check-prefix=WHOLE
// RUN: gpuopt %s --allow-unregistered-dialect -convert-gpu-to-nvvm -reconcile-unrealized-casts 2>&1 >/dev/null \
// RUN:   | FileCheck %s --check-prefix=PART

gpu.module @m {
  gpu.func @k(%n: index) kernel {
    %t = gpu.thread_id x
    // PART: leftovers.mlir:10:5: warning: 'scf.for' is still here, so the casts around it remain; -convert-scf-to-cf must run first
    // WHOLE-NOT: scf.for
    scf.for %i = %t to %n step %n {
      // WHOLE: leftovers.mlir:12:7: warning: 'my.op' was not lowered
      "my.op"(%i) : (index) -> ()
    }
    // WHOLE-NOT: warning
    gpu.return
  }
}
