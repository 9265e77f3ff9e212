// RUN: gpuopt %s -convert-gpu-to-llvm | FileCheck %s --check-prefix=NVVM
// RUN: gpuopt %s -convert-gpu-to-llvm=target=spv | FileCheck %s --check-prefix=SPV
// RUN: gpuopt-run %s | FileCheck %s
// RUN: gpuopt %s -convert-gpu-to-llvm | gpuopt-run | FileCheck %s
// DIFFERS: mlir-opt has no such pass.

// A value of 64 bits moves as two words.
// NVVM: llvm.call_intrinsic "llvm.nvvm.activemask"
// NVVM-COUNT-4: nvvm.shfl.sync idx
// SPV-COUNT-2: llvm.call spir_funccc @_Z17sub_group_shuffleij
// SPV-COUNT-2: llvm.call spir_funccc @_Z25sub_group_broadcast_firsti
// CHECK-COUNT-4: 8589934594 4294967297
func.func @main() {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1) {
    %second = arith.constant 1 : i32
    %in_both_words = arith.constant 4294967297 : i64
    %next = arith.addi %tx, %c1 : index
    %count = arith.index_cast %next : index to i64
    %own = arith.muli %count, %in_both_words : i64
    %of_second = gpu.subgroup_broadcast %own, specific_lane %second : i64
    %of_first = gpu.subgroup_broadcast %own, first_active_lane : i64
    gpu.printf "%lld %lld\n", %of_second, %of_first : i64, i64
    gpu.terminator
  }
  return
}
