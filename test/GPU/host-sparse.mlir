// RUN: gpuopt %s -gpu-to-llvm | FileCheck %s
// RUN: gpuopt %s --verify-roundtrip -o %t

// Each sparse op becomes one call of the runtime, with the stream as its last argument.

// CHECK-LABEL: @formats(
// CHECK-SAME: %[[N:[^:]*]]:
// CHECK: %[[STREAM:.*]] = llvm.call @mgpuStreamCreate()
// CHECK: %[[GEP:.*]] = llvm.getelementptr %{{.*}}[%[[N]]]
// CHECK: %[[PTRTOINT:.*]] = llvm.ptrtoint %[[GEP]] : !llvm.ptr to i64
// CHECK: llvm.call @mgpuMemAlloc(%[[PTRTOINT]], %[[STREAM]], %{{.*}})
// CHECK: %[[GEP_2:.*]] = llvm.getelementptr %{{.*}}[%[[N]]]
// CHECK: %[[PTRTOINT_2:.*]] = llvm.ptrtoint %[[GEP_2]] : !llvm.ptr to i64
// CHECK: llvm.call @mgpuMemAlloc(%[[PTRTOINT_2]], %[[STREAM]], %{{.*}})
// CHECK: %[[COO:.*]] = llvm.call @mgpuCreateCoo(%[[N]], %[[N]], %[[N]], %{{.*}}, %{{.*}}, %{{.*}}, %{{.*}}, %{{.*}}, %[[STREAM]])
// CHECK: llvm.call @mgpuCreateCooAoS(%[[N]], %[[N]], %[[N]], %{{.*}}, %{{.*}}, %{{.*}}, %{{.*}}, %[[STREAM]])
// CHECK: %[[CSC:.*]] = llvm.call @mgpuCreateCsc(%[[N]], %[[N]], %[[N]], %{{.*}}, %{{.*}}, %{{.*}}, %{{.*}}, %{{.*}}, %{{.*}}, %[[STREAM]])
// CHECK: llvm.call @mgpuCreateBsr(%[[N]], %[[N]], %[[N]], %[[N]], %[[N]], %{{.*}}, %{{.*}}, %{{.*}}, %{{.*}}, %{{.*}}, %{{.*}}, %[[STREAM]])
// CHECK: %[[ALLOCA:.*]] = llvm.alloca %{{.*}} x i64 {alignment = 16 : i64}
// CHECK: %[[GEP_3:.*]] = llvm.getelementptr %[[ALLOCA]][%{{.*}}]
// CHECK: %[[GEP_4:.*]] = llvm.getelementptr %[[ALLOCA]][%{{.*}}]
// CHECK: %[[GEP_5:.*]] = llvm.getelementptr %[[ALLOCA]][%{{.*}}]
// CHECK: llvm.call @mgpuSpMatGetSize(%[[CSC]], %[[GEP_3]], %[[GEP_4]], %[[GEP_5]], %[[STREAM]])
// CHECK: llvm.load %[[GEP_3]] : !llvm.ptr -> i64
// CHECK: llvm.load %[[GEP_4]] : !llvm.ptr -> i64
// CHECK: llvm.load %[[GEP_5]] : !llvm.ptr -> i64
// CHECK: llvm.call @mgpuDestroySpMat(%[[COO]], %[[STREAM]])
// CHECK: llvm.call @mgpuStreamSynchronize(%[[STREAM]])
// CHECK: llvm.call @mgpuStreamDestroy(%[[STREAM]])
// CHECK: llvm.return
func.func @formats(%n: index) {
  %t = gpu.wait async
  %ids, %t0 = gpu.alloc async [%t] (%n) : memref<?xindex>
  %vs, %t1 = gpu.alloc async [%t0] (%n) : memref<?xf64>
  %coo, %t2 = gpu.create_coo async [%t1] %n, %n, %n, %ids, %ids, %vs : memref<?xindex>, memref<?xindex>, memref<?xf64>
  %aos, %t3 = gpu.create_coo_aos async [%t2] %n, %n, %n, %ids, %vs : memref<?xindex>, memref<?xf64>
  %csc, %t4 = gpu.create_csc async [%t3] %n, %n, %n, %ids, %ids, %vs : memref<?xindex>, memref<?xindex>, memref<?xf64>
  %bsr, %t5 = gpu.create_bsr async [%t4] %n, %n, %n, %n, %n, %ids, %ids, %vs : memref<?xindex>, memref<?xindex>, memref<?xf64>
  %rows, %columns, %stored, %t6 = gpu.spmat_get_size async [%t5] %csc
  %t7 = gpu.destroy_sp_mat async [%t6] %coo
  gpu.wait [%t7]
  return
}

