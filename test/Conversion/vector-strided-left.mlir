// RUN: gpuopt %s -convert-vector-to-llvm 2> %t | FileCheck %s
// RUN: FileCheck %s --check-prefix=HINT < %t
// RUN: gpuopt-run %s | FileCheck %s --check-prefix=OUT
// DIFFERS: mlir-opt lowers the expanding load and the cast as if the elements lay side by side.

memref.global "private" @cells : memref<4xi32> = dense<[10, 11, 12, 13]>

// CHECK: vector.type_cast
// HINT: 'vector.type_cast' was not lowered: LLVM does not lay 'vector<2x3xf32>' out as an array of its elements
func.func @padded_rows(%m: memref<2x3xf32>) -> memref<vector<2x3xf32>> {
  %0 = vector.type_cast %m : memref<2x3xf32> to memref<vector<2x3xf32>>
  return %0 : memref<vector<2x3xf32>>
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %g = memref.get_global @cells : memref<4xi32>
  %even = memref.subview %g[0] [2] [2] : memref<4xi32> to memref<2xi32, strided<[2]>>
  %on = arith.constant dense<[true, false, true]> : vector<3xi1>
  %else = arith.constant dense<-1> : vector<3xi32>
  // CHECK: vector.expandload
  // HINT: 'vector.expandload' was not lowered: the innermost stride
  // OUT: ( 10, -1, 12 )
  %packed = vector.expandload %even[%c0], %on, %else
    : memref<2xi32, strided<[2]>>, vector<3xi1>, vector<3xi32> into vector<3xi32>
  vector.print %packed : vector<3xi32>
  // CHECK: vector.gather
  // HINT: 'vector.gather' was not lowered: the innermost stride
  // OUT: ( 12, -1, 10 )
  %picks = arith.constant dense<[1, 1, 0]> : vector<3xi32>
  %picked = vector.gather %even[%c0] [%picks], %on, %else
    : memref<2xi32, strided<[2]>>, vector<3xi32>, vector<3xi1>, vector<3xi32> into vector<3xi32>
  vector.print %picked : vector<3xi32>
  return
}
