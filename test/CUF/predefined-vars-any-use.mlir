// RUN: gpuopt %s -cuf-predefined-var-to-gpu --split-input-file --verify-diagnostics | FileCheck %s
// DIFFERS: fir-opt crashes on a use that is not a load of a field, and misses nested regions and HLFIR.

!dim3 = !fir.type<_QM__fortran_builtinsT__builtin_dim3{x:i32,y:i32,z:i32}>

// CHECK-LABEL: func.func @field_by_reference
// CHECK-NEXT: %[[TEMP:.*]] = fir.alloca i32
// CHECK: %[[TID:.*]] = nvvm.read.ptx.sreg.tid.x
// CHECK-NEXT: %[[ID:.*]] = arith.addi %[[TID]]
// CHECK: fir.store %[[ID]] to %[[TEMP]]
// CHECK-NEXT: fir.call @show(%[[TEMP]])
func.func @field_by_reference() attributes {cuf.proc_attr = #cuf.cuda_proc<global>} {
  %a = fir.address_of(@_QM__fortran_builtinsE__builtin_threadidx) : !fir.ref<!dim3>
  %d = fir.declare %a {uniq_name = "_QM__fortran_builtinsE__builtin_threadidx"} : (!fir.ref<!dim3>) -> !fir.ref<!dim3>
  %p = fir.coordinate_of %d, x : (!fir.ref<!dim3>) -> !fir.ref<i32>
  fir.call @show(%p) : (!fir.ref<i32>) -> ()
  return
}

// CHECK-LABEL: func.func @whole_by_reference
// CHECK-NEXT: %[[TEMP:.*]] = fir.alloca !fir.type
// CHECK: %[[X:.*]] = nvvm.read.ptx.sreg.nctaid.x
// CHECK: %[[Z:.*]] = nvvm.read.ptx.sreg.nctaid.z
// CHECK: %[[PX:.*]] = fir.coordinate_of %[[TEMP]], x
// CHECK-NEXT: fir.store %[[X]] to %[[PX]]
// CHECK: %[[PZ:.*]] = fir.coordinate_of %[[TEMP]], z
// CHECK-NEXT: fir.store %[[Z]] to %[[PZ]]
// CHECK-NEXT: fir.call @show_all(%[[TEMP]])
func.func @whole_by_reference() attributes {cuf.proc_attr = #cuf.cuda_proc<device>} {
  %a = fir.address_of(@_QM__fortran_builtinsE__builtin_griddim) : !fir.ref<!dim3>
  fir.call @show_all(%a) : (!fir.ref<!dim3>) -> ()
  return
}

// CHECK-LABEL: func.func @declared_in_a_region
// CHECK: %[[TID:.*]] = nvvm.read.ptx.sreg.tid.z
// CHECK-NEXT: %[[ID:.*]] = arith.addi %[[TID]]
// CHECK: fir.if
// CHECK-NEXT: fir.store %[[ID]] to %arg0
func.func @declared_in_a_region(%out: !fir.ref<i32>, %go: i1) attributes {cuf.proc_attr = #cuf.cuda_proc<global>} {
  fir.if %go {
    %a = fir.address_of(@_QM__fortran_builtinsE__builtin_threadidx) : !fir.ref<!dim3>
    %d = fir.declare %a {uniq_name = "_QM__fortran_builtinsE__builtin_threadidx"} : (!fir.ref<!dim3>) -> !fir.ref<!dim3>
    %p = fir.coordinate_of %d, z : (!fir.ref<!dim3>) -> !fir.ref<i32>
    %v = fir.load %p : !fir.ref<i32>
    fir.store %v to %out : !fir.ref<i32>
  }
  return
}

// CHECK-LABEL: func.func @hlfir
// CHECK: %[[DIM:.*]] = nvvm.read.ptx.sreg.ntid.z
// CHECK-NEXT: return %[[DIM]]
func.func @hlfir() -> i32 attributes {cuf.proc_attr = #cuf.cuda_proc<device>} {
  %a = fir.address_of(@_QM__fortran_builtinsE__builtin_blockdim) : !fir.ref<!dim3>
  %d:2 = hlfir.declare %a {uniq_name = "_QM__fortran_builtinsE__builtin_blockdim"} : (!fir.ref<!dim3>) -> (!fir.ref<!dim3>, !fir.ref<!dim3>)
  %p = hlfir.designate %d#0{"z"} : (!fir.ref<!dim3>) -> !fir.ref<i32>
  %v = fir.load %p : !fir.ref<i32>
  return %v : i32
}

// -----

func.func @not_a_dim3() attributes {cuf.proc_attr = #cuf.cuda_proc<device>} {
  // expected-error @below {{must give a reference to a record of three i32 fields}}
  %a = fir.address_of(@_QM__fortran_builtinsE__builtin_blockdim) : !fir.ref<f32>
  %v = fir.load %a : !fir.ref<f32>
  return
}
