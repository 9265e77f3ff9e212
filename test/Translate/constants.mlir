// RUN: gpuopt-translate %s --mlir-to-llvmir | FileCheck %s

// An instruction whose operands are all constant is computed, as an initializer needs.

// CHECK: @sparse = internal global [2 x [2 x i32]] {{\[}}[2 x i32] {{.*}}, [2 x i32] [i32 7, i32 0]]
llvm.mlir.global internal @sparse(sparse<[[1, 0]], [7]> : tensor<2x2xi32>) : !llvm.array<2 x array<2 x i32>>

// CHECK: @pairs = internal global [2 x { i32, float }] [{ i32, float } { i32 1, float 2.000000e+00 }, { i32, float } zeroinitializer]
llvm.mlir.global internal @pairs() : !llvm.array<2 x struct<(i32, f32)>> {
  %0 = llvm.mlir.constant([[1 : i32, 2.0 : f32], #llvm.zero]) : !llvm.array<2 x struct<(i32, f32)>>
  llvm.return %0 : !llvm.array<2 x struct<(i32, f32)>>
}

// CHECK-LABEL: @lanes
// CHECK: ret <2 x float> <float 3.000000e+00, float -8.000000e+00>
llvm.func @lanes() -> vector<2xf32> {
  %a = llvm.mlir.constant(dense<[1, -4]> : vector<2xi32>) : vector<2xi32>
  %b = llvm.mlir.constant(dense<[3, 2]> : vector<2xi32>) : vector<2xi32>
  %product = llvm.mul %a, %b : vector<2xi32>
  %0 = llvm.sitofp %product : vector<2xi32> to vector<2xf32>
  llvm.return %0 : vector<2xf32>
}

// CHECK-LABEL: @choice
// CHECK: ret <3 x i32> <i32 2, i32 undef, i32 1>
llvm.func @choice() -> vector<3xi32> {
  %a = llvm.mlir.constant(dense<[1, 4]> : vector<2xi32>) : vector<2xi32>
  %b = llvm.mlir.constant(dense<[3, 2]> : vector<2xi32>) : vector<2xi32>
  %is_less = llvm.icmp "slt" %a, %b : vector<2xi32>
  %least = llvm.select %is_less, %a, %b : vector<2xi1>, vector<2xi32>
  %0 = llvm.shufflevector %least, %a [1, -1, 2] : vector<2xi32>
  llvm.return %0 : vector<3xi32>
}

// CHECK-LABEL: @unordered
// CHECK: ret { i1, i1, float } { i1 true, i1 false, float 0xFFF8000020000000 }
llvm.func @unordered() -> !llvm.struct<(i1, i1, f32)> {
  %nan = llvm.mlir.constant(0x7FC00001 : f32) : f32
  %one = llvm.mlir.constant(1.0 : f32) : f32
  %unordered = llvm.fcmp "ult" %nan, %one : f32
  %ordered = llvm.fcmp "one" %nan, %one : f32
  %negated = llvm.fneg %nan : f32
  %0 = llvm.mlir.poison : !llvm.struct<(i1, i1, f32)>
  %1 = llvm.insertvalue %unordered, %0[0] : !llvm.struct<(i1, i1, f32)>
  %2 = llvm.insertvalue %ordered, %1[1] : !llvm.struct<(i1, i1, f32)>
  %3 = llvm.insertvalue %negated, %2[2] : !llvm.struct<(i1, i1, f32)>
  llvm.return %3 : !llvm.struct<(i1, i1, f32)>
}

// An insertion leaves the aggregate that it starts from as it was.
// CHECK-LABEL: @versions
// CHECK: [i16 1, i16 2, i16 3]
// CHECK: [i16 7, i16 2, i16 3]
// CHECK: [i16 7, i16 7, i16 3]
// CHECK: [i16 1, i16 7, i16 3]
// CHECK: [i16 7, i16 2, i16 1]
llvm.func @versions(%to: !llvm.ptr) {
  %one = llvm.mlir.constant(1 : i16) : i16
  %seven = llvm.mlir.constant(7 : i16) : i16
  %0 = llvm.mlir.constant(dense<[1, 2, 3]> : tensor<3xi16>) : !llvm.array<3 x i16>
  %1 = llvm.insertvalue %seven, %0[0] : !llvm.array<3 x i16>
  %2 = llvm.insertvalue %seven, %1[1] : !llvm.array<3 x i16>
  %3 = llvm.insertvalue %one, %2[0] : !llvm.array<3 x i16>
  %4 = llvm.insertvalue %one, %1[2] : !llvm.array<3 x i16>
  llvm.store %0, %to : !llvm.array<3 x i16>, !llvm.ptr
  llvm.store %1, %to : !llvm.array<3 x i16>, !llvm.ptr
  llvm.store %2, %to : !llvm.array<3 x i16>, !llvm.ptr
  llvm.store %3, %to : !llvm.array<3 x i16>, !llvm.ptr
  llvm.store %4, %to : !llvm.array<3 x i16>, !llvm.ptr
  llvm.return
}

// CHECK-LABEL: @one_of_billions
// CHECK: ret i32 0
llvm.func @one_of_billions() -> i32 {
  %zeros = llvm.mlir.zero : !llvm.array<4000000000 x i32>
  %0 = llvm.extractvalue %zeros[7] : !llvm.array<4000000000 x i32>
  llvm.return %0 : i32
}

// CHECK-LABEL: @out_of_range
// CHECK: ret i8 poison
llvm.func @out_of_range() -> i8 {
  %large = llvm.mlir.constant(300.0 : f32) : f32
  %one = llvm.mlir.constant(1 : i8) : i8
  %0 = llvm.fptoui %large : f32 to i8
  %1 = llvm.add %0, %one : i8
  llvm.return %1 : i8
}

// CHECK-LABEL: @offset_of_member
// CHECK: ret i64 12
llvm.func @offset_of_member() -> i64 {
  %null = llvm.mlir.zero : !llvm.ptr
  %member = llvm.getelementptr %null[1, 1] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<(i32, f32)>
  %0 = llvm.ptrtoint %member : !llvm.ptr to i64
  llvm.return %0 : i64
}

// CHECK-LABEL: @past_an_address
// CHECK: ret i64 add (i64 ptrtoint (ptr @pairs to i64), i64 8)
llvm.func @past_an_address() -> i64 {
  %address = llvm.mlir.addressof @pairs : !llvm.ptr
  %eight = llvm.mlir.constant(8 : i64) : i64
  %0 = llvm.ptrtoint %address : !llvm.ptr to i64
  %1 = llvm.add %0, %eight : i64
  llvm.return %1 : i64
}
