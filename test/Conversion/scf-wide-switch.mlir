// RUN: gpuopt %s -convert-scf-to-cf | FileCheck %s
// DIFFERS: mlir-opt cuts the cases to 32 bits.

// CHECK: arith.index_cast %arg0 : index to i64
// CHECK: 4294967296: ^bb
func.func @wide(%n: index) {
  scf.index_switch %n case 4294967296 { scf.yield } default {}
  return
}
