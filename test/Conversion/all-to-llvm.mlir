// RUN: gpuopt %s -convert-to-llvm -llvm-legalize-for-export | filecheck %s
// RUN: gpuopt %s -convert-to-llvm=filter-dialects=complex | filecheck %s --check-prefix=FILTERED

// CHECK-LABEL: llvm.func @numbers(
// CHECK-SAME: %[[Z:.*]]: !llvm.struct<(f32, f32)>, %{{.*}}: f32) -> f32
// CHECK: llvm.mlir.constant([1.000000e+00 : f32, 2.000000e+00 : f32])
// CHECK: llvm.fdiv
// CHECK: llvm.intr.sqrt
// CHECK: llvm.intr.exp
// FILTERED-LABEL: func.func @numbers(
// FILTERED: llvm.intr.sqrt
// FILTERED: math.exp
func.func @numbers(%z: complex<f32>, %x: f32) -> f32 {
  %known = complex.constant [1.0 : f32, 2.0 : f32] : complex<f32>
  %im = complex.im %z : complex<f32>
  %w = complex.create %x, %im : complex<f32>
  %0 = complex.add %z, %known : complex<f32>
  %1 = complex.mul %0, %w : complex<f32>
  %2 = complex.sub %1, %z : complex<f32>
  %3 = complex.div %2, %w : complex<f32>
  %4 = complex.abs %3 : complex<f32>
  %5 = math.exp %4 : f32
  return %5 : f32
}

// CHECK-LABEL: llvm.func @two_edges(
// CHECK: llvm.cond_br %{{.*}}, ^[[JOIN:.*]](%{{.*}} : i64), ^[[RELAY:.*]](%{{.*}} : i64)
// CHECK: llvm.load
// CHECK: ^[[RELAY]](%[[PASSED:.*]]: i64):
// CHECK-NEXT: llvm.br ^[[JOIN]](%[[PASSED]] : i64)
func.func @two_edges(%c: i1, %i: index, %j: index, %a: memref<8xf32>) -> f32 {
  cf.cond_br %c, ^join(%i : index), ^join(%j : index)
^join(%k: index):
  %0 = memref.load %a[%k] : memref<8xf32>
  return %0 : f32
}
