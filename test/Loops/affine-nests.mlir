// RUN: gpuopt %s -affine-loop-tile="tile-sizes=4,3" --mlir-print-local-scope | FileCheck %s --check-prefix=TILE
// RUN: gpuopt %s -affine-parallelize=parallel-reductions | FileCheck %s --check-prefix=PARALLEL
// RUN: gpuopt %s -affine-loop-unroll-jam=unroll-jam-factor=2 | FileCheck %s --check-prefix=JAM
// RUN: gpuopt %s -affine-loop-unroll="unroll-factor=4" | FileCheck %s --check-prefix=UNROLL
// RUN: gpuopt %s -affine-loop-normalize -affine-loop-coalescing --mlir-print-local-scope | FileCheck %s --check-prefix=FLAT
// RUN: not gpuopt %s -affine-loop-unroll="unroll-factor=0" 2>&1 | FileCheck %s --check-prefix=BAD
// BAD: error: Invalid option: 'unroll-factor' should be greater than 0

// TILE-LABEL: @columns
// TILE: affine.for %[[ROW:.*]] = 1 to 9 step 4
// TILE-NEXT: affine.for %[[COLUMN:.*]] = 0 to 10 step 3
// TILE-NEXT: affine.for {{.*}} to affine_map<(d0) -> (d0 + 4)>(%[[ROW]])
// TILE-NEXT: affine.for {{.*}} to min affine_map<(d0) -> (d0 + 3, 10)>(%[[COLUMN]])
// PARALLEL-LABEL: @columns
// PARALLEL-NEXT: affine.for
// PARALLEL-NEXT: affine.parallel
// JAM-LABEL: @columns
// JAM-NEXT: affine.for %{{.*}} = 1 to 9 step 2
// JAM-NEXT: affine.for %{{.*}} = 0 to 10
// JAM-COUNT-2: affine.store
// UNROLL-LABEL: @columns
// UNROLL: affine.for %{{.*}} = 0 to 8 step 4
// UNROLL-COUNT-4: affine.store
// UNROLL: affine.for %{{.*}} = 8 to 10
// FLAT-LABEL: @columns
// FLAT: affine.for %[[N:.*]] = 0 to
// FLAT-NEXT: affine.apply affine_map<(d0) -> (d0 + 1)>(%[[N]])
func.func @columns(%m: memref<9x10xi32>) {
  affine.for %i = 1 to 9 {
    affine.for %j = 0 to 10 {
      %v = affine.load %m[%i - 1, %j] : memref<9x10xi32>
      affine.store %v, %m[%i, %j] : memref<9x10xi32>
    }
  }
  return
}

// Even cells are written and odd ones read, which only reasoning about integers shows.
// PARALLEL-LABEL: @interleaved
// PARALLEL-NEXT: affine.parallel
// PARALLEL-NEXT: affine.parallel
// FLAT-LABEL: @interleaved
// FLAT: affine.for %[[N:.*]] = 0 to
// FLAT-NEXT: (d0 mod s0)>(%[[N]])
// FLAT-NEXT: (d0 floordiv s0)>(%[[N]])
func.func @interleaved(%m: memref<200xi32>) {
  affine.for %i = 0 to 8 {
    affine.for %j = 0 to 6 {
      %v = affine.load %m[%j * 4 + %i * 2 + 1] : memref<200xi32>
      affine.store %v, %m[%i * 12 + %j * 2] : memref<200xi32>
    }
  }
  return
}

// PARALLEL-LABEL: @sum
// PARALLEL: %[[PART:.*]] = affine.parallel {{.*}} reduce ("addi")
// PARALLEL: arith.addi %{{.*}}, %[[PART]]
// JAM-LABEL: @sum
// JAM: %[[ZERO:.*]] = arith.constant 0 : i32
// JAM: %[[PARTS:.*]]:2 = affine.for {{.*}} iter_args(%{{.*}} = %arg1, %{{.*}} = %[[ZERO]])
// JAM: arith.addi %[[PARTS]]#0, %[[PARTS]]#1
func.func @sum(%m: memref<8xi32>, %start: i32) -> i32 {
  %total = affine.for %i = 0 to 8 iter_args(%sum = %start) -> i32 {
    %v = affine.load %m[%i] : memref<8xi32>
    %more = arith.addi %sum, %v : i32
    affine.yield %more : i32
  }
  return %total : i32
}
