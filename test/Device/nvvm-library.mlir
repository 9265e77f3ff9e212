// RUN: gpuopt %s -convert-gpu-to-nvvm | FileCheck %s

gpu.module @m {
  // The library stores both results, and has no function for halves.
  // CHECK-LABEL: @sine_and_cosine(
  // CHECK-SAME: %[[X:[^:]*]]:
  // CHECK-NEXT: %[[C1:.*]] = llvm.mlir.constant(1 : i32) : i32
  // CHECK-NEXT: %[[ALLOCA:.*]] = llvm.alloca %[[C1]] x f32 : (i32) -> !llvm.ptr
  // CHECK-NEXT: %[[ALLOCA_2:.*]] = llvm.alloca %[[C1]] x f32 : (i32) -> !llvm.ptr
  // CHECK-NEXT: %[[FPEXT:.*]] = llvm.fpext %[[X]] : f16 to f32
  // CHECK-NEXT: llvm.call @__nv_sincosf(%[[FPEXT]], %[[ALLOCA]], %[[ALLOCA_2]]) : (f32, !llvm.ptr, !llvm.ptr) -> ()
  // CHECK-NEXT: %[[LOAD:.*]] = llvm.load %[[ALLOCA]] : !llvm.ptr -> f32
  // CHECK-NEXT: %[[LOAD_2:.*]] = llvm.load %[[ALLOCA_2]] : !llvm.ptr -> f32
  // CHECK-NEXT: llvm.fptrunc %[[LOAD]] : f32 to f16
  // CHECK-NEXT: %[[FPTRUNC:.*]] = llvm.fptrunc %[[LOAD_2]] : f32 to f16
  // CHECK-NEXT: llvm.return %[[FPTRUNC]]
  func.func @sine_and_cosine(%x: f16) -> f16 {
    %sin, %cos = math.sincos %x : f16
    return %cos : f16
  }

  // CHECK-LABEL: @magnitude(
  // CHECK-SAME: %[[X:[^:]*]]:
  // CHECK-NEXT: %[[NV_ABS:.*]] = llvm.call @__nv_abs(%[[X]]) : (i32) -> i32
  // CHECK-NEXT: llvm.return %[[NV_ABS]]
  func.func @magnitude(%x: i32) -> i32 {
    %0 = math.absi %x : i32
    return %0 : i32
  }
}
