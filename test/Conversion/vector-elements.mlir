// RUN: gpuopt %s -convert-vector-to-llvm | FileCheck %s

// CHECK-LABEL: @listed(
// CHECK-SAME: %[[A:[^:]*]]: {{[^%]*}}, %[[B:[^:]*]]: {{[^%]*}}, %[[V:[^:]*]]:
// CHECK-NEXT: %[[POISON:.*]] = llvm.mlir.poison : vector<2xf32>
// CHECK-NEXT: %[[C0:.*]] = llvm.mlir.constant(0 : i64) : i64
// CHECK-NEXT: %[[INSERTELEMENT:.*]] = llvm.insertelement %[[A]], %[[POISON]][%[[C0]] : i64] : vector<2xf32>
// CHECK-NEXT: %[[C1:.*]] = llvm.mlir.constant(1 : i64) : i64
// CHECK-NEXT: %[[INSERTELEMENT_2:.*]] = llvm.insertelement %[[B]], %[[INSERTELEMENT]][%[[C1]] : i64] : vector<2xf32>
// CHECK-NEXT: %[[C2:.*]] = llvm.mlir.constant(2 : i64) : i64
// CHECK-NEXT: %[[EXTRACTELEMENT:.*]] = llvm.extractelement %[[V]][%[[C2]] : i64] : vector<4xf32>
// CHECK-NEXT: return %[[INSERTELEMENT_2]], %[[EXTRACTELEMENT]]
func.func @listed(%a: f32, %b: f32, %v: vector<4xf32>) -> (vector<2xf32>, f32) {
  %0 = vector.from_elements %a, %b : vector<2xf32>
  %1:4 = vector.to_elements %v : vector<4xf32>
  return %0, %1#2 : vector<2xf32>, f32
}

// CHECK-LABEL: @scalar_into_other_ranks(
// CHECK-SAME: %[[A:[^:]*]]:
// CHECK-NEXT: %[[POISON:.*]] = llvm.mlir.poison : vector<1xf32>
// CHECK-NEXT: %[[C0:.*]] = llvm.mlir.constant(0 : i32) : i32
// CHECK-NEXT: %[[INSERTELEMENT:.*]] = llvm.insertelement %[[A]], %[[POISON]][%[[C0]] : i32] : vector<1xf32>
// CHECK-NEXT: %[[CAST:.*]] = builtin.unrealized_conversion_cast %[[INSERTELEMENT]] : vector<1xf32> to vector<f32>
// CHECK-NEXT: %[[POISON_2:.*]] = llvm.mlir.poison : !llvm.array<2 x vector<3xf32>>
// CHECK-NEXT: %[[POISON_3:.*]] = llvm.mlir.poison : vector<3xf32>
// CHECK-NEXT: %[[C0_2:.*]] = llvm.mlir.constant(0 : i32) : i32
// CHECK-NEXT: %[[INSERTELEMENT_2:.*]] = llvm.insertelement %[[A]], %[[POISON_3]][%[[C0_2]] : i32] : vector<3xf32>
// CHECK-NEXT: %[[SHUFFLEVECTOR:.*]] = llvm.shufflevector %[[INSERTELEMENT_2]], %[[INSERTELEMENT_2]] [0, 0, 0] : vector<3xf32>
// CHECK-NEXT: %[[INSERTVALUE:.*]] = llvm.insertvalue %[[SHUFFLEVECTOR]], %[[POISON_2]][0] : !llvm.array<2 x vector<3xf32>>
// CHECK-NEXT: %[[INSERTVALUE_2:.*]] = llvm.insertvalue %[[SHUFFLEVECTOR]], %[[INSERTVALUE]][1] : !llvm.array<2 x vector<3xf32>>
// CHECK-NEXT: %[[CAST_2:.*]] = builtin.unrealized_conversion_cast %[[INSERTVALUE_2]] : !llvm.array<2 x vector<3xf32>> to vector<2x3xf32>
// CHECK-NEXT: return %[[CAST]], %[[CAST_2]]
func.func @scalar_into_other_ranks(%a: f32) -> (vector<f32>, vector<2x3xf32>) {
  %0 = vector.broadcast %a : f32 to vector<f32>
  %1 = vector.broadcast %a : f32 to vector<2x3xf32>
  return %0, %1 : vector<f32>, vector<2x3xf32>
}

