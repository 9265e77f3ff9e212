// RUN: gpuopt %s -convert-gpu-to-llvm-spv | FileCheck %s

// The builtins take neither a bf16 nor an i1.
gpu.module @m {
  // CHECK-LABEL: @shuffles(
  // CHECK-SAME: %[[X:[^:]*]]: {{[^%]*}}, %[[HALF:[^:]*]]: {{[^%]*}}, %[[FLAG:[^:]*]]: {{[^%]*}}, %[[OFFSET:[^:]*]]:
  // CHECK-NEXT: arith.constant 16 : i32
  // CHECK-NEXT: llvm.call spir_funccc @_Z21sub_group_shuffle_xorfj(%[[X]], %[[OFFSET]]) {convergent, no_unwind, will_return} : (f32, i32) -> f32
  // CHECK-NEXT: llvm.mlir.constant(true) : i1
  // CHECK-NEXT: %[[BITCAST:.*]] = llvm.bitcast %[[HALF]] : bf16 to i16
  // CHECK-NEXT: %[[Z20SUB_GROUP_SHUFFLE_UPSJ:.*]] = llvm.call spir_funccc @_Z20sub_group_shuffle_upsj(%[[BITCAST]], %[[OFFSET]]) {convergent, no_unwind, will_return} : (i16, i32) -> i16
  // CHECK-NEXT: llvm.bitcast %[[Z20SUB_GROUP_SHUFFLE_UPSJ]] : i16 to bf16
  // CHECK-NEXT: llvm.mlir.constant(true) : i1
  // CHECK-NEXT: %[[ZEXT:.*]] = llvm.zext %[[FLAG]] : i1 to i8
  // CHECK-NEXT: %[[Z17SUB_GROUP_SHUFFLECJ:.*]] = llvm.call spir_funccc @_Z17sub_group_shufflecj(%[[ZEXT]], %[[OFFSET]]) {convergent, no_unwind, will_return} : (i8, i32) -> i8
  // CHECK-NEXT: llvm.trunc %[[Z17SUB_GROUP_SHUFFLECJ]] : i8 to i1
  // CHECK-NEXT: llvm.mlir.constant(true) : i1
  // CHECK-NEXT: llvm.return
  llvm.func @shuffles(%x: f32, %half: bf16, %flag: i1, %offset: i32) attributes {intel_reqd_sub_group_size = 16 : i32} {
    %width = arith.constant 16 : i32
    %0:2 = gpu.shuffle xor %x, %offset, %width : f32
    %1:2 = gpu.shuffle up %half, %offset, %width : bf16
    %2:2 = gpu.shuffle idx %flag, %offset, %width : i1
    llvm.return
  }
}
