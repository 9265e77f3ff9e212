// DIFFERS: mlir-opt fails on an op that it cannot flatten, such as vector.print.
// RUN: gpuopt %s -xegpu-vector-linearize -o %t
// RUN: FileCheck %s < %t
// RUN: gpuopt-run %s > %t.before
// RUN: gpuopt-run %t | diff - %t.before

// CHECK-LABEL: @rows
// CHECK-COUNT-2: vector.load {{.*}}, vector<4xi32>
// CHECK: scf.for {{.*}} -> (vector<8xi32>)
// CHECK: vector.shuffle {{.*}} [1, 2, 5, 6]
// CHECK: vector.create_mask %{{[^,]*}} : vector<4xi1>
func.func @rows(%m: memref<2x4xi32>, %n: index) -> vector<2x4xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %v = vector.load %m[%c0, %c0] : memref<2x4xi32>, vector<2x4xi32>
  %sum = scf.for %i = %c0 to %n step %c1 iter_args(%x = %v) -> vector<2x4xi32> {
    %y = arith.addi %x, %v : vector<2x4xi32>
    scf.yield %y : vector<2x4xi32>
  }
  %part = vector.extract_strided_slice %sum {offsets = [0, 1], sizes = [2, 2], strides = [1, 1]} : vector<2x4xi32> to vector<2x2xi32>
  %turned = vector.transpose %part, [1, 0] : vector<2x2xi32> to vector<2x2xi32>
  %put = vector.insert_strided_slice %turned, %sum {offsets = [0, 2], strides = [1, 1]} : vector<2x2xi32> into vector<2x4xi32>
  %row = vector.extract %put[1] : vector<4xi32> from vector<2x4xi32>
  %twice = vector.insert %row, %sum[0] : vector<4xi32> into vector<2x4xi32>
  %mixed = vector.shuffle %twice, %put [2, 0] : vector<2x4xi32>, vector<2x4xi32>
  %mask = vector.create_mask %n, %n : vector<1x4xi1>
  %at = arith.constant dense<[[3, 2, 1, 0]]> : vector<1x4xindex>
  %none = arith.constant dense<-1> : vector<1x4xi32>
  %picked = vector.gather %m[%c1, %c0] [%at], %mask, %none : memref<2x4xi32>, vector<1x4xindex>, vector<1x4xi1>, vector<1x4xi32> into vector<1x4xi32>
  vector.print %picked : vector<1x4xi32>
  return %mixed : vector<2x4xi32>
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %m = memref.alloca() : memref<2x4xi32>
  %v = arith.constant dense<[[1, 2, 3, 4], [5, 6, 7, 8]]> : vector<2x4xi32>
  vector.store %v, %m[%c0, %c0] : memref<2x4xi32>, vector<2x4xi32>
  %r = func.call @rows(%m, %c2) : (memref<2x4xi32>, index) -> vector<2x4xi32>
  vector.print %r : vector<2x4xi32>
  return
}
