// RUN: gpuopt-run %s | FileCheck %s --match-full-lines
// RUN: gpuopt %s -convert-gpu-to-llvm -o %t
// RUN: not grep -E "= (arith|math|memref|vector)\." %t
// RUN: gpuopt-run %t | FileCheck %s --match-full-lines

// These have no rule of their own, so the whole lowering first writes them as other ops.

func.func @infinite(%x: f32) {
  %0 = math.isinf %x : f32
  %1 = arith.extui %0 : i1 to i32
  vector.print %1 : i32
  return
}

func.func @atomic_product(%x: i32) {
  %m = memref.alloca() : memref<i32>
  memref.store %x, %m[] : memref<i32>
  %old = memref.atomic_rmw muli %x, %m[] : (i32, memref<i32>) -> i32
  %new = memref.load %m[] : memref<i32>
  vector.print %new : i32
  return
}

func.func @power(%x: i32) {
  %0 = math.ipowi %x, %x : i32
  vector.print %0 : i32
  return
}

func.func @zeros_of_a_matrix(%m: vector<2x2xi32>) {
  %0 = math.ctlz %m : vector<2x2xi32>
  vector.print %0 : vector<2x2xi32>
  return
}

func.func @greatest_product(%a: vector<2xi32>, %b: vector<2xi32>, %least: i32) {
  %0 = vector.contract {indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>],
                        iterator_types = ["reduction"], kind = #vector.kind<maxsi>}
      %a, %b, %least : vector<2xi32>, vector<2xi32> into i32
  vector.print %0 : i32
  return
}

func.func @scatter_of_rows(%values: vector<2x2xi32>) {
  %zero = arith.constant 0 : index
  %places = arith.constant dense<[[3, 2], [0, 1]]> : vector<2x2xi32>
  %all = arith.constant dense<true> : vector<2x2xi1>
  %m = memref.alloca() : memref<4xi32>
  vector.scatter %m[%zero] [%places], %all, %values : memref<4xi32>, vector<2x2xi32>, vector<2x2xi1>, vector<2x2xi32>
  %0 = vector.load %m[%zero] : memref<4xi32>, vector<4xi32>
  vector.print %0 : vector<4xi32>
  return
}

func.func @main() {
  %minus_infinity = arith.constant 0xFF800000 : f32
  %three = arith.constant 3 : i32
  %matrix = arith.constant dense<[[1, 2], [4, 0]]> : vector<2x2xi32>
  %a = arith.constant dense<[2, -5]> : vector<2xi32>
  %b = arith.constant dense<[4, -3]> : vector<2xi32>
  // CHECK: 1
  call @infinite(%minus_infinity) : (f32) -> ()
  // CHECK-NEXT: 9
  call @atomic_product(%three) : (i32) -> ()
  // CHECK-NEXT: 27
  call @power(%three) : (i32) -> ()
  // CHECK-NEXT: ( ( 31, 30 ), ( 29, 32 ) )
  call @zeros_of_a_matrix(%matrix) : (vector<2x2xi32>) -> ()
  // CHECK-NEXT: 15
  call @greatest_product(%a, %b, %three) : (vector<2xi32>, vector<2xi32>, i32) -> ()
  // CHECK-NEXT: ( 4, 0, 2, 1 )
  call @scatter_of_rows(%matrix) : (vector<2x2xi32>) -> ()
  return
}
