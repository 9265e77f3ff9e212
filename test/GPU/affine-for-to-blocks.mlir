// RUN: gpuopt %s --pass-pipeline="builtin.module(func.func(convert-affine-for-to-gpu{gpu-block-dims=1 gpu-thread-dims=0}))" --mlir-print-local-scope 2> %t | FileCheck %s
// RUN: FileCheck %s --check-prefix=HINT < %t
// RUN: grep -c warning: %t | FileCheck %s --check-prefix=TOTAL
// DIFFERS: mlir-opt maps loops whose iterations race, and those that are too large to launch.
// TOTAL: {{^}}6{{$}}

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

// CHECK-LABEL: @total
// CHECK-NOT: gpu.launch
// HINT: warning: this loop stays on the host: mapping it to block_x is a data race: one iteration writes a cell that another uses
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

// HINT: warning: {{.*}} one iteration writes a cell that another uses
func.func @overlapping_windows(%m: memref<16xi32>) {
  affine.for %i = 0 to 12 step 3 {
    affine.for %j = 0 to 4 {
      %v = affine.load %m[%i + %j] : memref<16xi32>
      %w = arith.addi %v, %v : i32
      affine.store %w, %m[%i + %j] : memref<16xi32>
    }
  }
  return
}

// HINT: warning: {{.*}} may be a data race: two iterations may touch one cell
func.func @scatter(%m: memref<16xindex>, %at: memref<16xindex>) {
  affine.for %i = 0 to 16 {
    %k = affine.load %at[%i] : memref<16xindex>
    memref.store %i, %m[%k] : memref<16xindex>
  }
  return
}

func.func private @log(index)

// HINT: warning: {{.*}} may be a data race: it is not known what 'func.call' touches
func.func @calls(%m: memref<16xindex>) {
  affine.for %i = 0 to 16 {
    func.call @log(%i) : (index) -> ()
  }
  return
}

// HINT: warning: this loop stays on the host: 4294967296 iterations exceed the limit
func.func @too_many_blocks(%m: memref<?xi32>, %z: i32) {
  affine.for %i = 0 to 4294967296 {
    affine.store %z, %m[%i] : memref<?xi32>
  }
  return
}

// CHECK-LABEL: @adjacent_windows
// CHECK: gpu.launch
func.func @adjacent_windows(%m: memref<16xi32>) {
  affine.for %i = 0 to 16 step 4 {
    affine.for %j = 0 to 4 {
      %v = affine.load %m[%i + %j] : memref<16xi32>
      %w = arith.addi %v, %v : i32
      affine.store %w, %m[%i + %j] : memref<16xi32>
    }
  }
  return
}

// CHECK-LABEL: @odd_to_even
// CHECK: gpu.launch
// HINT-NOT: warning
func.func @odd_to_even(%m: memref<16xi32>) {
  affine.for %i = 0 to 16 step 2 {
    %v = affine.load %m[%i + 1] : memref<16xi32>
    affine.store %v, %m[%i] : memref<16xi32>
  }
  return
}

func.func private @square(%x: index) -> index {
  %y = arith.muli %x, %x : index
  return %y : index
}

// CHECK-LABEL: @histogram
// CHECK: gpu.launch
func.func @histogram(%bins: memref<?xi32>, %one: i32) {
  affine.for %i = 0 to 16 {
    %k = func.call @square(%i) : (index) -> index
    %old = memref.atomic_rmw addi %one, %bins[%k] : (i32, memref<?xi32>) -> i32
  }
  return
}
