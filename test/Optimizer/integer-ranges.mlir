// RUN: gpuopt %s -int-range-optimizations | FileCheck %s
// RUN: gpuopt %s -arith-unsigned-when-equivalent -arith-int-range-narrowing=int-bitwidths-supported=8,16 \
// RUN:   | FileCheck %s --check-prefix=NARROW

// CHECK-LABEL: @launch_bounds
// CHECK: %[[TRUE:.*]] = arith.constant true
// CHECK: threads(%[[X:[^,]*]],
// CHECK: vector.print %[[TRUE]]
// CHECK: vector.print %[[X]]
// NARROW-LABEL: @launch_bounds
// NARROW: arith.cmpi ult, {{.*}} : i8
// NARROW: arith.remui {{.*}} : i8
func.func @launch_bounds(%n: index) {
  %c64 = arith.constant 64 : index
  gpu.launch blocks(%a, %b, %c) in (%d = %n, %e = %n, %f = %n) threads(%x, %y, %z) in (%g = %c64, %h = %n, %i = %n) {
    %inside = arith.cmpi slt, %x, %c64 : index
    vector.print %inside : i1
    %same = arith.remsi %x, %c64 : index
    vector.print %same : index
    gpu.terminator
  }
  return
}

// CHECK-LABEL: @known_sizes
// CHECK-DAG: %[[SIZE:.*]] = arith.constant 32 : index
// CHECK-DAG: %[[TRUE:.*]] = arith.constant true
// CHECK: return %[[SIZE]], %[[TRUE]], %[[TRUE]], %[[TRUE]], %[[TRUE]]
func.func @known_sizes(%m: memref<?x5xf32>, %d: index) -> (index, i1, i1, i1, i1)
    attributes {gpu.known_block_size = array<i32: 32, 1, 1>} {
  %c0 = arith.constant 0 : index
  %c40 = arith.constant 40 : i32
  %size = gpu.block_dim x
  %dim = memref.dim %m, %d : memref<?x5xf32>
  %natural = arith.cmpi sge, %dim, %c0 : index
  %lanes = vector.step : vector<8xindex>
  %lane = vector.extract %lanes[%d] : index from vector<8xindex>
  %few = arith.cmpi ult, %lane, %size : index
  %id = gpu.thread_id x
  %half = affine.apply affine_map<(d0) -> (d0 floordiv 2 + 3)>(%id)
  %low = arith.cmpi ult, %half, %size : index
  %tid = nvvm.read.ptx.sreg.tid.x range <i32, 0, 32> : i32
  %small = arith.cmpi ult, %tid, %c40 : i32
  return %size, %natural, %few, %low, %small : index, i1, i1, i1, i1
}

// CHECK-LABEL: @either_width_of_index
// CHECK: %[[TRUE:.*]] = index.bool.constant true
// CHECK: %[[UNSURE:.*]] = index.cmp
// CHECK: return %[[TRUE]], %[[UNSURE]]
func.func @either_width_of_index(%x: index) -> (i1, i1) {
  %c7 = index.constant 7
  %big = index.constant 4294967296
  %low = index.and %x, %c7
  %sure = index.cmp ule(%low, %c7)
  %unsure = index.cmp ult(%low, %big)
  return %sure, %unsure : i1, i1
}

// CHECK-LABEL: @grows_around_a_loop
// CHECK: arith.cmpi
func.func @grows_around_a_loop(%n: i32) -> i1 {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %sum = scf.for %i = %c0 to %n step %c1 iter_args(%x = %c0) -> i32 : i32 {
    %next = arith.addi %x, %c1 : i32
    scf.yield %next : i32
  }
  %small = arith.cmpi sle, %sum, %c1 : i32
  return %small : i1
}

// NARROW-LABEL: @signed_product
// NARROW: %[[PRODUCT:.*]] = arith.muli {{.*}} : i16
// NARROW: arith.extsi %[[PRODUCT]] : i16 to i64
func.func @signed_product(%a: i8, %b: i8) -> i64 {
  %x = arith.extsi %a : i8 to i64
  %y = arith.extsi %b : i8 to i64
  %product = arith.muli %x, %y : i64
  return %product : i64
}
