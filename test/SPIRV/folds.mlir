// RUN: gpuopt %s -canonicalize | FileCheck %s

// CHECK-LABEL: @against_itself(
// CHECK-SAME: %[[X:[^:]*]]: {{[^%]*}}, %[[C:[^:]*]]:
// CHECK-NEXT: %[[C0:.*]] = spirv.Constant 0 : i32
// CHECK-NEXT: return %[[C0]], %[[X]], %[[C]]
func.func @against_itself(%x: i32, %c: i1) -> (i32, i32, i1) {
  %0 = spirv.ISub %x, %x : i32
  %1 = spirv.Not %x : i32
  %2 = spirv.Not %1 : i32
  %3 = spirv.LogicalNot %c : i1
  %4 = spirv.LogicalNot %3 : i1
  return %0, %2, %4 : i32, i32, i1
}

// CHECK-LABEL: @known_numbers(
// CHECK-NEXT: %[[C2:.*]] = spirv.Constant 2 : i32
// CHECK-NEXT: %[[CM1:.*]] = spirv.Constant -1 : i32
// CHECK-NEXT: %[[C7:.*]] = spirv.Constant 7 : i32
// CHECK-NEXT: %[[TRUE:.*]] = spirv.Constant true
// CHECK-NEXT: %[[FALSE:.*]] = spirv.Constant false
// CHECK-NEXT: return %[[C2]], %[[CM1]], %[[C7]], %[[TRUE]], %[[FALSE]]
func.func @known_numbers() -> (i32, i32, i32, i1, i1) {
  %minus = spirv.Constant -7 : i32
  %three = spirv.Constant 3 : i32
  %0 = spirv.SMod %minus, %three : i32
  %1 = spirv.SRem %minus, %three : i32
  %2 = spirv.SNegate %minus : i32
  %3 = spirv.SLessThan %minus, %three : i32
  %4 = spirv.ULessThan %minus, %three : i32
  return %0, %1, %2, %3, %4 : i32, i32, i32, i1, i1
}

// CHECK-LABEL: @known_choice(
// CHECK-SAME: %{{[^:]*}}: {{[^%]*}}, %[[Y:[^:]*]]:
// CHECK-NEXT: return %[[Y]]
func.func @known_choice(%x: f32, %y: f32) -> f32 {
  %false = spirv.Constant false
  %0 = spirv.Select %false, %x, %y : i1, f32
  return %0 : f32
}

// CHECK-LABEL: @known_parts(
// CHECK-SAME: %{{[^:]*}}: {{[^%]*}}, %[[X:[^:]*]]: {{[^%]*}}, %[[Y:[^:]*]]:
// CHECK-NEXT: %[[C5:.*]] = spirv.Constant 5 : i32
// CHECK-NEXT: return %[[X]], %[[Y]], %[[C5]]
func.func @known_parts(%v: vector<2xi32>, %x: i32, %y: i32) -> (i32, i32, i32) {
  %0 = spirv.CompositeInsert %x, %v[0 : i32] : i32 into vector<2xi32>
  %1 = spirv.CompositeInsert %y, %0[1 : i32] : i32 into vector<2xi32>
  %2 = spirv.CompositeExtract %1[0 : i32] : vector<2xi32>
  %3 = spirv.CompositeConstruct %x, %y : (i32, i32) -> vector<2xi32>
  %4 = spirv.CompositeExtract %3[1 : i32] : vector<2xi32>
  %5 = spirv.Constant dense<[4, 5]> : vector<2xi32>
  %6 = spirv.CompositeExtract %5[1 : i32] : vector<2xi32>
  return %2, %4, %6 : i32, i32, i32
}
