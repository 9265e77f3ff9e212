// RUN: not gpuopt-run %s --entry=between_blocks 2>&1 | FileCheck %s --check-prefix=BLOCKS
// RUN: gpuopt-run %s --entry=between_blocks --no-checks
// RUN: not gpuopt-run %s --entry=forever --timeout=0.05 2>&1 | FileCheck %s --check-prefix=TIMEOUT
// RUN: not gpuopt-run %s --entry=large --max-memory=1MiB 2>&1 | FileCheck %s --check-prefix=MEMORY
// RUN: not gpuopt-run %s --entry=betwen_blocks 2>&1 | FileCheck %s --check-prefix=ENTRY

func.func @between_blocks() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %cell = gpu.alloc () : memref<index>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c2, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    memref.store %c1, %cell[] : memref<index>
    gpu.barrier
    // BLOCKS: faults.mlir:17:13: error: global-race: thread (0, 0, 0) of block (0, 0, 0) reads element [] of %cell
    // BLOCKS: faults.mlir:13:5: note: thread (0, 0, 0) of block (0, 1, 0) writes it here
    %seen = memref.load %cell[] : memref<index>
    gpu.terminator
  }
  return
}

func.func @forever() {
  cf.br ^again
^again:
  // TIMEOUT: faults.mlir:27:3: error: timeout: still running after the 0.05 s
  cf.br ^again
}

func.func @large() {
  // MEMORY: faults.mlir:32:14: error: out-of-memory: 'memref<1024x1024xf32>' needs 4194304 bytes
  %too_big = memref.alloc() : memref<1024x1024xf32>
  return
}

// ENTRY: error: there is no function 'betwen_blocks' to run; did you mean 'between_blocks'?
