// RUN: gpuopt %s --split-input-file -finalize-memref-to-llvm -convert-func-to-llvm --verify-diagnostics | FileCheck %s
// DIFFERS: mlir-opt makes invalid IR of these, leaves a cast that nothing can remove, or calls `free_0`.

// CHECK-LABEL: @free_in_another_space
// CHECK: %[[GENERIC:.*]] = llvm.addrspacecast %{{.*}} : !llvm.ptr<1> to !llvm.ptr
// CHECK: llvm.call @free(%[[GENERIC]])
func.func @free_in_another_space(%a: memref<f32, 1>) {
  memref.dealloc %a : memref<f32, 1>
  return
}

// -----

// CHECK-LABEL: @floats_are_swapped_as_bits
// CHECK: ^{{.*}}(%[[SEEN:.*]]: f32):
// CHECK: %[[BITS:.*]] = llvm.bitcast %[[SEEN]] : f32 to i32
// CHECK: llvm.cmpxchg %{{.*}}, %[[BITS]],
func.func @floats_are_swapped_as_bits(%a: memref<f32>, %x: f32) {
  %0 = memref.generic_atomic_rmw %a[] : memref<f32> {
  ^bb0(%old: f32):
    %new = llvm.fmul %old, %x : f32
    memref.atomic_yield %new : f32
  }
  return
}

// -----

// CHECK-LABEL: @narrow_shape
// CHECK: %[[SIZE:.*]] = llvm.sext %{{.*}} : i32 to i64
// CHECK: llvm.insertvalue %[[SIZE]], %{{.*}}[3, 0]
func.func @narrow_shape(%a: memref<?x?xf32>, %shape: memref<1xi32>) {
  %0 = memref.reshape %a(%shape) : (memref<?x?xf32>, memref<1xi32>) -> memref<?xf32>
  return
}

// -----

// CHECK: llvm.func @free(!llvm.ptr)
// CHECK: llvm.func @[[OWN:free_[0-9]+]]()
// CHECK: llvm.call @[[OWN]]()
// CHECK: llvm.call @free(%
func.func private @free() {
  return
}
func.func @private_name_gives_way(%a: memref<f32>) {
  call @free() : () -> ()
  memref.dealloc %a : memref<f32>
  return
}

// -----

// expected-error @+1 {{needs the runtime function 'free' of type '!llvm.func<void (ptr)>', but this symbol has that name}}
func.func @free(%a: memref<f32>) {
  memref.dealloc %a : memref<f32>
  return
}

// -----

// CHECK: llvm.call @log(%{{.*}}) vararg(!llvm.func<void (i32, ...)>)
func.func private @log(i32) attributes {func.varargs = true}
func.func @variadic_call(%x: i32) {
  call @log(%x) : (i32) -> ()
  return
}