// CHECK-LABEL: @products_with_dense(
// CHECK-SAME: %[[N:[^:]*]]:
// CHECK: %[[STREAM:.*]] = llvm.call @mgpuStreamCreate()
// CHECK: %[[GEP:.*]] = llvm.getelementptr %{{.*}}[%[[N]]]
// CHECK: %[[PTRTOINT:.*]] = llvm.ptrtoint %[[GEP]] : !llvm.ptr to i64
// CHECK: llvm.call @mgpuMemAlloc(%[[PTRTOINT]], %[[STREAM]], %{{.*}})
// CHECK: %[[GEP_2:.*]] = llvm.getelementptr %{{.*}}[%[[N]]]
// CHECK: %[[PTRTOINT_2:.*]] = llvm.ptrtoint %[[GEP_2]] : !llvm.ptr to i64
// CHECK: llvm.call @mgpuMemAlloc(%[[PTRTOINT_2]], %[[STREAM]], %{{.*}})
// CHECK: %[[CSR:.*]] = llvm.call @mgpuCreateCsr(%[[N]], %[[N]], %[[N]], %{{.*}}, %{{.*}}, %{{.*}}, %{{.*}}, %{{.*}}, %{{.*}}, %[[STREAM]])
// CHECK: %[[DN_VEC:.*]] = llvm.call @mgpuCreateDnVec(%[[N]], %{{.*}}, %{{.*}}, %[[STREAM]])
// CHECK: %[[DN_MAT:.*]] = llvm.call @mgpuCreateDnMat(%[[N]], %[[N]], %{{.*}}, %{{.*}}, %[[STREAM]])
// CHECK: llvm.call @mgpuSpMVBufferSize(%{{.*}}, %[[CSR]], %[[DN_VEC]], %[[DN_VEC]], %{{.*}}, %[[STREAM]])
// CHECK: llvm.call @mgpuSpMMBufferSize(%{{.*}}, %{{.*}}, %[[CSR]], %[[DN_MAT]], %[[DN_MAT]], %{{.*}}, %[[STREAM]])
// CHECK: llvm.call @mgpuSpMM(%{{.*}}, %{{.*}}, %[[CSR]], %[[DN_MAT]], %[[DN_MAT]], %{{.*}}, %{{.*}}, %[[STREAM]])
// CHECK: llvm.call @mgpuSDDMMBufferSize(%{{.*}}, %{{.*}}, %[[DN_MAT]], %[[DN_MAT]], %[[CSR]], %{{.*}}, %[[STREAM]])
// CHECK: llvm.call @mgpuSDDMM(%{{.*}}, %{{.*}}, %[[DN_MAT]], %[[DN_MAT]], %[[CSR]], %{{.*}}, %{{.*}}, %[[STREAM]])
// CHECK: llvm.call @mgpuStreamSynchronize(%[[STREAM]])
// CHECK: llvm.call @mgpuStreamDestroy(%[[STREAM]])
// CHECK: llvm.return
func.func @products_with_dense(%n: index) {
  %t = gpu.wait async
  %ids, %t0 = gpu.alloc async [%t] (%n) : memref<?xi32>
  %vs, %t1 = gpu.alloc async [%t0] (%n) : memref<?xf32>
  %a, %t2 = gpu.create_csr async [%t1] %n, %n, %n, %ids, %ids, %vs : memref<?xi32>, memref<?xi32>, memref<?xf32>
  %x, %t3 = gpu.create_dn_tensor async [%t2] %vs, %n : index into memref<?xf32>
  %b, %t4 = gpu.create_dn_tensor async [%t3] %vs, %n, %n : index, index into memref<?xf32>
  %for_mv, %t5 = gpu.spmv_buffer_size async [%t4] %a{TRANSPOSE}, %x, %x into f32
  %for_mm, %t6 = gpu.spmm_buffer_size async [%t5] %a, %b{TRANSPOSE}, %b : index into f32
  %t7 = gpu.spmm async [%t6] %a, %b, %b, %vs : memref<?xf32> into f32
  %for_sampled, %t8 = gpu.sddmm_buffer_size async [%t7] %b, %b, %a into f32
  %t9 = gpu.sddmm async [%t8] %b, %b{CONJUGATE_TRANSPOSE}, %a, %vs : memref<?xf32> into f32
  gpu.wait [%t9]
  return
}