// CHECK-LABEL: @shuffle_of_two_lengths(
// CHECK-SAME: %[[A:[^:]*]]: {{[^%]*}}, %[[B:[^:]*]]:
// CHECK-NEXT: %[[POISON:.*]] = llvm.mlir.poison : vector<2xf32>
// CHECK-NEXT: %[[C2:.*]] = llvm.mlir.constant(2 : index) : i64
// CHECK-NEXT: %[[EXTRACTELEMENT:.*]] = llvm.extractelement %[[B]][%[[C2]] : i64] : vector<3xf32>
// CHECK-NEXT: %[[C0:.*]] = llvm.mlir.constant(0 : index) : i64
// CHECK-NEXT: %[[INSERTELEMENT:.*]] = llvm.insertelement %[[EXTRACTELEMENT]], %[[POISON]][%[[C0]] : i64] : vector<2xf32>
// CHECK-NEXT: %[[C1:.*]] = llvm.mlir.constant(1 : index) : i64
// CHECK-NEXT: %[[EXTRACTELEMENT_2:.*]] = llvm.extractelement %[[A]][%[[C1]] : i64] : vector<2xf32>
// CHECK-NEXT: %[[C1_2:.*]] = llvm.mlir.constant(1 : index) : i64
// CHECK-NEXT: %[[INSERTELEMENT_2:.*]] = llvm.insertelement %[[EXTRACTELEMENT_2]], %[[INSERTELEMENT]][%[[C1_2]] : i64] : vector<2xf32>
// CHECK-NEXT: return %[[INSERTELEMENT_2]]
func.func @shuffle_of_two_lengths(%a: vector<2xf32>, %b: vector<3xf32>) -> vector<2xf32> {
  %0 = vector.shuffle %a, %b [4, 1] : vector<2xf32>, vector<3xf32>
  return %0 : vector<2xf32>
}

// CHECK-LABEL: @shuffle_of_rows(
// CHECK-SAME: %[[A:[^:]*]]: {{[^%]*}}, %[[B:[^:]*]]:
// CHECK-NEXT: %[[CAST:.*]] = builtin.unrealized_conversion_cast %[[B]] : vector<1x4xf32> to !llvm.array<1 x vector<4xf32>>
// CHECK-NEXT: %[[CAST_2:.*]] = builtin.unrealized_conversion_cast %[[A]] : vector<2x4xf32> to !llvm.array<2 x vector<4xf32>>
// CHECK-NEXT: %[[POISON:.*]] = llvm.mlir.poison : !llvm.array<2 x vector<4xf32>>
// CHECK-NEXT: %[[EXTRACTVALUE:.*]] = llvm.extractvalue %[[CAST]][0] : !llvm.array<1 x vector<4xf32>>
// CHECK-NEXT: %[[INSERTVALUE:.*]] = llvm.insertvalue %[[EXTRACTVALUE]], %[[POISON]][0] : !llvm.array<2 x vector<4xf32>>
// CHECK-NEXT: %[[EXTRACTVALUE_2:.*]] = llvm.extractvalue %[[CAST_2]][0] : !llvm.array<2 x vector<4xf32>>
// CHECK-NEXT: %[[INSERTVALUE_2:.*]] = llvm.insertvalue %[[EXTRACTVALUE_2]], %[[INSERTVALUE]][1] : !llvm.array<2 x vector<4xf32>>
// CHECK-NEXT: %[[CAST_3:.*]] = builtin.unrealized_conversion_cast %[[INSERTVALUE_2]] : !llvm.array<2 x vector<4xf32>> to vector<2x4xf32>
// CHECK-NEXT: return %[[CAST_3]]
func.func @shuffle_of_rows(%a: vector<2x4xf32>, %b: vector<1x4xf32>) -> vector<2x4xf32> {
  %0 = vector.shuffle %a, %b [2, 0] : vector<2x4xf32>, vector<1x4xf32>
  return %0 : vector<2x4xf32>
}

// CHECK-LABEL: @in_turn(
// CHECK-SAME: %[[A:[^:]*]]: {{[^%]*}}, %[[B:[^:]*]]: {{[^%]*}}, %[[C:[^:]*]]:
// CHECK-NEXT: %[[SHUFFLEVECTOR:.*]] = llvm.shufflevector %[[A]], %[[B]] [0, 2, 1, 3] : vector<2xi8>
// CHECK-NEXT: %[[BITCAST:.*]] = llvm.bitcast %[[SHUFFLEVECTOR]] : vector<4xi8> to vector<1xi32>
// CHECK-NEXT: %[[POISON:.*]] = llvm.mlir.poison : vector<4xi8>
// CHECK-NEXT: llvm.shufflevector %[[C]], %[[POISON]] [0, 2] : vector<4xi8>
// CHECK-NEXT: %[[SHUFFLEVECTOR_2:.*]] = llvm.shufflevector %[[C]], %[[POISON]] [1, 3] : vector<4xi8>
// CHECK-NEXT: return %[[BITCAST]], %[[SHUFFLEVECTOR_2]]
func.func @in_turn(%a: vector<2xi8>, %b: vector<2xi8>, %c: vector<4xi8>) -> (vector<1xi32>, vector<2xi8>) {
  %0 = vector.interleave %a, %b : vector<2xi8> -> vector<4xi8>
  %1 = vector.bitcast %0 : vector<4xi8> to vector<1xi32>
  %even, %odd = vector.deinterleave %c : vector<4xi8> -> vector<2xi8>
  return %1, %odd : vector<1xi32>, vector<2xi8>
}

