// RUN: gpuopt %s -convert-func-to-llvm -finalize-memref-to-llvm | FileCheck %s
// RUN: gpuopt %s -gpu-to-llvm | FileCheck %s
// RUN: gpuopt-run %s | FileCheck %s --check-prefix=OUT
// RUN: %if mlir-runner %{ gpuopt %s -convert-gpu-to-llvm | %runner | FileCheck %s --check-prefix=OUT %}
// RUN: not gpuopt %s -finalize-memref-to-llvm -convert-func-to-llvm 2>&1 | FileCheck %s --check-prefix=TOO-LATE
// DIFFERS: mlir-opt frees the pointer to the elements, which lies past the start of the block.

// TOO-LATE: error: one bare pointer cannot serve both to read and to free an aligned buffer
// TOO-LATE: use-aligned-alloc

// CHECK-LABEL: llvm.func @make(
// CHECK: llvm.call @aligned_alloc
func.func @make() -> memref<i32> {
  %0 = memref.alloc() {alignment = 4096} : memref<i32>
  return %0 : memref<i32>
}

func.func @hand_on() -> memref<i32> attributes {llvm.bareptr} {
  %0 = call @make() : () -> memref<i32>
  return %0 : memref<i32>
}

func.func @release(%buffer: memref<i32>) {
  memref.dealloc %buffer : memref<i32>
  return
}

func.func @show(%buffer: memref<i32>) attributes {llvm.bareptr} {
  %x = memref.load %buffer[] : memref<i32>
  vector.print %x : i32
  return
}

func.func @consume(%buffer: memref<i32>) attributes {llvm.bareptr} {
  call @show(%buffer) : (memref<i32>) -> ()
  cf.br ^end(%buffer : memref<i32>)
^end(%same: memref<i32>):
  call @release(%same) : (memref<i32>) -> ()
  return
}

// A buffer that is only read through a bare pointer is freed through its own.
// CHECK-LABEL: llvm.func @main(
// CHECK: llvm.call @malloc
// CHECK: llvm.call @aligned_alloc
// OUT-COUNT-3: 7
func.func @main() {
  %seven = arith.constant 7 : i32
  %lent = memref.alloc() {alignment = 4096} : memref<i32>
  %given = memref.alloc() {alignment = 4096} : memref<i32>
  %returned = call @hand_on() : () -> memref<i32>
  memref.store %seven, %lent[] : memref<i32>
  memref.store %seven, %given[] : memref<i32>
  memref.store %seven, %returned[] : memref<i32>
  call @show(%lent) : (memref<i32>) -> ()
  call @consume(%given) : (memref<i32>) -> ()
  call @show(%returned) : (memref<i32>) -> ()
  call @release(%lent) : (memref<i32>) -> ()
  memref.dealloc %returned : memref<i32>
  return
}
