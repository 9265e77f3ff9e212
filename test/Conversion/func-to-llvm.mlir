// RUN: gpuopt %s --split-input-file -convert-func-to-llvm | FileCheck %s

// CHECK-LABEL: llvm.func @descriptor_is_packed_once(
// CHECK-SAME: %[[ALLOCATED:[^ ]*]]: !llvm.ptr, %{{[^ ]*}}: !llvm.ptr, %{{[^ ]*}}: i64)
// CHECK-NEXT: llvm.mlir.poison
// CHECK-NEXT: llvm.insertvalue %[[ALLOCATED]]
// CHECK-NEXT: llvm.insertvalue
// CHECK-NEXT: %[[PACKED:.*]] = llvm.insertvalue
// CHECK-NEXT: %[[OLD:.*]] = builtin.unrealized_conversion_cast %[[PACKED]]
// CHECK-NEXT: %[[X:.*]] = memref.load %[[OLD]][]
// CHECK: llvm.insertvalue %[[X]], %{{.*}}[0]
// CHECK: %[[BOTH:.*]] = llvm.insertvalue %[[PACKED]], %{{.*}}[1]
// CHECK: llvm.return %[[BOTH]]
func.func @descriptor_is_packed_once(%a: memref<f32>) -> (f32, memref<f32>) {
  %0 = memref.load %a[] : memref<f32>
  return %0, %a : f32, memref<f32>
}

// -----

// CHECK-LABEL: llvm.func @bare(%{{.*}}: !llvm.ptr)
// CHECK: %[[ALIGNED:.*]] = llvm.extractvalue %{{.*}}[1]
// CHECK: llvm.call @bare(%[[ALIGNED]])
func.func @bare(%a: memref<3xf32>) attributes {llvm.bareptr} {
  call @bare(%a) : (memref<3xf32>) -> ()
  return
}

// -----

// CHECK-LABEL: llvm.func private @in_c(
// CHECK: %[[SLOT:.*]] = llvm.alloca
// CHECK: llvm.call @_mlir_ciface_in_c(%[[SLOT]]) : (!llvm.ptr) -> i64
// CHECK: llvm.func @_mlir_ciface_in_c(!llvm.ptr) -> i64
func.func private @in_c(memref<?xf32>) -> index attributes {llvm.emit_c_interface}

// -----

// CHECK-LABEL: llvm.func @unranked_result_outlives_the_frame(
// CHECK: %[[HEAP:.*]] = llvm.call @malloc
// CHECK: "llvm.intr.memcpy"(%[[HEAP]],
// CHECK: %[[COPY:.*]] = llvm.insertvalue %[[HEAP]]
// CHECK: llvm.return %[[COPY]]
func.func @unranked_result_outlives_the_frame(%a: memref<*xf32>) -> memref<*xf32> {
  return %a : memref<*xf32>
}

// -----

// CHECK: llvm.func @index_from_layout(i16, !llvm.array<2 x vector<3xi16>>)
module attributes {dlti.dl_spec = #dlti.dl_spec<index = 16 : i32>} {
  func.func private @index_from_layout(index, vector<2x3xindex>)
}
