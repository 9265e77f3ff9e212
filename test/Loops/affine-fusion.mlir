// RUN: gpuopt %s -affine-loop-fusion --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: @through_one_cell
// CHECK: %[[CELL:.*]] = memref.alloc() : memref<1x1xf32>
// CHECK-NEXT: affine.for %[[I:.*]] = 0 to 6
// CHECK-NEXT: affine.for %[[J:.*]] = 0 to 8
// CHECK-NEXT: affine.load %{{.*}}[%[[J]], %[[I]]]
// CHECK-NEXT: affine.store %{{.*}}, %[[CELL]][0, 0]
// CHECK-NEXT: affine.load %[[CELL]][0, 0]
// CHECK-NOT: affine.for
func.func @through_one_cell(%in: memref<8x6xf32>, %out: memref<6x8xf32>) {
  %mid = memref.alloc() : memref<8x6xf32>
  affine.for %i = 0 to 8 {
    affine.for %j = 0 to 6 {
      %v = affine.load %in[%i, %j] : memref<8x6xf32>
      affine.store %v, %mid[%i, %j] : memref<8x6xf32>
    }
  }
  affine.for %i = 0 to 6 {
    affine.for %j = 0 to 8 {
      %v = affine.load %mid[%j, %i] : memref<8x6xf32>
      affine.store %v, %out[%i, %j] : memref<6x8xf32>
    }
  }
  return
}

// The caller sees all of the first array, so its writer stays.
// CHECK-LABEL: @source_stays
// CHECK: affine.for %{{.*}} = 0 to 12
// CHECK: affine.for %{{.*}} = 0 to 5
// CHECK-NEXT: affine.store {{.*}} memref<1xi32>
func.func @source_stays(%all: memref<12xi32>, %some: memref<5xi32>, %x: i32) {
  affine.for %i = 0 to 12 {
    affine.store %x, %all[%i] : memref<12xi32>
  }
  affine.for %i = 0 to 5 {
    %v = affine.load %all[%i] : memref<12xi32>
    affine.store %v, %some[%i] : memref<5xi32>
  }
  return
}

// CHECK-LABEL: @costs_too_much
// CHECK: affine.for %{{.*}} = 0 to 40
// CHECK: affine.for %{{.*}} = 0 to 32
// CHECK-NEXT: affine.load
func.func @costs_too_much(%out: memref<32xi32>, %x: i32) {
  %mid = memref.alloc() : memref<40xi32>
  affine.for %i = 0 to 40 {
    affine.store %x, %mid[%i] : memref<40xi32>
  }
  affine.for %i = 0 to 32 {
    %a = affine.load %mid[%i] : memref<40xi32>
    %b = affine.load %mid[%i + 8] : memref<40xi32>
    affine.store %b, %out[%i] : memref<32xi32>
  }
  return
}

// CHECK-LABEL: @siblings
// CHECK: affine.for
// CHECK-NOT: affine.for
// CHECK: return
func.func @siblings(%in: memref<9xi32>, %first: memref<9xi32>, %second: memref<9xi32>) {
  affine.for %i = 0 to 9 {
    %v = affine.load %in[%i] : memref<9xi32>
    affine.store %v, %first[%i] : memref<9xi32>
  }
  affine.for %i = 0 to 9 {
    %v = affine.load %in[%i] : memref<9xi32>
    affine.store %v, %second[%i] : memref<9xi32>
  }
  return
}
