// RUN: gpuopt %s -cuf-predefined-var-to-gpu | FileCheck %s

!dim3 = !fir.type<_QM__fortran_builtinsT__builtin_dim3{x:i32,y:i32,z:i32}>

// CHECK-LABEL: func.func @ids_count_from_one
// CHECK: %[[ONE:.*]] = arith.constant 1 : i32
// CHECK: %[[TID:.*]] = nvvm.read.ptx.sreg.tid.y
// CHECK-NEXT: %[[ID:.*]] = arith.addi %[[TID]], %[[ONE]]
// CHECK: %[[DIM:.*]] = nvvm.read.ptx.sreg.ntid.z
// CHECK-NEXT: return %[[ID]], %[[DIM]]
func.func @ids_count_from_one() -> (i32, i32) attributes {cuf.proc_attr = #cuf.cuda_proc<host_device>} {
  %0 = fir.address_of(@_QM__fortran_builtinsE__builtin_threadidx) : !fir.ref<!dim3>
  %1 = fir.declare %0 {uniq_name = "_QM__fortran_builtinsE__builtin_threadidx"} : (!fir.ref<!dim3>) -> !fir.ref<!dim3>
  %2 = fir.address_of(@_QM__fortran_builtinsE__builtin_blockdim) : !fir.ref<!dim3>
  %3 = fir.declare %2 {uniq_name = "_QM__fortran_builtinsE__builtin_blockdim"} : (!fir.ref<!dim3>) -> !fir.ref<!dim3>
  %y = fir.coordinate_of %1, y : (!fir.ref<!dim3>) -> !fir.ref<i32>
  %z = fir.coordinate_of %3, z : (!fir.ref<!dim3>) -> !fir.ref<i32>
  %id = fir.load %y : !fir.ref<i32>
  %dim = fir.load %z : !fir.ref<i32>
  return %id, %dim : i32, i32
}

// CHECK-LABEL: func.func @host_code_is_left_alone
// CHECK-NEXT: fir.address_of
// CHECK-NEXT: fir.declare
func.func @host_code_is_left_alone() attributes {cuf.proc_attr = #cuf.cuda_proc<host>} {
  %0 = fir.address_of(@_QM__fortran_builtinsE__builtin_griddim) : !fir.ref<!dim3>
  %1 = fir.declare %0 {uniq_name = "_QM__fortran_builtinsE__builtin_griddim"} : (!fir.ref<!dim3>) -> !fir.ref<!dim3>
  return
}
