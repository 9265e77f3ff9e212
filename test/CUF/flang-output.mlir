// RUN: gpuopt %S/Inputs/mixed_data.hlfir.mlir > %t
// RUN: gpuopt %t --mlir-print-op-generic | gpuopt | diff - %t
// RUN: gpuopt %S/Inputs/edge_arg_ref.fir.mlir -cuf-predefined-var-to-gpu | FileCheck %s

// From `call put(a, threadIdx%x)`.
// CHECK-LABEL: func.func @_QMedge_arg_ref_mPk
// CHECK-NEXT: %[[TEMP:.*]] = fir.alloca i32
// CHECK: %[[TID:.*]] = nvvm.read.ptx.sreg.tid.x
// CHECK-NEXT: %[[ID:.*]] = arith.addi %[[TID]]
// CHECK-NOT: fir.address_of
// CHECK: fir.store %[[ID]] to %[[TEMP]]
// CHECK-NEXT: fir.call @_QMedge_arg_ref_mPput(%{{.*}}, %[[TEMP]])