// CHECK-LABEL: @in_turn_scalable(
// CHECK-SAME: %[[A:[^:]*]]: {{[^%]*}}, %[[B:[^:]*]]: {{[^%]*}}, %[[C:[^:]*]]:
// CHECK-NEXT: %[[INTERLEAVE2:.*]] = "llvm.intr.vector.interleave2"(%[[A]], %[[B]]) : (vector<[2]xi8>, vector<[2]xi8>) -> vector<[4]xi8>
// CHECK-NEXT: %[[DEINTERLEAVE2:.*]] = "llvm.intr.vector.deinterleave2"(%[[C]]) : (vector<[4]xi8>) -> !llvm.struct<(vector<[2]xi8>, vector<[2]xi8>)>
// CHECK-NEXT: llvm.extractvalue %[[DEINTERLEAVE2]][0] : !llvm.struct<(vector<[2]xi8>, vector<[2]xi8>)>
// CHECK-NEXT: %[[EXTRACTVALUE:.*]] = llvm.extractvalue %[[DEINTERLEAVE2]][1] : !llvm.struct<(vector<[2]xi8>, vector<[2]xi8>)>
// CHECK-NEXT: return %[[INTERLEAVE2]], %[[EXTRACTVALUE]]
func.func @in_turn_scalable(%a: vector<[2]xi8>, %b: vector<[2]xi8>, %c: vector<[4]xi8>) -> (vector<[4]xi8>, vector<[2]xi8>) {
  %0 = vector.interleave %a, %b : vector<[2]xi8> -> vector<[4]xi8>
  %even, %odd = vector.deinterleave %c : vector<[4]xi8> -> vector<[2]xi8>
  return %0, %odd : vector<[4]xi8>, vector<[2]xi8>
}

// CHECK-LABEL: @parts_of_scalable(
// CHECK-SAME: %[[PART:[^:]*]]: {{[^%]*}}, %[[WHOLE:[^:]*]]:
// CHECK-NEXT: %[[INSERT:.*]] = llvm.intr.vector.insert %[[PART]], %[[WHOLE]][4] : vector<4xf32> into vector<[4]xf32>
// CHECK-NEXT: %[[EXTRACT:.*]] = llvm.intr.vector.extract %[[INSERT]][2] : vector<2xf32> from vector<[4]xf32>
// CHECK-NEXT: %[[VSCALE:.*]] = "llvm.intr.vscale"() : () -> i64
// CHECK-NEXT: %[[CAST:.*]] = builtin.unrealized_conversion_cast %[[VSCALE]] : i64 to index
// CHECK-NEXT: %[[STEPVECTOR:.*]] = llvm.intr.stepvector : vector<[4]xi64>
// CHECK-NEXT: %[[CAST_2:.*]] = builtin.unrealized_conversion_cast %[[STEPVECTOR]] : vector<[4]xi64> to vector<[4]xindex>
// CHECK-NEXT: return %[[EXTRACT]], %[[CAST]], %[[CAST_2]]
func.func @parts_of_scalable(%part: vector<4xf32>, %whole: vector<[4]xf32>) -> (vector<2xf32>, index, vector<[4]xindex>) {
  %0 = vector.scalable.insert %part, %whole[4] : vector<4xf32> into vector<[4]xf32>
  %1 = vector.scalable.extract %0[2] : vector<2xf32> from vector<[4]xf32>
  %2 = vector.vscale
  %3 = vector.step : vector<[4]xindex>
  return %1, %2, %3 : vector<2xf32>, index, vector<[4]xindex>
}

