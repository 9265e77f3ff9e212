// RUN: gpuopt-run %s | FileCheck %s
// RUN: gpuopt %s -convert-gpu-to-llvm | gpuopt-run | FileCheck %s
// RUN: gpuopt %s -convert-vector-to-scf=full-unroll | gpuopt-run | FileCheck %s
// RUN: gpuopt %s -convert-gpu-to-llvm | FileCheck %s --check-prefix=STACK

// A scope has one block, so one that holds a loop becomes a pair of calls around its ops.
// STACK: %[[TOP:.*]] = llvm.intr.stacksave
// STACK: llvm.cond_br
// STACK: llvm.intr.stackrestore %[[TOP]]

// The second row of the vector is past the end of the buffer, and is not written.
// CHECK: ( ( 0, 0 ), ( 1, 2 ) )
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %pad = arith.constant -1 : i32
  %zeros = arith.constant dense<0> : vector<2x2xi32>
  %rows = arith.constant dense<[[1, 2], [3, 4]]> : vector<2x2xi32>
  %all = memref.alloca_scope -> vector<2x2xi32> {
    %m = memref.alloca() : memref<2x2xi32>
    vector.transfer_write %zeros, %m[%c0, %c0] : vector<2x2xi32>, memref<2x2xi32>
    vector.transfer_write %rows, %m[%c1, %c0] : vector<2x2xi32>, memref<2x2xi32>
    %read = vector.transfer_read %m[%c0, %c0], %pad : memref<2x2xi32>, vector<2x2xi32>
    memref.alloca_scope.return %read : vector<2x2xi32>
  }
  vector.print %all : vector<2x2xi32>
  return
}
