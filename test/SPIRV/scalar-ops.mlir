// RUN: gpuopt %s -convert-gpu-to-spirv | FileCheck %s

#abi = #spirv.entry_point_abi<workgroup_size = [1, 1, 1]>
module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader, Int64, Float64, Int16], []>, #spirv.resource_limits<>>} {
gpu.module @m {
  // CHECK-LABEL: @integers(
  // CHECK-SAME: %[[A:[^:]*]]: {{[^%]*}}, %[[B:[^:]*]]:
  // CHECK-NEXT: %[[IADD:.*]] = spirv.IAdd %[[A]], %[[B]] : i32
  // CHECK-NEXT: %[[SDIV:.*]] = spirv.SDiv %[[IADD]], %[[B]] : i32
  // CHECK-NEXT: spirv.UMod %[[SDIV]], %[[B]] : i32
  // CHECK-NEXT: spirv.Return
  gpu.func @integers(%a: i32, %b: i32) kernel attributes {spirv.entry_point_abi = #abi} {
    %0 = arith.addi %a, %b : i32
    %1 = arith.divsi %0, %b : i32
    %2 = arith.remui %1, %b : i32
    gpu.return
  }

  // CHECK-LABEL: @carry(
  // CHECK-SAME: %[[A:[^:]*]]: {{[^%]*}}, %[[B:[^:]*]]:
  // CHECK-NEXT: %[[IADDCARRY:.*]] = spirv.IAddCarry %[[A]], %[[B]] : !spirv.struct<(i32, i32)>
  // CHECK-NEXT: spirv.CompositeExtract %[[IADDCARRY]][0 : i32] : !spirv.struct<(i32, i32)>
  // CHECK-NEXT: %[[COMPOSITEEXTRACT:.*]] = spirv.CompositeExtract %[[IADDCARRY]][1 : i32] : !spirv.struct<(i32, i32)>
  // CHECK-NEXT: %[[C1:.*]] = spirv.Constant 1 : i32
  // CHECK-NEXT: spirv.IEqual %[[COMPOSITEEXTRACT]], %[[C1]] : i32
  // CHECK-NEXT: spirv.Return
  gpu.func @carry(%a: i32, %b: i32) kernel attributes {spirv.entry_point_abi = #abi} {
    %sum, %carry = arith.addui_extended %a, %b : i32, i1
    gpu.return
  }

  // CHECK-LABEL: @comparisons(
  // CHECK-SAME: %[[A:[^:]*]]: {{[^%]*}}, %[[B:[^:]*]]: {{[^%]*}}, %[[C:[^:]*]]:
  // CHECK-NEXT: %[[ULESSTHAN:.*]] = spirv.ULessThan %[[A]], %[[B]] : i32
  // CHECK-NEXT: %[[LOGICALNOTEQUAL:.*]] = spirv.LogicalNotEqual %[[ULESSTHAN]], %[[C]] : i1
  // CHECK-NEXT: %[[C0:.*]] = spirv.Constant 0 : i32
  // CHECK-NEXT: %[[C1:.*]] = spirv.Constant 1 : i32
  // CHECK-NEXT: %[[SELECT:.*]] = spirv.Select %[[LOGICALNOTEQUAL]], %[[C1]], %[[C0]] : i1, i32
  // CHECK-NEXT: %[[C0_2:.*]] = spirv.Constant 0 : i32
  // CHECK-NEXT: %[[C1_2:.*]] = spirv.Constant 1 : i32
  // CHECK-NEXT: %[[SELECT_2:.*]] = spirv.Select %[[C]], %[[C1_2]], %[[C0_2]] : i1, i32
  // CHECK-NEXT: spirv.UGreaterThan %[[SELECT]], %[[SELECT_2]] : i32
  // CHECK-NEXT: spirv.Return
  gpu.func @comparisons(%a: i32, %b: i32, %c: i1) kernel attributes {spirv.entry_point_abi = #abi} {
    %0 = arith.cmpi ult, %a, %b : i32
    %1 = arith.cmpi ne, %0, %c : i1
    %2 = arith.cmpi ugt, %1, %c : i1
    gpu.return
  }

  // CHECK-LABEL: @without_a_nan(
  // CHECK-SAME: %[[X:[^:]*]]: {{[^%]*}}, %[[Y:[^:]*]]:
  // CHECK-NEXT: %[[ISNAN:.*]] = spirv.IsNan %[[X]] : f32
  // CHECK-NEXT: %[[ISNAN_2:.*]] = spirv.IsNan %[[Y]] : f32
  // CHECK-NEXT: %[[LOGICALOR:.*]] = spirv.LogicalOr %[[ISNAN]], %[[ISNAN_2]] : i1
  // CHECK-NEXT: spirv.LogicalNot %[[LOGICALOR]] : i1
  // CHECK-NEXT: spirv.Return
  gpu.func @without_a_nan(%x: f32, %y: f32) kernel attributes {spirv.entry_point_abi = #abi} {
    %0 = arith.cmpf ord, %x, %y : f32
    gpu.return
  }

  // CHECK-LABEL: @greater_or_nan(
  // CHECK-SAME: %[[X:[^:]*]]: {{[^%]*}}, %[[Y:[^:]*]]:
  // CHECK-NEXT: %[[FMAX:.*]] = spirv.GL.FMax %[[X]], %[[Y]] : f32
  // CHECK-NEXT: %[[ISNAN:.*]] = spirv.IsNan %[[X]] : f32
  // CHECK-NEXT: %[[ISNAN_2:.*]] = spirv.IsNan %[[Y]] : f32
  // CHECK-NEXT: %[[SELECT:.*]] = spirv.Select %[[ISNAN]], %[[X]], %[[FMAX]] : i1, f32
  // CHECK-NEXT: spirv.Select %[[ISNAN_2]], %[[Y]], %[[SELECT]] : i1, f32
  // CHECK-NEXT: spirv.Return
  gpu.func @greater_or_nan(%x: f32, %y: f32) kernel attributes {spirv.entry_point_abi = #abi} {
    %0 = arith.maximumf %x, %y : f32
    gpu.return
  }

  // CHECK-LABEL: @widths(
  // CHECK-SAME: %[[A:[^:]*]]: {{[^%]*}}, %[[C:[^:]*]]:
  // CHECK-NEXT: %[[SCONVERT:.*]] = spirv.SConvert %[[A]] : i16 to i64
  // CHECK-NEXT: %[[C0:.*]] = spirv.Constant 0 : i64
  // CHECK-NEXT: %[[C1:.*]] = spirv.Constant 1 : i64
  // CHECK-NEXT: %[[SELECT:.*]] = spirv.Select %[[C]], %[[C1]], %[[C0]] : i1, i64
  // CHECK-NEXT: %[[SELECT_2:.*]] = spirv.Select %[[C]], %[[SCONVERT]], %[[SELECT]] : i1, i64
  // CHECK-NEXT: %[[C1_2:.*]] = spirv.Constant 1 : i64
  // CHECK-NEXT: %[[BITWISEAND:.*]] = spirv.BitwiseAnd %[[SELECT_2]], %[[C1_2]] : i64
  // CHECK-NEXT: %[[IEQUAL:.*]] = spirv.IEqual %[[BITWISEAND]], %[[C1_2]] : i64
  // CHECK-NEXT: %[[FALSE:.*]] = spirv.Constant false
  // CHECK-NEXT: %[[TRUE:.*]] = spirv.Constant true
  // CHECK-NEXT: spirv.Select %[[IEQUAL]], %[[TRUE]], %[[FALSE]] : i1, i1
  // CHECK-NEXT: spirv.Return
  gpu.func @widths(%a: i16, %c: i1) kernel attributes {spirv.entry_point_abi = #abi} {
    %0 = arith.extsi %a : i16 to i64
    %1 = arith.extui %c : i1 to i64
    %2 = arith.select %c, %0, %1 : i64
    %3 = arith.trunci %2 : i64 to i1
    gpu.return
  }

  // CHECK-LABEL: @through_floats(
  // CHECK-SAME: %[[A:[^:]*]]:
  // CHECK-NEXT: %[[CONVERTUTOF:.*]] = spirv.ConvertUToF %[[A]] : i32 to f32
  // CHECK-NEXT: %[[FCONVERT:.*]] = spirv.FConvert %[[CONVERTUTOF]] : f32 to f64
  // CHECK-NEXT: %[[CONVERTFTOS:.*]] = spirv.ConvertFToS %[[FCONVERT]] : f64 to i32
  // CHECK-NEXT: spirv.Bitcast %[[CONVERTFTOS]] : i32 to f32
  // CHECK-NEXT: spirv.Return
  gpu.func @through_floats(%a: i32) kernel attributes {spirv.entry_point_abi = #abi} {
    %0 = arith.uitofp %a : i32 to f32
    %1 = arith.extf %0 : f32 to f64
    %2 = arith.fptosi %1 : f64 to i32
    %3 = arith.bitcast %2 : i32 to f32
    gpu.return
  }
}
}
