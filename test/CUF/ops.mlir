// RUN: gpuopt %s | FileCheck %s
// RUN: gpuopt %s --mlir-print-op-generic | gpuopt | FileCheck %s

// Ops that Flang emits only for rarer Fortran.
!t = !fir.type<t{x:f32}>
!vector = !fir.box<!fir.array<?xf32>>
!any = !fir.box<!fir.array<*:f32>>

// CHECK-LABEL: @descriptors
// CHECK: fir.rebox_assumed_rank %{{.*}} lbs ones
// CHECK: fir.pack_array %{{.*}} heap whole no_copy
func.func @descriptors(%v: !vector, %any: !any, %held: !fir.ref<!vector>, %text: !fir.boxchar<1>, %p: !fir.boxproc<() -> ()>) {
  %0 = fir.rebox_assumed_rank %any lbs ones : (!any) -> !any
  %1 = fir.box_offset %held base_addr : (!fir.ref<!vector>) -> !fir.llvm_ptr<!fir.ref<!fir.array<?xf32>>>
  %2 = fir.box_rank %any : (!any) -> i32
  %3 = fir.boxchar_len %text : (!fir.boxchar<1>) -> index
  %4 = fir.box_total_elements %v : (!vector) -> index
  %5 = fir.box_typecode %v : (!vector) -> i32
  %6 = fir.boxproc_host %p : (!fir.boxproc<() -> ()>) -> !fir.ref<tuple<i32>>
  %7 = fir.box_tdesc %v : (!vector) -> !fir.tdesc<f32>
  %8 = fir.box_isalloc %v : (!vector) -> i1
  %9 = fir.box_isarray %v : (!vector) -> i1
  %10 = fir.box_isptr %v : (!vector) -> i1
  %11 = fir.is_assumed_size %any : (!any) -> i1
  %12 = fir.is_assumed_size_extent %4 : (index) -> i1
  %13 = fir.is_contiguous_box %v innermost : (!vector) -> i1
  %14 = fir.pack_array %v heap whole no_copy : (!vector) -> !vector
  fir.unpack_array %14 to %v heap no_copy : !vector
  return
}

// CHECK-LABEL: @values
// CHECK: fir.cmpc "une"
// CHECK: fir.prefetch %{{.*}} {read, data, localityHint = 3 : i32}
func.func @values(%z: complex<f32>, %narrow: !fir.ref<!fir.char<1,4>>, %wide: !fir.ref<!fir.char<2,4>>, %n: i32) {
  fir.use_stmt "m"
  %0 = fir.subc %z, %z : complex<f32>
  %1 = fir.divc %z, %z : complex<f32>
  %2 = fir.negc %z : complex<f32>
  %3 = fir.cmpc "une", %0, %1 : complex<f32>
  %4 = fir.type_desc !t
  %5 = fir.len_param_index n, !fir.type<sized(n:i32){x:f32}>
  fir.char_convert %narrow for %n to %wide : !fir.ref<!fir.char<1,4>>, i32, !fir.ref<!fir.char<2,4>>
  fir.prefetch %wide {read, data, localityHint = 3 : i32} : !fir.ref<!fir.char<2,4>>
  return
}

// CHECK-LABEL: @choices
// CHECK: fir.select_type %{{.*}} [#fir.type_is<{{.*}}>, ^[[BOUND:bb[0-9]+]], #fir.class_is<{{.*}}>, ^[[BOUND]], unit,
func.func @choices(%object: !fir.class<!t>, %rank: i8) {
  fir.select_rank %rank : i8 [1, ^type, unit, ^end]
^type:
  fir.select_type %object : !fir.class<!t> [#fir.type_is<!t>, ^bound, #fir.class_is<!t>, ^bound, unit, ^end]
^bound:
  fir.dispatch "area"(%object : !fir.class<!t>) (%object : !fir.class<!t>) {pass_arg_pos = 0 : i32}
  cf.br ^end
^end:
  return
}

// CHECK: fir.local {type = local} @own : f32
fir.local {type = local} @own : f32

// CHECK: fir.declare_reduction @sum : f32 init {
fir.declare_reduction @sum : f32 init {
^bb0(%x: f32):
  fir.yield(%x : f32)
} combiner {
^bb0(%x: f32, %y: f32):
  fir.yield(%y : f32)
}

// CHECK-LABEL: @expressions
// CHECK: hlfir.char_extremum max,
func.func @expressions(%text: !fir.ref<!fir.char<1,4>>, %n: index, %m: !hlfir.expr<2x2xf32>, %child: !fir.ref<!fir.type<child{x:f32}>>) {
  %0 = hlfir.set_length %text len %n : (!fir.ref<!fir.char<1,4>>, index) -> !hlfir.expr<!fir.char<1,?>>
  %1 = hlfir.char_extremum max, %text, %0 : (!fir.ref<!fir.char<1,4>>, !hlfir.expr<!fir.char<1,?>>) -> !hlfir.expr<!fir.char<1,?>>
  %2 = hlfir.matmul_transpose %m %m : (!hlfir.expr<2x2xf32>, !hlfir.expr<2x2xf32>) -> !hlfir.expr<2x2xf32>
  %3 = hlfir.parent_comp %child : (!fir.ref<!fir.type<child{x:f32}>>) -> !fir.ref<!t>
  return
}

// CHECK-LABEL: @forall
// CHECK: hlfir.forall_mask {
func.func @forall(%n: i32, %flag: i1, %x: !fir.ref<i32>) {
  hlfir.forall lb {
    hlfir.yield %n : i32
  } ub {
    hlfir.yield %n : i32
  } (%i: i32) {
    %index = hlfir.forall_index "i" %i : (i32) -> !fir.ref<i32>
    hlfir.forall_mask {
      hlfir.yield %flag : i1
    } do {
      hlfir.region_assign {
        %once = hlfir.exactly_once : i32 {
          hlfir.yield %n : i32
        }
        hlfir.yield %once : i32
      } to {
        hlfir.yield %x : !fir.ref<i32>
      }
    }
  }
  return
}
