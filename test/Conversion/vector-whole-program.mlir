// RUN: gpuopt %s -convert-gpu-to-llvm 2>&1 | FileCheck %s --check-prefix=LOWERED
// RUN: gpuopt %s -convert-vector-to-scf | FileCheck %s

// LOWERED-NOT: {{warning|unrealized| vector\.}}
// LOWERED: llvm.func @mask_is_in_memory_order
// LOWERED-NOT: {{warning|unrealized| vector\.}}

// The mask is 2x3 and the vector 3x2, so the rows that are read must be the mask's.
// CHECK-LABEL: @mask_is_in_memory_order
// CHECK: scf.for %{{.*}} = %c0 to %c2
// CHECK: vector.transpose %{{.*}}, [1, 0] : vector<2x3xi32> to vector<3x2xi32>
func.func @mask_is_in_memory_order(%m: memref<4x4x4xi32>, %i: index, %p: i32, %k: vector<2x3xi1>) -> vector<3x2xi32> {
  %0 = vector.transfer_read %m[%i, %i, %i], %p, %k {permutation_map = affine_map<(a, b, c) -> (c, a)>} : memref<4x4x4xi32>, vector<3x2xi32>
  return %0 : vector<3x2xi32>
}

func.func @ops_that_the_standard_passes_leave(%m: memref<8x8xi32>, %i: index, %p: i32, %k: vector<2xi1>) {
  %0 = vector.load %m[%i, %i] : memref<8x8xi32>, vector<2x2xi32>
  %1 = vector.mask %k { vector.transfer_read %m[%i, %i], %p : memref<8x8xi32>, vector<2xi32> } : vector<2xi1> -> vector<2xi32>
  %2 = vector.multi_reduction <maxsi>, %0, %1 [1] : vector<2x2xi32> to vector<2xi32>
  %3:2 = vector.scan <add>, %0, %2 {inclusive = false, reduction_dim = 0} : vector<2x2xi32>, vector<2xi32>
  %4 = vector.extract %3#0[%i] : vector<2xi32> from vector<2x2xi32>
  %5 = vector.insert %4, %0[%i] : vector<2xi32> into vector<2x2xi32>
  vector.store %5, %m[%i, %i] : memref<8x8xi32>, vector<2x2xi32>
  return
}