// CHECK-LABEL: @product_of_two_sparse(
// CHECK-SAME: %[[N:[^:]*]]:
// CHECK: %[[STREAM:.*]] = llvm.call @mgpuStreamCreate()
// CHECK: %[[GEP:.*]] = llvm.getelementptr %{{.*}}[%[[N]]]
// CHECK: %[[PTRTOINT:.*]] = llvm.ptrtoint %[[GEP]] : !llvm.ptr to i64
// CHECK: llvm.call @mgpuMemAlloc(%[[PTRTOINT]], %[[STREAM]], %{{.*}})
// CHECK: %[[GEP_2:.*]] = llvm.getelementptr %{{.*}}[%[[N]]]
// CHECK: %[[PTRTOINT_2:.*]] = llvm.ptrtoint %[[GEP_2]] : !llvm.ptr to i64
// CHECK: llvm.call @mgpuMemAlloc(%[[PTRTOINT_2]], %[[STREAM]], %{{.*}})
// CHECK: %[[CSR:.*]] = llvm.call @mgpuCreateCsr(%[[N]], %[[N]], %[[N]], %{{.*}}, %{{.*}}, %{{.*}}, %{{.*}}, %{{.*}}, %{{.*}}, %[[STREAM]])
// CHECK: %[[SP_GEMMDESCR:.*]] = llvm.call @mgpuSpGEMMCreateDescr(%[[STREAM]])
// CHECK: %[[SP_GEMMWORK_ESTIMATION:.*]] = llvm.call @mgpuSpGEMMWorkEstimation(%[[SP_GEMMDESCR]], %{{.*}}, %{{.*}}, %[[CSR]], %[[CSR]], %[[CSR]], %{{.*}}, %[[N]], %{{.*}}, %[[STREAM]])
// CHECK: llvm.call @mgpuSpGEMMCompute(%[[SP_GEMMDESCR]], %{{.*}}, %{{.*}}, %[[CSR]], %[[CSR]], %[[CSR]], %{{.*}}, %[[SP_GEMMWORK_ESTIMATION]], %{{.*}}, %[[STREAM]])
// CHECK: llvm.call @mgpuSetCsrPointers(%[[CSR]], %{{.*}}, %{{.*}}, %{{.*}}, %[[STREAM]])
// CHECK: llvm.call @mgpuSpGEMMCopy(%[[SP_GEMMDESCR]], %{{.*}}, %{{.*}}, %[[CSR]], %[[CSR]], %[[CSR]], %{{.*}}, %[[STREAM]])
// CHECK: llvm.call @mgpuSpGEMMDestroyDescr(%[[SP_GEMMDESCR]], %[[STREAM]])
// CHECK: llvm.call @mgpuStreamSynchronize(%[[STREAM]])
// CHECK: llvm.call @mgpuStreamDestroy(%[[STREAM]])
// CHECK: llvm.return
func.func @product_of_two_sparse(%n: index) {
  %t = gpu.wait async
  %ids, %t0 = gpu.alloc async [%t] (%n) : memref<?xi32>
  %vs, %t1 = gpu.alloc async [%t0] (%n) : memref<?xf32>
  %a, %t2 = gpu.create_csr async [%t1] %n, %n, %n, %ids, %ids, %vs : memref<?xi32>, memref<?xi32>, memref<?xf32>
  %state, %t3 = gpu.spgemm_create_descr async [%t2]
  %room, %t4 = gpu.spgemm_work_estimation_or_compute async [%t3]{WORK_ESTIMATION} %a, %a, %a, %state, %n, %vs : f32 into memref<?xf32>
  %more, %t5 = gpu.spgemm_work_estimation_or_compute async [%t4]{COMPUTE} %a, %a, %a, %state, %room, %vs : f32 into memref<?xf32>
  %t6 = gpu.set_csr_pointers async [%t5] %a, %ids, %ids, %vs : memref<?xi32>, memref<?xi32>, memref<?xf32>
  %t7 = gpu.spgemm_copy async [%t6] %a, %a, %a, %state : f32
  %t8 = gpu.spgemm_destroy_descr async [%t7] %state
  gpu.wait [%t8]
  return
}

