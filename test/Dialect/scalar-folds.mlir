// RUN: gpuopt %s -canonicalize | FileCheck %s

func.func private @work(i32) -> i32

// CHECK-LABEL: @undone(
// CHECK-SAME: %[[X:[^:]*]]: {{[^%]*}}, %[[Y:[^:]*]]:
// CHECK-NEXT: return %[[X]], %[[Y]]
func.func @undone(%x: i32, %y: i32) -> (i32, i32) {
  %0 = arith.subi %x, %y : i32
  %1 = arith.addi %0, %y : i32
  %2 = arith.muli %x, %y overflow<nuw> : i32
  %3 = arith.divui %2, %x : i32
  return %1, %3 : i32, i32
}

// CHECK-LABEL: @against_itself(
// CHECK-SAME: %[[X:[^:]*]]:
// CHECK-NEXT: %[[C0:.*]] = arith.constant 0 : i32
// CHECK-NEXT: %[[TRUE:.*]] = arith.constant true
// CHECK-NEXT: return %[[X]], %[[C0]], %[[C0]], %[[X]], %[[TRUE]]
func.func @against_itself(%x: i32) -> (i32, i32, i32, i32, i1) {
  %ones = arith.constant -1 : i32
  %0 = arith.andi %x, %ones : i32
  %not = arith.xori %x, %ones : i32
  %1 = arith.andi %x, %not : i32
  %2 = arith.xori %x, %x : i32
  %3 = arith.maxsi %x, %x : i32
  %4 = arith.cmpi sle, %x, %x : i32
  return %0, %1, %2, %3, %4 : i32, i32, i32, i32, i1
}

// CHECK-LABEL: @flag_compared(
// CHECK-SAME: %[[C:[^:]*]]:
// CHECK-NEXT: return %[[C]], %[[C]]
func.func @flag_compared(%c: i1) -> (i1, i1) {
  %zero = arith.constant 0 : i32
  %true = arith.constant true
  %0 = arith.extui %c : i1 to i32
  %1 = arith.cmpi ne, %0, %zero : i32
  %2 = arith.cmpi eq, %c, %true : i1
  return %1, %2 : i1, i1
}

// CHECK-LABEL: @no_choice(
// CHECK-SAME: %{{[^:]*}}: {{[^%]*}}, %[[X:[^:]*]]: {{[^%]*}}, %[[Y:[^:]*]]:
// CHECK-NEXT: return %[[X]], %[[Y]], %[[X]], %[[Y]]
func.func @no_choice(%c: i1, %x: i32, %y: i32) -> (i32, i32, i32, i32) {
  %bad = ub.poison : i32
  %0 = arith.select %c, %x, %x : i32
  %1 = arith.select %c, %bad, %y : i32
  %2 = arith.select %c, %x, %bad : i32
  %same = arith.cmpi eq, %x, %y : i32
  %3 = arith.select %same, %x, %y : i32
  return %0, %1, %2, %3 : i32, i32, i32, i32
}

// CHECK-LABEL: @choice_in_each_lane(
// CHECK-NEXT: %[[CST:.*]] = arith.constant dense<[1.000000e+00, 4.000000e+00]> : vector<2xf32>
// CHECK-NEXT: return %[[CST]]
func.func @choice_in_each_lane() -> vector<2xf32> {
  %c = arith.constant dense<[true, false]> : vector<2xi1>
  %a = arith.constant dense<[1.0, 2.0]> : vector<2xf32>
  %b = arith.constant dense<[3.0, 4.0]> : vector<2xf32>
  %0 = arith.select %c, %a, %b : vector<2xi1>, vector<2xf32>
  return %0 : vector<2xf32>
}

// CHECK-LABEL: @not_a_number(
// CHECK-SAME: %[[X:[^:]*]]:
// CHECK-NEXT: %[[FALSE:.*]] = arith.constant false
// CHECK-NEXT: %[[TRUE:.*]] = arith.constant true
// CHECK-NEXT: return %[[X]], %[[FALSE]], %[[TRUE]]
func.func @not_a_number(%x: f32) -> (f32, i1, i1) {
  %nan = arith.constant 0x7FC00000 : f32
  %0 = arith.maxnumf %x, %nan : f32
  %1 = arith.cmpf olt, %x, %nan : f32
  %2 = math.isnan %nan : f32
  return %0, %1, %2 : f32, i1, i1
}

// CHECK-LABEL: @widened_and_narrowed(
// CHECK-SAME: %[[X:[^:]*]]: {{[^%]*}}, %[[Y:[^:]*]]:
// CHECK-NEXT: %[[TRUNCI:.*]] = arith.trunci %[[X]] : i32 to i8
// CHECK-NEXT: %[[TRUNCF:.*]] = arith.truncf %[[Y]] : f32 to f16
// CHECK-NEXT: return %[[TRUNCI]], %[[TRUNCF]]
func.func @widened_and_narrowed(%x: i32, %y: f32) -> (i8, f16) {
  %0 = arith.extsi %x : i32 to i64
  %1 = arith.trunci %0 : i64 to i8
  %2 = arith.extf %y : f32 to f64
  %3 = arith.truncf %2 : f64 to f16
  return %1, %3 : i8, f16
}

// CHECK-LABEL: @known_numbers(
// CHECK-NEXT: %[[CM2:.*]] = arith.constant -2 : i32
// CHECK-NEXT: %[[CM343:.*]] = arith.constant -343 : i32
// CHECK-NEXT: %[[C0:.*]] = arith.constant 0 : i32
// CHECK-NEXT: return %[[CM2]], %[[CM2]], %[[CM343]], %[[C0]]
func.func @known_numbers() -> (i32, i32, i32, i32) {
  %x = arith.constant -2.75 : f32
  %three = arith.constant 3 : i32
  %minus = arith.constant -7 : i32
  %0 = arith.fptosi %x : f32 to i32
  %1 = arith.ceildivsi %minus, %three : i32
  %2 = math.ipowi %minus, %three : i32
  %3 = math.ipowi %three, %minus : i32
  return %0, %1, %2, %3 : i32, i32, i32, i32
}

