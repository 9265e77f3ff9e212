// RUN: gpuopt %s -finalize-memref-to-llvm=index-bitwidth=32 2> %t | FileCheck %s
// RUN: FileCheck %s --check-prefix=HINT < %t
// DIFFERS: mlir-opt cuts addresses and sizes to 32 bits, and hands the runtime descriptors that it cannot read.

// CHECK-LABEL: @aligned
// CHECK: %[[BLOCK:.*]] = llvm.call @malloc
// CHECK: llvm.ptrtoint %[[BLOCK]] : !llvm.ptr to i64
// CHECK: llvm.inttoptr %{{.*}} : i64 to !llvm.ptr
func.func @aligned() -> memref<2xf32> {
  %0 = memref.alloc() {alignment = 64} : memref<2xf32>
  return %0 : memref<2xf32>
}

// CHECK: memref.load
// HINT: 'memref<65536x65536xi8>' is too large for an index of 32 bits
func.func @too_large(%m: memref<65536x65536xi8>, %i: index) -> i8 {
  %0 = memref.load %m[%i, %i] : memref<65536x65536xi8>
  return %0 : i8
}

// CHECK: llvm.load
func.func @largest(%m: memref<32768x65536xi8>, %i: index) -> i8 {
  %0 = memref.load %m[%i, %i] : memref<32768x65536xi8>
  return %0 : i8
}

// CHECK: memref.copy
// HINT: 'memref.copy' was not lowered: {{.*}} 64-bit index
func.func @strided_copy(%from: memref<2xf32, strided<[2]>>, %to: memref<2xf32>) {
  memref.copy %from, %to : memref<2xf32, strided<[2]>> to memref<2xf32>
  return
}
