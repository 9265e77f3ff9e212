// RUN: gpuopt %s --load-plugin %S/Inputs/twice.py -convert-to-llvm | filecheck %s
// DIFFERS: mlir-opt has no such plugin

// CHECK-LABEL: llvm.func @f(
// CHECK-SAME: %[[X:.*]]: i64)
// CHECK-NEXT: %[[SUM:.*]] = llvm.add %[[X]], %[[X]] : i64
// CHECK-NEXT: llvm.return %[[SUM]]
func.func @f(%x: index) -> index {
  %0 = demo.twice %x
  return %0 : index
}