// CHECK-LABEL: @indices(
// CHECK-SAME: %[[I:[^:]*]]: {{[^%]*}}, %[[J:[^:]*]]:
// CHECK-NEXT: %[[C10:.*]] = index.constant 10
// CHECK-NEXT: %[[MUL:.*]] = index.mul %[[I]], %[[C10]]
// CHECK-NEXT: %[[CMP:.*]] = index.cmp eq(%[[I]], %[[J]])
// CHECK-NEXT: return %[[MUL]], %[[CMP]]
func.func @indices(%i: index, %j: index) -> (index, i1) {
  %zero = index.constant 0
  %two = index.constant 2
  %five = index.constant 5
  %0 = index.mul %i, %two
  %1 = index.mul %0, %five
  %2 = index.sub %i, %j
  %3 = index.cmp eq(%2, %zero)
  return %1, %3 : index, i1
}

// CHECK-LABEL: @known_callee(
// CHECK-SAME: %[[X:[^:]*]]:
// CHECK-NEXT: %[[WORK:.*]] = call @work(%[[X]]) : (i32) -> i32
// CHECK-NEXT: return %[[WORK]]
func.func @known_callee(%x: i32) -> i32 {
  %f = func.constant @work : (i32) -> i32
  %0 = func.call_indirect %f(%x) : (i32) -> i32
  return %0 : i32
}

// CHECK-LABEL: @broadcast_twice(
// CHECK-SAME: %[[X:[^:]*]]:
// CHECK-NEXT: %[[SUBGROUP_BROADCAST:.*]] = gpu.subgroup_broadcast %[[X]],  first_active_lane : f32
// CHECK-NEXT: return %[[SUBGROUP_BROADCAST]]
func.func @broadcast_twice(%x: f32, %lane: i32) -> f32 {
  %0 = gpu.subgroup_broadcast %x, first_active_lane : f32
  %1 = gpu.subgroup_broadcast %0, specific_lane %lane : f32
  return %1 : f32
}

// CHECK-LABEL: @copy_before_the_cast(
// CHECK-SAME: %[[A:[^:]*]]: {{[^%]*}}, %[[B:[^:]*]]:
// CHECK-NEXT: gpu.memcpy  %[[B]], %[[A]] : memref<?xf32>, memref<4xf32>
// CHECK-NEXT: return
func.func @copy_before_the_cast(%a: memref<4xf32>, %b: memref<?xf32>) {
  %0 = memref.cast %a : memref<4xf32> to memref<?xf32>
  gpu.memcpy %b, %0 : memref<?xf32>, memref<?xf32>
  return
}

// CHECK-LABEL: @member_of_an_inserted_struct(
// CHECK-SAME: %[[OUTER:[^:]*]]: {{[^%]*}}, %[[INNER:[^:]*]]: {{[^%]*}}, %[[X:[^:]*]]:
// CHECK-NEXT: %[[INSERTVALUE:.*]] = llvm.insertvalue %[[X]], %[[INNER]][0] : !llvm.struct<(i32, f32)>
// CHECK-NEXT: %[[INSERTVALUE_2:.*]] = llvm.insertvalue %[[INSERTVALUE]], %[[OUTER]][0] : !llvm.struct<(struct<(i32, f32)>)>
// CHECK-NEXT: %[[EXTRACTVALUE:.*]] = llvm.extractvalue %[[INSERTVALUE_2]][0, 1] : !llvm.struct<(struct<(i32, f32)>)>
// CHECK-NEXT: return %[[EXTRACTVALUE]], %[[X]]
func.func @member_of_an_inserted_struct(%outer: !llvm.struct<(struct<(i32, f32)>)>, %inner: !llvm.struct<(i32, f32)>, %x: i32) -> (f32, i32) {
  %changed = llvm.insertvalue %x, %inner[0] : !llvm.struct<(i32, f32)>
  %0 = llvm.insertvalue %changed, %outer[0] : !llvm.struct<(struct<(i32, f32)>)>
  %1 = llvm.extractvalue %0[0, 1] : !llvm.struct<(struct<(i32, f32)>)>
  %2 = llvm.extractvalue %0[0, 0] : !llvm.struct<(struct<(i32, f32)>)>
  return %1, %2 : f32, i32
}

// CHECK-LABEL: @same_bits_twice(
// CHECK-SAME: %[[X:[^:]*]]:
// CHECK-NEXT: %[[BITCAST:.*]] = llvm.bitcast %[[X]] : i32 to vector<2xi16>
// CHECK-NEXT: return %[[BITCAST]]
func.func @same_bits_twice(%x: i32) -> vector<2xi16> {
  %0 = llvm.bitcast %x : i32 to f32
  %1 = llvm.bitcast %0 : f32 to vector<2xi16>
  return %1 : vector<2xi16>
}

// CHECK-LABEL: @the_stack_is_not_null(
// CHECK-NEXT: %[[FALSE:.*]] = llvm.mlir.constant(false) : i1
// CHECK-NEXT: return %[[FALSE]]
func.func @the_stack_is_not_null(%n: i64) -> i1 {
  %null = llvm.mlir.zero : !llvm.ptr
  %0 = llvm.alloca %n x i32 : (i64) -> !llvm.ptr
  %1 = llvm.icmp "eq" %null, %0 : !llvm.ptr
  return %1 : i1
}
