// RUN: not gpuopt %s -gpu-to-llvm 2>&1 | FileCheck %s
// RUN: not gpuopt %s -convert-gpu-to-llvm 2>&1 | FileCheck %s
// RUN: not gpuopt %s -convert-gpu-to-nvvm -gpu-to-llvm 2>&1 | FileCheck %s --check-prefix=LOWERED

// CHECK: error: 'gpu.launch_func' op got 1 kernel operands but expected 0
// LOWERED: error: 'gpu.launch_func' op passes 1 values, but the lowered kernel takes 0
module attributes {gpu.container_module} {
  gpu.module @dev { gpu.func @k() kernel { gpu.return } }
  func.func @host(%go: i1, %n: index) {
    scf.if %go {
      gpu.launch_func @dev::@k blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%n : index)
    }
    return
  }
}
