// RUN: gpuopt %s -gpu-launch-parallel-loops 2>&1 | filecheck %s
// RUN: gpuopt-run %s --check-pipeline='builtin.module(gpu-launch-parallel-loops,convert-gpu-to-llvm)'
// DIFFERS: the pass is our own.

// A kernel cannot launch another.
// CHECK: warning: this loop is not launched, since its function may run in a kernel
// CHECK: warning: this loop stays on the host: 'gpu.
// CHECK: func.func private @row
// CHECK-NEXT: scf.forall
func.func private @row(%m: memref<4x4xindex>, %i: index) {
  scf.forall (%j) in (4) {
    memref.store %j, %m[%i, %j] : memref<4x4xindex>
  }
  return
}

// CHECK: func.func @main
// CHECK: gpu.launch
// CHECK: call @row
func.func @main() {
  %m = gpu.alloc host_shared () : memref<4x4xindex>
  scf.forall (%i) in (4) {
    func.call @row(%m, %i) : (memref<4x4xindex>, index) -> ()
  }
  %c3 = arith.constant 3 : index
  %x = memref.load %m[%c3, %c3] : memref<4x4xindex>
  vector.print %x : index
  return
}

func.func private @wait() {
  gpu.wait
  return
}

// CHECK: func.func @host_work
// CHECK-NEXT: scf.forall
func.func @host_work() {
  scf.forall (%i) in (4) {
    func.call @wait() : () -> ()
  }
  return
}
