// RUN: gpuopt-translate %s --mlir-to-llvmir | FileCheck %s
// DIFFERS: mlir-translate gives the detour a phi of its own.

// CHECK: define i32 @pick(i1 [[C:%v[0-9]+]], i32 [[A:%v[0-9]+]], i32 [[B:%v[0-9]+]])
// CHECK: br i1 [[C]], label %[[END:bb[0-9]+]], label %[[DETOUR:edge[0-9]+]]
// CHECK: phi i32 [ [[A]], %bb0 ], [ [[B]], %[[DETOUR]] ]
// CHECK: [[DETOUR]]:
// CHECK-NEXT: br label %[[END]]
llvm.func @pick(%c: i1, %a: i32, %b: i32) -> i32 {
  llvm.cond_br %c, ^end(%a : i32), ^end(%b : i32)
^end(%r: i32):
  llvm.return %r : i32
}
