// RUN: gpuopt %s -gpu-map-parallel-loops -convert-parallel-loops-to-gpu 2> %t | FileCheck %s
// RUN: FileCheck %s --check-prefix=HINT < %t
// DIFFERS: mlir-opt drops the initial value, and repeats the call in every thread.

// CHECK-LABEL: @total
// CHECK: %[[SUM:.*]] = gpu.all_reduce
// CHECK: %[[TOTAL:.*]] = arith.addi %c100_i32, %[[SUM]]
// CHECK-NEXT: memref.store %[[TOTAL]]
func.func @total(%m: memref<32xi32>, %out: memref<i32>) {
  %lo = arith.constant 0 : index
  %one = arith.constant 1 : index
  %hi = arith.constant 32 : index
  %start = arith.constant 100 : i32
  scf.parallel (%b) = (%lo) to (%one) step (%one) {
    %r = scf.parallel (%i) = (%lo) to (%hi) step (%one) init (%start) -> i32 {
      %v = memref.load %m[%i] : memref<32xi32>
      scf.reduce(%v : i32) {
      ^bb0(%x: i32, %y: i32):
        %s = arith.addi %x, %y : i32
        scf.reduce.return %s : i32
      }
    } {mapping = [#gpu.loop_dim_map<processor = thread_x, map = (d0) -> (d0), bound = (d0) -> (d0)>]}
    memref.store %r, %out[] : memref<i32>
  } {mapping = [#gpu.loop_dim_map<processor = block_x, map = (d0) -> (d0), bound = (d0) -> (d0)>]}
  return
}

// CHECK-LABEL: @rows
// CHECK-NOT: gpu.launch
// HINT: warning: this loop stays on the host: the 'memref.store' between two loops
func.func @rows(%m: memref<4x8xi32>, %z: i32) {
  %lo = arith.constant 0 : index
  %one = arith.constant 1 : index
  %h = arith.constant 4 : index
  %w = arith.constant 8 : index
  scf.parallel (%r) = (%lo) to (%h) step (%one) {
    memref.store %z, %m[%r, %lo] : memref<4x8xi32>
    scf.parallel (%c) = (%one) to (%w) step (%one) {
      %v = memref.load %m[%r, %lo] : memref<4x8xi32>
      memref.store %v, %m[%r, %c] : memref<4x8xi32>
    }
  }
  return
}

// CHECK-LABEL: @once_per_row
// CHECK-NOT: gpu.launch
// HINT: warning: this loop stays on the host: 'func.call' is outside the loop on thread_x
func.func @once_per_row(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.parallel (%r) = (%c0) to (%n) step (%c1) {
    func.call @once_per_row(%r) : (index) -> ()
    scf.parallel (%c) = (%c0) to (%n) step (%c1) {}
  }
  return
}

// CHECK-LABEL: @fill
// CHECK-NOT: gpu.launch
// CHECK: scf.parallel
// HINT: warning: this loop stays on the host: 4096 threads per block exceed the limit of 1024
func.func @fill(%m: memref<2x4096xi32>, %z: i32) {
  %lo = arith.constant 0 : index
  %one = arith.constant 1 : index
  %h = arith.constant 2 : index
  %w = arith.constant 4096 : index
  scf.parallel (%r) = (%lo) to (%h) step (%one) {
    scf.parallel (%c) = (%lo) to (%w) step (%one) {
      memref.store %z, %m[%r, %c] : memref<2x4096xi32>
    }
  }
  return
}
