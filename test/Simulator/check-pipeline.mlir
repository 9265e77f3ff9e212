// RUN: gpuopt-run %s --check-pipeline='builtin.module(gpu-kernel-outlining,func.func(cse))' 2>&1 | FileCheck %s
// RUN: not gpuopt-run %s --load-plugin=%S/Inputs/wrong_passes.py \
// RUN:   --check-pipeline='builtin.module(cse,func.func(swap-subtractions),cse)' 2>&1 | FileCheck %s --check-prefix=OUTPUT
// RUN: not gpuopt-run %s --load-plugin=%S/Inputs/wrong_passes.py \
// RUN:   --check-pipeline='builtin.module(drop-barriers)' 2>&1 | FileCheck %s --check-prefix=FAULT
// RUN: gpuopt-run %s --check-pipeline='builtin.module(convert-arith-to-llvm,convert-gpu-to-llvm)' 2>&1 | FileCheck %s

// CHECK: got -2
// CHECK-NEXT: got -3
// CHECK-NEXT: remark: checked 2 of 2 passes
// OUTPUT: error: pass 'swap-subtractions' (2 of 3) changes the output: line 1 was "got -2", and is now "got 2"
// FAULT: error: pass 'drop-barriers' (1 of 1) brings in a fault
// FAULT-NEXT: error: shared-race:

func.func @main() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c2, %sy = %c1, %sz = %c1)
             workgroup(%pair : memref<2xindex, #gpu.address_space<workgroup>>) {
    %mine = arith.subi %tx, %c3 : index
    memref.store %mine, %pair[%tx] : memref<2xindex, #gpu.address_space<workgroup>>
    gpu.barrier
    %other = arith.xori %tx, %c1 : index
    %theirs = memref.load %pair[%other] : memref<2xindex, #gpu.address_space<workgroup>>
    gpu.printf "got %lld\n", %theirs : index
    gpu.terminator
  }
  return
}
