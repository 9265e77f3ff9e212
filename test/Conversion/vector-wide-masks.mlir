// RUN: gpuopt %s -convert-vector-to-llvm | FileCheck %s
// RUN: gpuopt-run %s | FileCheck %s --check-prefix=OUT --match-full-lines
// RUN: %if mlir-runner %{ gpuopt %s -convert-vector-to-llvm -convert-gpu-to-llvm | %runner | FileCheck %s --check-prefix=OUT --match-full-lines %}
// DIFFERS: mlir-opt cuts a mask's bound to 32 bits.

// CHECK-LABEL: @bound_that_fits
// CHECK-NOT: arith.minsi
func.func @bound_that_fits(%small: i32) -> vector<4xi1> {
  %n = arith.index_cast %small : i32 to index
  %m = vector.create_mask %n : vector<4xi1>
  return %m : vector<4xi1>
}

// CHECK-LABEL: @ends
// CHECK: %[[AT_MOST:.*]] = arith.minsi %arg0, %c4
// CHECK: %[[CLAMPED:.*]] = arith.maxsi %[[AT_MOST]], %c0
// CHECK: arith.index_cast %[[CLAMPED]] : index to i32
// OUT: 1
// OUT-NEXT: 1
// OUT-NEXT: 0
// OUT-NEXT: 0
// OUT-NEXT: ( -1, -1 )
func.func @ends(%n: index) {
  %m = vector.create_mask %n : vector<4xi1>
  %a = vector.extract %m[0] : i1 from vector<4xi1>
  %b = vector.extract %m[3] : i1 from vector<4xi1>
  vector.print %a : i1
  vector.print %b : i1
  return
}
func.func @main() {
  %big = arith.constant 4294967296 : index
  %low = arith.constant -4294967290 : index
  call @ends(%big) : (index) -> ()
  call @ends(%low) : (index) -> ()
  %cells = memref.get_global @cells : memref<2xi32>
  %far = arith.constant 4294967296 : index
  call @read(%cells, %far) : (memref<2xi32>, index) -> ()
  return
}
memref.global "private" @cells : memref<2xi32> = dense<7>
func.func @read(%m: memref<2xi32>, %at: index) {
  %pad = arith.constant -1 : i32
  %v = vector.transfer_read %m[%at], %pad : memref<2xi32>, vector<2xi32>
  vector.print %v : vector<2xi32>
  return
}