// CHECK-LABEL: @packed_in_memory(
// CHECK-SAME: %[[M:[^:]*]]: {{[^%]*}}, %[[I:[^:]*]]: {{[^%]*}}, %[[MASK:[^:]*]]: {{[^%]*}}, %[[V:[^:]*]]:
// CHECK-NEXT: %[[CAST:.*]] = builtin.unrealized_conversion_cast %[[I]] : index to i64
// CHECK-NEXT: %[[CAST_2:.*]] = builtin.unrealized_conversion_cast %[[M]] : memref<?xf32> to !llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>
// CHECK-NEXT: %[[EXTRACTVALUE:.*]] = llvm.extractvalue %[[CAST_2]][1] : !llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>
// CHECK-NEXT: %[[GEP:.*]] = llvm.getelementptr %[[EXTRACTVALUE]][%[[CAST]]] : (!llvm.ptr, i64) -> !llvm.ptr, f32
// CHECK-NEXT: %[[EXPANDLOAD:.*]] = "llvm.intr.masked.expandload"(%[[GEP]], %[[MASK]], %[[V]]) : (!llvm.ptr, vector<4xi1>, vector<4xf32>) -> vector<4xf32>
// CHECK-NEXT: %[[EXTRACTVALUE_2:.*]] = llvm.extractvalue %[[CAST_2]][1] : !llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>
// CHECK-NEXT: %[[GEP_2:.*]] = llvm.getelementptr %[[EXTRACTVALUE_2]][%[[CAST]]] : (!llvm.ptr, i64) -> !llvm.ptr, f32
// CHECK-NEXT: "llvm.intr.masked.compressstore"(%[[EXPANDLOAD]], %[[GEP_2]], %[[MASK]]) : (vector<4xf32>, !llvm.ptr, vector<4xi1>) -> ()
// CHECK-NEXT: return
func.func @packed_in_memory(%m: memref<?xf32>, %i: index, %mask: vector<4xi1>, %v: vector<4xf32>) {
  %0 = vector.expandload %m[%i], %mask, %v : memref<?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  vector.compressstore %m[%i], %mask, %0 : memref<?xf32>, vector<4xi1>, vector<4xf32>
  return
}

// CHECK-LABEL: @scattered(
// CHECK-SAME: %[[M:[^:]*]]: {{[^%]*}}, %[[I:[^:]*]]: {{[^%]*}}, %[[AT:[^:]*]]: {{[^%]*}}, %[[MASK:[^:]*]]: {{[^%]*}}, %[[V:[^:]*]]:
// CHECK-NEXT: %[[CAST:.*]] = builtin.unrealized_conversion_cast %[[I]] : index to i64
// CHECK-NEXT: %[[CAST_2:.*]] = builtin.unrealized_conversion_cast %[[M]] : memref<?xf32> to !llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>
// CHECK-NEXT: %[[EXTRACTVALUE:.*]] = llvm.extractvalue %[[CAST_2]][1] : !llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>
// CHECK-NEXT: %[[GEP:.*]] = llvm.getelementptr %[[EXTRACTVALUE]][%[[CAST]]] : (!llvm.ptr, i64) -> !llvm.ptr, f32
// CHECK-NEXT: %[[GEP_2:.*]] = llvm.getelementptr %[[GEP]][%[[AT]]] : (!llvm.ptr, vector<4xi32>) -> vector<4x!llvm.ptr>, f32
// CHECK-NEXT: %[[GATHER:.*]] = llvm.intr.masked.gather %[[GEP_2]], %[[MASK]], %[[V]] {alignment = 4 : i32} : (vector<4x!llvm.ptr>, vector<4xi1>, vector<4xf32>) -> vector<4xf32>
// CHECK-NEXT: %[[EXTRACTVALUE_2:.*]] = llvm.extractvalue %[[CAST_2]][1] : !llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>
// CHECK-NEXT: %[[GEP_3:.*]] = llvm.getelementptr %[[EXTRACTVALUE_2]][%[[CAST]]] : (!llvm.ptr, i64) -> !llvm.ptr, f32
// CHECK-NEXT: %[[GEP_4:.*]] = llvm.getelementptr %[[GEP_3]][%[[AT]]] : (!llvm.ptr, vector<4xi32>) -> vector<4x!llvm.ptr>, f32
// CHECK-NEXT: llvm.intr.masked.scatter %[[GATHER]], %[[GEP_4]], %[[MASK]] {alignment = 4 : i32} : vector<4xf32>, vector<4xi1> into vector<4x!llvm.ptr>
// CHECK-NEXT: return
func.func @scattered(%m: memref<?xf32>, %i: index, %at: vector<4xi32>, %mask: vector<4xi1>, %v: vector<4xf32>) {
  %0 = vector.gather %m[%i] [%at], %mask, %v : memref<?xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  vector.scatter %m[%i] [%at], %mask, %0 : memref<?xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32>
  return
}
