// RUN: gpuopt %s --pass-pipeline="builtin.module(func.func(convert-affine-for-to-gpu{gpu-block-dims=1 gpu-thread-dims=0}))" --mlir-print-local-scope 2> %t | FileCheck %s
// RUN: FileCheck %s --check-prefix=HINT < %t
// RUN: grep -c warning: %t | FileCheck %s --check-prefix=TOTAL
// TOTAL: {{^}}2{{$}}

// CHECK-LABEL: @clear
// CHECK: %[[TILES:.*]] = arith.ceildivsi %{{.*}}, %c8
// CHECK: gpu.launch blocks({{.*}}) in (%{{.*}} = %[[TILES]],
// CHECK: to min affine_map<(d0) -> (d0 + 8, 20)>
func.func @clear(%m: memref<20xi32>, %z: i32) {
  affine.for %t = 0 to 20 step 8 {
    affine.for %i = affine_map<(d0) -> (d0)>(%t) to min affine_map<(d0) -> (d0 + 8, 20)>(%t) {
      memref.store %z, %m[%i] : memref<20xi32>
    }
  }
  return
}

// HINT: warning: mapping this loop to block_x is a data race: every iteration updates the same cell
func.func @total(%m: memref<16xi32>, %acc: memref<i32>) {
  affine.for %i = 0 to 16 {
    %v = memref.load %m[%i] : memref<16xi32>
    %s = memref.load %acc[] : memref<i32>
    %t = arith.addi %s, %v : i32
    memref.store %t, %acc[] : memref<i32>
  }
  return
}

// HINT: warning: {{.*}} one iteration writes a cell that another uses
func.func @shift(%m: memref<16xi32>) {
  affine.for %i = 1 to 16 {
    %v = affine.load %m[%i - 1] : memref<16xi32>
    affine.store %v, %m[%i] : memref<16xi32>
  }
  return
}

// HINT-NOT: warning
func.func @odd_to_even(%m: memref<16xi32>) {
  affine.for %i = 0 to 16 step 2 {
    %v = affine.load %m[%i + 1] : memref<16xi32>
    affine.store %v, %m[%i] : memref<16xi32>
  }
  return
}
