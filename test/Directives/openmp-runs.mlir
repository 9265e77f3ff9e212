// RUN: gpuopt %s -convert-scf-to-openmp -o %t
// RUN: gpuopt-run %t | FileCheck %s

// CHECK: 46
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c10 = arith.constant 10 : index
  %one = arith.constant 1 : i32
  %sum = scf.parallel (%i) = (%c0) to (%c10) step (%c1) init (%one) -> i32 {
    %x = arith.index_cast %i : index to i32
    scf.reduce(%x : i32) {
    ^bb0(%a: i32, %b: i32):
      %s = arith.addi %a, %b : i32
      scf.reduce.return %s : i32
    }
  }
  vector.print %sum : i32
  return
}
