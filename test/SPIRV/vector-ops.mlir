// RUN: gpuopt %s -convert-gpu-to-spirv | FileCheck %s

#abi = #spirv.entry_point_abi<workgroup_size = [1, 1, 1]>
module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader, Int64, Float64, Int16], []>, #spirv.resource_limits<>>} {
gpu.module @m {
  // CHECK-LABEL: @lanes(
  // CHECK-SAME: %[[X:[^:]*]]: {{[^%]*}}, %[[Y:[^:]*]]: {{[^%]*}}, %[[I:[^:]*]]:
  // CHECK-NEXT: %[[COMPOSITECONSTRUCT:.*]] = spirv.CompositeConstruct %[[X]], %[[Y]], %[[X]] : (f32, f32, f32) -> vector<3xf32>
  // CHECK-NEXT: %[[CM1:.*]] = spirv.Constant -1 : i32
  // CHECK-NEXT: %[[IEQUAL:.*]] = spirv.IEqual %[[I]], %[[CM1]] : i32
  // CHECK-NEXT: %[[C0:.*]] = spirv.Constant 0 : i32
  // CHECK-NEXT: %[[SELECT:.*]] = spirv.Select %[[IEQUAL]], %[[C0]], %[[I]] : i1, i32
  // CHECK-NEXT: %[[VECTORINSERTDYNAMIC:.*]] = spirv.VectorInsertDynamic %[[Y]], %[[COMPOSITECONSTRUCT]][%[[SELECT]]] : vector<3xf32>, i32
  // CHECK-NEXT: %[[CM1_2:.*]] = spirv.Constant -1 : i32
  // CHECK-NEXT: %[[IEQUAL_2:.*]] = spirv.IEqual %[[I]], %[[CM1_2]] : i32
  // CHECK-NEXT: %[[C0_2:.*]] = spirv.Constant 0 : i32
  // CHECK-NEXT: %[[SELECT_2:.*]] = spirv.Select %[[IEQUAL_2]], %[[C0_2]], %[[I]] : i1, i32
  // CHECK-NEXT: spirv.VectorExtractDynamic %[[VECTORINSERTDYNAMIC]][%[[SELECT_2]]] : vector<3xf32>, i32
  // CHECK-NEXT: spirv.Return
  gpu.func @lanes(%x: f32, %y: f32, %i: index) kernel attributes {spirv.entry_point_abi = #abi} {
    %0 = vector.from_elements %x, %y, %x : vector<3xf32>
    %1 = vector.insert %y, %0[%i] : f32 into vector<3xf32>
    %2 = vector.extract %1[%i] : f32 from vector<3xf32>
    gpu.return
  }

  // CHECK-LABEL: @fixed_lanes(
  // CHECK-SAME: %[[V:[^:]*]]: {{[^%]*}}, %[[X:[^:]*]]:
  // CHECK-NEXT: %[[COMPOSITEEXTRACT:.*]] = spirv.CompositeExtract %[[V]][1 : i32] : vector<4xf32>
  // CHECK-NEXT: %[[COMPOSITECONSTRUCT:.*]] = spirv.CompositeConstruct %[[COMPOSITEEXTRACT]], %[[COMPOSITEEXTRACT]], %[[COMPOSITEEXTRACT]], %[[COMPOSITEEXTRACT]] : (f32, f32, f32, f32) -> vector<4xf32>
  // CHECK-NEXT: %[[COMPOSITEINSERT:.*]] = spirv.CompositeInsert %[[X]], %[[COMPOSITECONSTRUCT]][3 : i32] : f32 into vector<4xf32>
  // CHECK-NEXT: spirv.GL.Fma %[[COMPOSITEINSERT]], %[[V]], %[[V]] : vector<4xf32>
  // CHECK-NEXT: spirv.Return
  gpu.func @fixed_lanes(%v: vector<4xf32>, %x: f32) kernel attributes {spirv.entry_point_abi = #abi} {
    %0:4 = vector.to_elements %v : vector<4xf32>
    %1 = vector.broadcast %0#1 : f32 to vector<4xf32>
    %2 = vector.insert %x, %1[3] : f32 into vector<4xf32>
    %3 = vector.fma %2, %v, %v : vector<4xf32>
    gpu.return
  }

  // CHECK-LABEL: @slices(
  // CHECK-SAME: %[[V:[^:]*]]:
  // CHECK-NEXT: %[[VECTORSHUFFLE:.*]] = spirv.VectorShuffle [2 : i32, 3 : i32] %[[V]], %[[V]] : vector<4xf32>, vector<4xf32> -> vector<2xf32>
  // CHECK-NEXT: spirv.VectorShuffle [0 : i32, 4 : i32, 5 : i32, 3 : i32] %[[V]], %[[VECTORSHUFFLE]] : vector<4xf32>, vector<2xf32> -> vector<4xf32>
  // CHECK-NEXT: spirv.Return
  gpu.func @slices(%v: vector<4xf32>) kernel attributes {spirv.entry_point_abi = #abi} {
    %0 = vector.extract_strided_slice %v {offsets = [2], sizes = [2], strides = [1]} : vector<4xf32> to vector<2xf32>
    %1 = vector.insert_strided_slice %0, %v {offsets = [1], strides = [1]} : vector<2xf32> into vector<4xf32>
    gpu.return
  }

  // CHECK-LABEL: @shuffles(
  // CHECK-SAME: %[[V:[^:]*]]:
  // CHECK-NEXT: %[[VECTORSHUFFLE:.*]] = spirv.VectorShuffle [0 : i32, 2 : i32] %[[V]], %[[V]] : vector<4xi32>, vector<4xi32> -> vector<2xi32>
  // CHECK-NEXT: %[[VECTORSHUFFLE_2:.*]] = spirv.VectorShuffle [1 : i32, 3 : i32] %[[V]], %[[V]] : vector<4xi32>, vector<4xi32> -> vector<2xi32>
  // CHECK-NEXT: %[[VECTORSHUFFLE_3:.*]] = spirv.VectorShuffle [0 : i32, 2 : i32, 1 : i32, 3 : i32] %[[VECTORSHUFFLE_2]], %[[VECTORSHUFFLE]] : vector<2xi32>, vector<2xi32> -> vector<4xi32>
  // CHECK-NEXT: %[[VECTORSHUFFLE_4:.*]] = spirv.VectorShuffle [7 : i32, 0 : i32, 1 : i32, 4 : i32] %[[VECTORSHUFFLE_3]], %[[V]] : vector<4xi32>, vector<4xi32> -> vector<4xi32>
  // CHECK-NEXT: spirv.Bitcast %[[VECTORSHUFFLE_4]] : vector<4xi32> to vector<2xi64>
  // CHECK-NEXT: spirv.Return
  gpu.func @shuffles(%v: vector<4xi32>) kernel attributes {spirv.entry_point_abi = #abi} {
    %even, %odd = vector.deinterleave %v : vector<4xi32> -> vector<2xi32>
    %0 = vector.interleave %odd, %even : vector<2xi32> -> vector<4xi32>
    %1 = vector.shuffle %0, %v [7, 0, 1, 4] : vector<4xi32>, vector<4xi32>
    %2 = vector.bitcast %1 : vector<4xi32> to vector<2xi64>
    gpu.return
  }

  // CHECK-LABEL: @steps(
  // CHECK-NEXT: %[[C0:.*]] = spirv.Constant 0 : i32
  // CHECK-NEXT: %[[C1:.*]] = spirv.Constant 1 : i32
  // CHECK-NEXT: spirv.CompositeConstruct %[[C0]], %[[C1]] : (i32, i32) -> vector<2xi32>
  // CHECK-NEXT: spirv.Return
  gpu.func @steps() kernel attributes {spirv.entry_point_abi = #abi} {
    %0 = vector.step : vector<2xindex>
    gpu.return
  }

  // CHECK-LABEL: @reductions(
  // CHECK-SAME: %[[V:[^:]*]]:
  // CHECK-NEXT: %[[COMPOSITEEXTRACT:.*]] = spirv.CompositeExtract %[[V]][0 : i32] : vector<2xi32>
  // CHECK-NEXT: %[[COMPOSITEEXTRACT_2:.*]] = spirv.CompositeExtract %[[V]][1 : i32] : vector<2xi32>
  // CHECK-NEXT: %[[UMAX:.*]] = spirv.GL.UMax %[[COMPOSITEEXTRACT]], %[[COMPOSITEEXTRACT_2]] : i32
  // CHECK-NEXT: %[[COMPOSITEEXTRACT_3:.*]] = spirv.CompositeExtract %[[V]][0 : i32] : vector<2xi32>
  // CHECK-NEXT: %[[COMPOSITEEXTRACT_4:.*]] = spirv.CompositeExtract %[[V]][1 : i32] : vector<2xi32>
  // CHECK-NEXT: %[[IMUL:.*]] = spirv.IMul %[[COMPOSITEEXTRACT_3]], %[[COMPOSITEEXTRACT_4]] : i32
  // CHECK-NEXT: spirv.IMul %[[IMUL]], %[[UMAX]] : i32
  // CHECK-NEXT: spirv.Return
  gpu.func @reductions(%v: vector<2xi32>) kernel attributes {spirv.entry_point_abi = #abi} {
    %0 = vector.reduction <maxui>, %v : vector<2xi32> into i32
    %1 = vector.reduction <mul>, %v, %0 : vector<2xi32> into i32
    gpu.return
  }

  // CHECK-LABEL: @sum_of_floats(
  // CHECK-SAME: %[[V:[^:]*]]: {{[^%]*}}, %[[X:[^:]*]]:
  // CHECK-NEXT: %[[CST:.*]] = spirv.Constant dense<1.000000e+00> : vector<4xf32>
  // CHECK-NEXT: %[[DOT:.*]] = spirv.Dot %[[V]], %[[CST]] : vector<4xf32> -> f32
  // CHECK-NEXT: spirv.FAdd %[[X]], %[[DOT]] : f32
  // CHECK-NEXT: spirv.Return
  gpu.func @sum_of_floats(%v: vector<4xf32>, %x: f32) kernel attributes {spirv.entry_point_abi = #abi} {
    %0 = vector.reduction <add>, %v, %x : vector<4xf32> into f32
    gpu.return
  }
}
}
