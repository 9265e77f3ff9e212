// RUN: gpuopt %s -spirv-attach-target=caps=Kernel,Addresses,Int16 -test-spirv-entry-point-abi -convert-gpu-to-spirv | FileCheck %s
// DIFFERS: mlir-opt miscompiles each of these.

gpu.module @m {
  // CHECK-LABEL: spirv.func @bfloats_are_read_as_sixteen_bits
  gpu.func @bfloats_are_read_as_sixteen_bits(%m: memref<8xbf16>, %i: index) kernel {
    // CHECK: %[[HALVES:.*]] = spirv.Bitcast %{{.*}} to !spirv.ptr<i16, CrossWorkgroup>
    // CHECK: spirv.PtrAccessChain %[[HALVES]]
    // CHECK: spirv.ShiftLeftLogical %{{.*}}, %cst16_i32
    %x = memref.load %m[%i] : memref<8xbf16>
    // CHECK: spirv.Store "CrossWorkgroup" %{{.*}}, %{{.*}} : i16
    memref.store %x, %m[%i] : memref<8xbf16>
    gpu.return
  }

  // CHECK-LABEL: spirv.func @a_loop_may_never_run
  gpu.func @a_loop_may_never_run(%n: index, %start: f32) kernel {
    // CHECK-NEXT: %[[RESULT:.*]] = spirv.Variable
    // CHECK-NEXT: spirv.Store "Function" %[[RESULT]], %arg1
    // CHECK-NEXT: spirv.mlir.loop
    %r = scf.for %i = %n to %n step %n iter_args(%x = %start) -> f32 {
      %y = arith.negf %x : f32
      scf.yield %y : f32
    }
    gpu.return
  }

  // CHECK-LABEL: spirv.func @true_is_minus_one_as_an_index
  gpu.func @true_is_minus_one_as_an_index(%c: i1) kernel {
    // CHECK: spirv.Select %arg0, %cst-1_i32, %cst0_i32
    %i = arith.index_cast %c : i1 to index
    gpu.return
  }

  // CHECK-LABEL: spirv.func @an_offset_counts_once
  gpu.func @an_offset_counts_once(%m: memref<?xf32>, %i: index) kernel {
    %view = memref.reinterpret_cast %m to offset: [2], sizes: [%i], strides: [1]
        : memref<?xf32> to memref<?xf32, strided<[1], offset: 2>>
    // CHECK: %[[AT:.*]] = spirv.IAdd %arg1, %cst2_i32
    // CHECK-NEXT: spirv.PtrAccessChain %arg0[%[[AT]]]
    %x = memref.load %view[%i] : memref<?xf32, strided<[1], offset: 2>>
    gpu.return
  }
}
