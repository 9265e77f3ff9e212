// RUN: gpuopt %s -convert-gpu-to-llvm -o %t
// RUN: filecheck %s < %t
// RUN: gpuopt-run %t | filecheck %s --check-prefix=OUT
// RUN: sed -e '/^ *%%start =/d' -e 's/^ *%%sum =/%%start = gpu.wait async &/' %s \
// RUN:   | not gpuopt -convert-gpu-to-llvm 2>&1 | filecheck %s --check-prefix=TOKEN
// TOKEN: error: 'scf.for' op cannot be lowered: the body of an 'async.execute' cannot hold branches

// The body of an `async.execute` cannot hold branches, so its loop moves to a function.
// CHECK: llvm.func {{.*}}@async_body(
// CHECK: llvm.cond_br
// CHECK: async.execute
// CHECK: %[[SUM:.*]] = llvm.call @async_body(
// CHECK: async.yield %[[SUM]]
// OUT: 6
// OUT-NEXT: 3
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %cell = gpu.alloc host_shared () : memref<i32>
  %done, %promised = async.execute -> !async.value<index> {
    %sum = scf.for %i = %c0 to %c4 step %c1 iter_args(%so_far = %c0) -> index {
      %n = arith.index_cast %i : index to i32
      %start = gpu.wait async
      %set = gpu.memset async [%start] %cell, %n : memref<i32>, i32
      gpu.wait [%set]
      %next = arith.addi %so_far, %i : index
      scf.yield %next : index
    }
    async.yield %sum : index
  }
  %total = async.await %promised : !async.value<index>
  vector.print %total : index
  %last = memref.load %cell[] : memref<i32>
  vector.print %last : i32
  return
}
