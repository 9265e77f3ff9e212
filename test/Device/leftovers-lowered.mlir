// RUN: gpuopt %s -convert-gpu-to-llvm > %t 2>&1
// RUN: FileCheck %s < %t
// RUN: gpuopt %s -convert-gpu-to-llvm=index-bitwidth=32 >> %t 2>&1
// RUN: not grep -e unrealized -e warning %t
// RUN: gpuopt-run %s --check-pipeline='builtin.module(convert-gpu-to-llvm{index-bitwidth=32})'

// The host's lowering has other pointers and indices, so it must leave a kernel's transfer to the device's.
// CHECK: llvm.store %{{.*}} : vector<1xi8>, !llvm.ptr<3>
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1)
             workgroup(%m : memref<4x4xi8, #gpu.address_space<workgroup>>) {
    %v = arith.constant dense<[2, 3, 4]> : vector<3xi8>
    vector.transfer_write %v, %m[%c1, %c0] {in_bounds = [true], permutation_map = affine_map<(i, j) -> (i)>}
      : vector<3xi8>, memref<4x4xi8, #gpu.address_space<workgroup>>
    %x = memref.load %m[%c1, %c0] : memref<4x4xi8, #gpu.address_space<workgroup>>
    %wide = arith.extsi %x : i8 to i32
    gpu.printf "%d\n", %wide : i32
    gpu.terminator
  }
  return
}

// What -buffer-deallocation-pipeline leaves.
// CHECK: llvm.func @clone
// CHECK: llvm.call @malloc
// CHECK: llvm.intr.memcpy
func.func @clone(%m: memref<?xi32>) -> memref<?xi32> {
  %copy = bufferization.clone %m : memref<?xi32> to memref<?xi32>
  return %copy : memref<?xi32>
}
