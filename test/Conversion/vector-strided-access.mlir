// RUN: gpuopt %s -convert-vector-to-llvm | FileCheck %s
// RUN: gpuopt-run %s | FileCheck %s --check-prefix=OUT --match-full-lines
// RUN: %if mlir-runner %{ gpuopt %s -convert-vector-to-llvm -convert-gpu-to-llvm | %runner | FileCheck %s --check-prefix=OUT --match-full-lines %}
// DIFFERS: mlir-opt takes the lanes to lie side by side, whatever the stride and the element.

// CHECK-LABEL: @take
// CHECK: llvm.intr.masked.gather
memref.global "private" @cells : memref<4xi32> = dense<[10, 11, 12, 13]>
func.func @take(%m: memref<2xi32, strided<[2]>>, %on: vector<2xi1>) -> vector<2xi32> {
  %c0 = arith.constant 0 : index
  %else = arith.constant dense<-1> : vector<2xi32>
  %r = vector.maskedload %m[%c0], %on, %else : memref<2xi32, strided<[2]>>, vector<2xi1>, vector<2xi32> into vector<2xi32>
  return %r : vector<2xi32>
}

// CHECK-LABEL: @put
// CHECK: llvm.intr.masked.scatter
func.func @put(%m: memref<2xi32, strided<[?], offset: ?>>, %on: vector<2xi1>, %v: vector<2xi32>) {
  %c0 = arith.constant 0 : index
  vector.maskedstore %m[%c0], %on, %v : memref<2xi32, strided<[?], offset: ?>>, vector<2xi1>, vector<2xi32>
  return
}

// A memref gives an i1 a byte, and an i24 four.
// CHECK-LABEL: @padded
// CHECK: llvm.intr.masked.scatter
// CHECK: llvm.intr.masked.gather
func.func @padded(%flags: memref<4xi1>, %odd: memref<2xi24>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %some = arith.constant dense<[false, true, false, false]> : vector<4xi1>
  vector.store %some, %flags[%c0] : memref<4xi1>, vector<4xi1>
  %second = memref.load %flags[%c1] : memref<4xi1>
  vector.print %second : i1
  %five = arith.constant 5 : i24
  memref.store %five, %odd[%c0] : memref<2xi24>
  memref.store %five, %odd[%c1] : memref<2xi24>
  %both = vector.load %odd[%c0] : memref<2xi24>, vector<2xi24>
  vector.print %both : vector<2xi24>
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %g = memref.get_global @cells : memref<4xi32>
  %even = memref.subview %g[0] [2] [2] : memref<4xi32> to memref<2xi32, strided<[2]>>
  %on = arith.constant dense<true> : vector<2xi1>
  %r = call @take(%even, %on) : (memref<2xi32, strided<[2]>>, vector<2xi1>) -> vector<2xi32>
  // OUT: ( 10, 12 )
  vector.print %r : vector<2xi32>

  %odd = memref.subview %g[1] [2] [2] : memref<4xi32> to memref<2xi32, strided<[2], offset: 1>>
  %any = memref.cast %odd : memref<2xi32, strided<[2], offset: 1>> to memref<2xi32, strided<[?], offset: ?>>
  %last = arith.constant dense<[false, true]> : vector<2xi1>
  call @put(%any, %last, %r) : (memref<2xi32, strided<[?], offset: ?>>, vector<2xi1>, vector<2xi32>) -> ()
  %all = vector.load %g[%c0] : memref<4xi32>, vector<4xi32>
  // OUT-NEXT: ( 10, 11, 12, 12 )
  vector.print %all : vector<4xi32>

  %flags = memref.alloca() : memref<4xi1>
  %triples = memref.alloca() : memref<2xi24>
  // OUT-NEXT: 1
  // OUT-NEXT: ( 5, 5 )
  call @padded(%flags, %triples) : (memref<4xi1>, memref<2xi24>) -> ()
  return
}
