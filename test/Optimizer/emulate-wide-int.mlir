// DIFFERS: mlir-opt leaves the signature of a function that has no wide result, and then fails.
// RUN: gpuopt %s -memref-emulate-wide-int | FileCheck %s

// CHECK: @addi(%{{.*}}: vector<2xi32>
// CHECK: arith.addui_extended
// CHECK: arith.mului_extended
// CHECK: vector<3x2xi32>
// CHECK: memref.alloc() : memref<4xvector<2xi32>>
func.func @addi(%a: i64, %b: i64) -> i64 { %0 = arith.addi %a, %b : i64
 return %0 : i64 }
func.func @subi(%a: i64, %b: i64) -> i64 { %0 = arith.subi %a, %b : i64
 return %0 : i64 }
func.func @muli(%a: i64, %b: i64) -> i64 { %0 = arith.muli %a, %b : i64
 return %0 : i64 }
func.func @andi(%a: i64, %b: i64) -> i64 { %0 = arith.andi %a, %b : i64
 return %0 : i64 }
func.func @maxsi(%a: i64, %b: i64) -> i64 { %0 = arith.maxsi %a, %b : i64
 return %0 : i64 }
func.func @v(%a: vector<3xi64>, %b: vector<3xi64>, %c: vector<3xi1>) -> vector<3xi64> { %k = arith.constant dense<[1,2,-3]> : vector<3xi64>
 %0 = arith.select %c, %a, %k : vector<3xi1>, vector<3xi64>
 return %0 : vector<3xi64> }
func.func @ceq(%a: i64, %b: i64) -> i1 { %0 = arith.cmpi eq, %a, %b : i64
 return %0 : i1 }
func.func @cne(%a: i64, %b: i64) -> i1 { %0 = arith.cmpi ne, %a, %b : i64
 return %0 : i1 }
func.func @csle(%a: i64, %b: i64) -> i1 { %0 = arith.cmpi sle, %a, %b : i64
 return %0 : i1 }
func.func @extsi0(%a: i16) -> i64 { %0 = arith.extsi %a : i16 to i64
 return %0 : i64 }
func.func @extui1(%a: i32) -> i64 { %0 = arith.extui %a : i32 to i64
 return %0 : i64 }
func.func @trunci2(%a: i64) -> i16 { %0 = arith.trunci %a : i64 to i16
 return %0 : i16 }
func.func @index_cast3(%a: i64) -> index { %0 = arith.index_cast %a : i64 to index
 return %0 : index }
func.func @index_cast4(%a: index) -> i64 { %0 = arith.index_cast %a : index to i64
 return %0 : i64 }
func.func @index_castui5(%a: index) -> i64 { %0 = arith.index_castui %a : index to i64
 return %0 : i64 }
func.func @sitofp6(%a: i64) -> f32 { %0 = arith.sitofp %a : i64 to f32
 return %0 : f32 }
func.func @uitofp7(%a: i64) -> f32 { %0 = arith.uitofp %a : i64 to f32
 return %0 : f32 }
func.func @fptosi8(%a: f32) -> i64 { %0 = arith.fptosi %a : f32 to i64
 return %0 : i64 }
func.func @fptoui9(%a: f32) -> i64 { %0 = arith.fptoui %a : f32 to i64
 return %0 : i64 }
func.func @p(%a: i64) { vector.print %a : i64
 return }
func.func @memory(%a: i64, %i: index) -> i64 {
  %m = memref.alloc() : memref<4xi64>
  memref.store %a, %m[%i] : memref<4xi64>
  %0 = memref.load %m[%i] : memref<4xi64>
  %1 = func.call @addi(%0, %a) : (i64, i64) -> i64
  return %1 : i64
}
