// RUN: gpuopt %s -canonicalize | FileCheck %s

// CHECK-LABEL: @outside
// CHECK: %[[ZEROS:.*]] = arith.constant dense<0.000000e+00> : vector<2xf32>
// CHECK-NOT: raw_buffer_store
// CHECK: %[[KEPT:.*]] = amdgpu.raw_buffer_load {boundsCheck = false}
// CHECK-NEXT: return %[[ZEROS]], %[[KEPT]]
func.func @outside(%buffer: memref<2x3xf32>, %x: f32) -> (vector<2xf32>, f32) {
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %0 = amdgpu.raw_buffer_load %buffer[%two, %one] : memref<2x3xf32>, i32, i32 -> vector<2xf32>
  amdgpu.raw_buffer_store {indexOffset = 1 : i32} %x -> %buffer[%one, %two] : f32 -> memref<2x3xf32>, i32, i32
  amdgpu.raw_buffer_atomic_fadd %x -> %buffer[%one, %one] sgprOffset %two : f32 -> memref<2x3xf32>, i32, i32
  %1 = amdgpu.raw_buffer_load {boundsCheck = false} %buffer[%two, %two] : memref<2x3xf32>, i32, i32 -> f32
  return %0, %1 : vector<2xf32>, f32
}

// CHECK-LABEL: @waits
// CHECK-NEXT: amdgpu.lds_barrier
// CHECK-NEXT: amdgpu.memory_counter_wait load(1) store(2) ds(0)
// CHECK-NEXT: amdgpu.sched_barrier allow = <valu|ds_read>
func.func @waits() {
  amdgpu.lds_barrier
  amdgpu.lds_barrier
  amdgpu.memory_counter_wait load(3) ds(0)
  amdgpu.memory_counter_wait store(2) load(1)
  amdgpu.sched_barrier allow = <ds_read | valu>
  return
}

// CHECK-LABEL: @casts
// CHECK-NEXT: amdgpu.gather_to_lds {{.*}} : f32, memref<8xf32>, memref<8xf32, 3>
func.func @casts(%from: memref<8xf32>, %to: memref<8xf32, 3>, %i: index) {
  %any = memref.cast %from : memref<8xf32> to memref<?xf32>
  amdgpu.gather_to_lds %any[%i], %to[%i] : f32, memref<?xf32>, memref<8xf32, 3>
  return
}

// CHECK-LABEL: @scales
// CHECK: %[[A:.*]] = vector.extract_strided_slice %{{.*}} {offsets = [4], sizes = [4]
// CHECK: %[[B:.*]] = vector.extract_strided_slice %{{.*}} {offsets = [6], sizes = [4]
// CHECK: amdgpu.scaled_mfma 16x16x128 (%[[A]][2] * %{{.*}}) * (%[[B]][3] *
!scale = f8E8M0FNU
func.func @scales(%all: vector<2x5x!scale>, %word: vector<4x!scale>, %a: vector<32xf4E2M1FN>, %c: vector<4xf32>) -> vector<4xf32> {
  %first = vector.extract %all[1, 1] : !scale from vector<2x5x!scale>
  %second = vector.extract %all[1, 4] : !scale from vector<2x5x!scale>
  %for_a = vector.insert %first, %word[0] : !scale into vector<4x!scale>
  %for_b = vector.insert %second, %word[0] : !scale into vector<4x!scale>
  %0 = amdgpu.scaled_mfma 16x16x128 (%for_a[0] * %a) * (%for_b[0] * %a) + %c : vector<4x!scale>, vector<32xf4E2M1FN>, vector<4x!scale>, vector<32xf4E2M1FN>, vector<4xf32>
  return %0 : vector<4xf32>
}
