// RUN: gpuopt %s -convert-scf-to-cf | FileCheck %s
// RUN: gpuopt-run %s | FileCheck %s --check-prefix=OUT --match-full-lines
// RUN: gpuopt %s -convert-scf-to-cf | gpuopt-run | FileCheck %s --check-prefix=OUT --match-full-lines
// RUN: %if mlir-runner %{ gpuopt %s -convert-scf-to-cf -convert-gpu-to-llvm | %runner | FileCheck %s --check-prefix=OUT --match-full-lines %}
// DIFFERS: mlir-opt cuts the selector and the cases to 32 bits.

// CHECK-LABEL: @wide_case
// CHECK: arith.index_cast %{{.*}} : index to i64
// CHECK: 4294967296: ^bb
func.func @wide_case(%small: i32) {
  %n = arith.index_cast %small : i32 to index
  scf.index_switch %n case 4294967296 { scf.yield } default {}
  return
}

// CHECK-LABEL: @selector_that_fits
// CHECK: cf.switch %{{.*}} : i32
func.func @selector_that_fits(%small: i32) {
  %n = arith.index_cast %small : i32 to index
  scf.index_switch %n case 1 { scf.yield } default {}
  return
}

// CHECK-LABEL: @unsigned_selector
// CHECK: cf.switch %{{.*}} : i64
func.func @unsigned_selector(%small: i32) {
  %n = arith.index_castui %small : i32 to index
  scf.index_switch %n case -1 { scf.yield } default {}
  return
}

// CHECK-LABEL: @pick
// CHECK: cf.switch %{{.*}} : i64
// OUT: 20
func.func @pick(%i: index) -> i32 {
  %r = scf.index_switch %i -> i32
  case 0 {
    %a = arith.constant 10 : i32
    scf.yield %a : i32
  }
  default {
    %b = arith.constant 20 : i32
    scf.yield %b : i32
  }
  return %r : i32
}
func.func @main() {
  %big = arith.constant 4294967296 : index
  %r = call @pick(%big) : (index) -> i32
  vector.print %r : i32
  return
}
