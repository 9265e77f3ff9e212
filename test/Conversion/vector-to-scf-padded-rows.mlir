// DIFFERS: mlir-opt reads a buffer of padded rows as if its elements were side by side.
// RUN: gpuopt %s -convert-vector-to-scf=target-rank=0 | gpuopt-run | FileCheck %s

// CHECK: ( ( 1, 2, 3 ), ( 4, 5, 6 ) )
func.func @main() {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0 : i64
  %rows = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : vector<2x3xi64>
  %buffer = memref.alloca() : memref<2x3xi64>
  vector.transfer_write %rows, %buffer[%c0, %c0] : vector<2x3xi64>, memref<2x3xi64>
  %again = vector.transfer_read %buffer[%c0, %c0], %pad : memref<2x3xi64>, vector<2x3xi64>
  vector.print %again : vector<2x3xi64>
  return
}
