// RUN: gpuopt %s -convert-gpu-to-spirv | FileCheck %s
// DIFFERS: mlir-opt's pass lowers no op of math or ub.

#abi = #spirv.entry_point_abi<workgroup_size = [1, 1, 1]>
module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader, Int64, Float64, Int16], []>, #spirv.resource_limits<>>} {
gpu.module @m {
  // CHECK-LABEL: @bits(
  // CHECK-SAME: %[[A:[^:]*]]:
  // CHECK-NEXT: %[[SABS:.*]] = spirv.GL.SAbs %[[A]] : i32
  // CHECK-NEXT: %[[NOT:.*]] = spirv.Not %[[SABS]] : i32
  // CHECK-NEXT: %[[C1:.*]] = spirv.Constant 1 : i32
  // CHECK-NEXT: %[[ISUB:.*]] = spirv.ISub %[[SABS]], %[[C1]] : i32
  // CHECK-NEXT: %[[BITWISEAND:.*]] = spirv.BitwiseAnd %[[NOT]], %[[ISUB]] : i32
  // CHECK-NEXT: spirv.BitCount %[[BITWISEAND]] : i32
  // CHECK-NEXT: spirv.Return
  gpu.func @bits(%a: i32) kernel attributes {spirv.entry_point_abi = #abi} {
    %0 = math.absi %a : i32
    %1 = math.cttz %0 : i32
    gpu.return
  }

  // CHECK-LABEL: @functions(
  // CHECK-SAME: %[[X:[^:]*]]:
  // CHECK-NEXT: %[[SQRT:.*]] = spirv.GL.Sqrt %[[X]] : f32
  // CHECK-NEXT: %[[SIN:.*]] = spirv.GL.Sin %[[SQRT]] : f32
  // CHECK-NEXT: %[[LOG:.*]] = spirv.GL.Log %[[SIN]] : f32
  // CHECK-NEXT: %[[CST:.*]] = spirv.Constant 0.434294492 : f32
  // CHECK-NEXT: %[[FMUL:.*]] = spirv.FMul %[[LOG]], %[[CST]] : f32
  // CHECK-NEXT: spirv.IsInf %[[FMUL]] : f32
  // CHECK-NEXT: spirv.Return
  gpu.func @functions(%x: f32) kernel attributes {spirv.entry_point_abi = #abi} {
    %0 = math.sqrt %x : f32
    %1 = math.sin %0 : f32
    %2 = math.log10 %1 : f32
    %3 = math.isinf %2 : f32
    gpu.return
  }

  // CHECK-LABEL: @poison(
  // CHECK-NEXT: spirv.Undef : f32
  // CHECK-NEXT: spirv.Return
  gpu.func @poison() kernel attributes {spirv.entry_point_abi = #abi} {
    %0 = ub.poison : f32
    gpu.return
  }
}
}