// CHECK-LABEL: @two_of_four(
// CHECK-SAME: %[[N:[^:]*]]:
// CHECK: %[[STREAM:.*]] = llvm.call @mgpuStreamCreate()
// CHECK: %[[GEP:.*]] = llvm.getelementptr %{{.*}}[%[[N]]]
// CHECK: %[[PTRTOINT:.*]] = llvm.ptrtoint %[[GEP]] : !llvm.ptr to i64
// CHECK: llvm.call @mgpuMemAlloc(%[[PTRTOINT]], %[[STREAM]], %{{.*}})
// CHECK: %[[ALLOCA:.*]] = llvm.alloca %{{.*}} x i8 {alignment = 16 : i64}
// CHECK: %[[BITCAST:.*]] = llvm.bitcast %[[ALLOCA]] : !llvm.ptr to !llvm.ptr
// CHECK: llvm.call @mgpuCusparseLtCreate2To4SpMat(%[[BITCAST]], %[[N]], %[[N]], %{{.*}}, %{{.*}}, %[[STREAM]])
// CHECK: %[[ALLOCA_2:.*]] = llvm.alloca %{{.*}} x i8 {alignment = 16 : i64}
// CHECK: %[[BITCAST_2:.*]] = llvm.bitcast %[[ALLOCA_2]] : !llvm.ptr to !llvm.ptr
// CHECK: llvm.call @mgpuCreateCuSparseLtDnMat(%[[BITCAST_2]], %[[N]], %[[N]], %{{.*}}, %{{.*}}, %[[STREAM]])
// CHECK: %[[ALLOCA_3:.*]] = llvm.alloca %{{.*}} x !llvm.ptr {alignment = 16 : i64}
// CHECK: llvm.call @mgpuCuSparseLtSpMMBufferSize(%[[ALLOCA_3]], %{{.*}}, %{{.*}}, %[[BITCAST]], %[[BITCAST_2]], %[[BITCAST_2]], %{{.*}}, %{{.*}}, %[[STREAM]])
// CHECK: %[[GEP_2:.*]] = llvm.getelementptr %[[ALLOCA_3]][%{{.*}}]
// CHECK: %[[GEP_3:.*]] = llvm.getelementptr %[[ALLOCA_3]][%{{.*}}]
// CHECK: llvm.load %[[ALLOCA_3]] : !llvm.ptr -> i64
// CHECK: llvm.load %[[GEP_2]] : !llvm.ptr -> i64
// CHECK: llvm.load %[[GEP_3]] : !llvm.ptr -> i64
// CHECK: llvm.call @mgpuCuSparseLtSpMM(%[[BITCAST]], %[[BITCAST_2]], %[[BITCAST_2]], %{{.*}}, %{{.*}}, %{{.*}}, %[[STREAM]])
// CHECK: llvm.call @mgpuDestroyCuSparseLtSpMat(%[[BITCAST]], %[[STREAM]])
// CHECK: llvm.call @mgpuDestroyCuSparseLtDnMat(%[[BITCAST_2]], %[[STREAM]])
// CHECK: llvm.call @mgpuStreamSynchronize(%[[STREAM]])
// CHECK: llvm.call @mgpuStreamDestroy(%[[STREAM]])
// CHECK: llvm.return
func.func @two_of_four(%n: index) {
  %t = gpu.wait async
  %vs, %t0 = gpu.alloc async [%t] (%n) : memref<?xf16>
  %a, %t1 = gpu.create_2to4_spmat async [%t0]{PRUNE_ONLY} %n, %n, %vs : memref<?xf16>
  %b, %t2 = gpu.create_dn_tensor async [%t1] %vs, %n, %n : index, index into memref<?xf16>
  %sizes:3, %t3 = gpu.spmm_buffer_size async [%t2] %a, %b, %b : index, index, index into f16
  %t4 = gpu.spmm async [%t3] %a, %b, %b, %vs, %vs, %vs : memref<?xf16>, memref<?xf16>, memref<?xf16> into f16
  %t5 = gpu.destroy_sp_mat async [%t4] %a
  %t6 = gpu.destroy_dn_tensor async [%t5] %b
  gpu.wait [%t6]
  return
}
