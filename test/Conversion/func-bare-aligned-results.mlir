// RUN: gpuopt %s -convert-func-to-llvm=use-bare-ptr-memref-call-conv -finalize-memref-to-llvm | FileCheck %s
// RUN: gpuopt-run %s | FileCheck %s --check-prefix=OUT
// RUN: %if mlir-runner %{ gpuopt %s -convert-func-to-llvm=use-bare-ptr-memref-call-conv -convert-gpu-to-llvm \
// RUN:   | %runner | FileCheck %s --check-prefix=OUT %}
// RUN: %if mlir-runner %{ gpuopt %s -finalize-memref-to-llvm=use-aligned-alloc \
// RUN:   -convert-func-to-llvm=use-bare-ptr-memref-call-conv -convert-gpu-to-llvm | %runner | FileCheck %s --check-prefix=OUT %}
// RUN: gpuopt %s -gpu-to-llvm=use-bare-pointers-for-host | FileCheck %s
// RUN: not gpuopt %s -finalize-memref-to-llvm -convert-func-to-llvm=use-bare-ptr-memref-call-conv 2>&1 \
// RUN:   | FileCheck %s --check-prefix=TOO-LATE
// DIFFERS: mlir-opt returns the start of the block, which lies before the elements.

// CHECK-LABEL: llvm.func @aligned(
// CHECK: llvm.call @malloc
// CHECK: llvm.call @aligned_alloc
// TOO-LATE: error: one bare pointer cannot serve both to read and to free an aligned buffer
// TOO-LATE: use-aligned-alloc
func.func @aligned(%x: i32) -> memref<i32> {
  %scratch = memref.alloc() {alignment = 4096} : memref<i32>
  memref.store %x, %scratch[] : memref<i32>
  %0 = memref.alloc() {alignment = 4096} : memref<i32>
  memref.copy %scratch, %0 : memref<i32> to memref<i32>
  memref.dealloc %scratch : memref<i32>
  return %0 : memref<i32>
}

// CHECK-LABEL: llvm.func @through_a_block(
// CHECK: llvm.call @aligned_alloc
func.func @through_a_block(%other: memref<i32>, %fresh: i1, %x: i32) -> memref<i32> {
  cf.cond_br %fresh, ^make, ^done(%other : memref<i32>)
^make:
  %0 = memref.alloc() {alignment = 4096} : memref<i32>
  memref.store %x, %0[] : memref<i32>
  cf.br ^done(%0 : memref<i32>)
^done(%either: memref<i32>):
  return %either : memref<i32>
}

// OUT: 7
// OUT-NEXT: 8
func.func @main() {
  %seven = arith.constant 7 : i32
  %eight = arith.constant 8 : i32
  %true = arith.constant true
  %a = call @aligned(%seven) : (i32) -> memref<i32>
  %b = call @through_a_block(%a, %true, %eight) : (memref<i32>, i1, i32) -> memref<i32>
  %x = memref.load %a[] : memref<i32>
  %y = memref.load %b[] : memref<i32>
  vector.print %x : i32
  vector.print %y : i32
  memref.dealloc %a : memref<i32>
  memref.dealloc %b : memref<i32>
  return
}
