// RUN: gpuopt %s | FileCheck %s
// RUN: gpuopt %s --mlir-print-op-generic | gpuopt | FileCheck %s
// DIFFERS: mlir-opt does not have these ops.

// CHECK-LABEL: @own(
// CHECK-SAME: %[[P:[^:]*]]:
// CHECK-NEXT: %[[ARRAYLENGTH:.*]] = spirv.ArrayLength %[[P]][0] : !spirv.ptr<!spirv.struct<(!spirv.rtarray<f32>)>, StorageBuffer>
// CHECK-NEXT: spirv.DebugPrintf "count" %[[ARRAYLENGTH]] : i32
// CHECK-NEXT: return
func.func @own(%p: !spirv.ptr<!spirv.struct<(!spirv.rtarray<f32>)>, StorageBuffer>) {
  %n = spirv.ArrayLength %p[0] : !spirv.ptr<!spirv.struct<(!spirv.rtarray<f32>)>, StorageBuffer>
  spirv.DebugPrintf "count" %n : i32
  return
}
