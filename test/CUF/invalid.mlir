// RUN: gpuopt %s --split-input-file --verify-diagnostics

func.func @f() {
  // expected-error @below {{invalid type for allocation}}
  %0 = fir.alloca !fir.array<?xf32>
  return
}

// -----

func.func @f() {
  // expected-error @below {{LEN params do not correspond to type}}
  %0 = fir.alloca !fir.char<1,?>
  return
}

// -----

func.func @f() {
  // expected-error @below {{cannot allocate !fir.box of unknown rank or type}}
  %0 = fir.allocmem !fir.box<!fir.array<*:f32>>
  return
}

// -----

func.func @f(%rf: !fir.ref<f32>) {
  // expected-error @below {{must be a reference type to a constant size}}
  fir.copy %rf to %rf : !fir.ref<f32>, !fir.ref<f32>
  return
}

// -----

func.func @f(%ra: !fir.ref<!fir.array<4xf32>>, %r3: !fir.ref<!fir.char<1,3>>) {
  // expected-error @below {{source and destination must have the same value type}}
  fir.copy %ra to %r3 : !fir.ref<!fir.array<4xf32>>, !fir.ref<!fir.char<1,3>>
  return
}

// -----

func.func @f(%rc: !fir.ref<!fir.char<1,?>>, %n: index, %rf: !fir.ref<f32>) {
  // expected-error @below {{not a reference to a character}}
  fir.char_convert %rc for %n to %rf : !fir.ref<!fir.char<1,?>>, index, !fir.ref<f32>
  return
}

// -----

func.func @f(%rc: !fir.ref<!fir.char<1,?>>, %n: index, %r3: !fir.ref<!fir.char<1,3>>) {
  // expected-error @below {{buffers must have different KIND values}}
  fir.char_convert %rc for %n to %r3 : !fir.ref<!fir.char<1,?>>, index, !fir.ref<!fir.char<1,3>>
  return
}

// -----

func.func @f(%a: !fir.array<4xf32>, %rf: !fir.ref<f32>) {
  // expected-error @below {{value type must match memory reference type}}
  fir.save_result %a to %rf : !fir.array<4xf32>, !fir.ref<f32>
  return
}

// -----

func.func @f(%a: !fir.array<4xf32>, %ra: !fir.ref<!fir.array<4xf32>>) {
  // expected-error @below {{shape operand must be provided and have the value rank}}
  fir.save_result %a to %ra : !fir.array<4xf32>, !fir.ref<!fir.array<4xf32>>
  return
}

// -----

func.func @f(%a: !fir.array<4xf32>, %ra: !fir.ref<!fir.array<4xf32>>, %s1: !fir.shape<1>, %n: index) {
  // expected-error @below {{length parameters must not be provided}}
  fir.save_result %a to %ra(%s1) typeparams %n : !fir.array<4xf32>, !fir.ref<!fir.array<4xf32>>, !fir.shape<1>, index
  return
}

// -----

func.func @f(%rc: !fir.ref<!fir.char<1,?>>) {
  // expected-error @below {{must be provided exactly one type parameter}}
  %0 = fir.declare %rc {uniq_name = "v"} : (!fir.ref<!fir.char<1,?>>) -> !fir.ref<!fir.char<1,?>>
  return
}

// -----

func.func @f(%rc: !fir.ref<!fir.char<1,?>>, %n: index) {
  // expected-error @below {{at most one length parameter}}
  %0 = fir.declare %rc typeparams %n, %n {uniq_name = "v"} : (!fir.ref<!fir.char<1,?>>, index, index) -> !fir.ref<!fir.char<1,?>>
  return
}

// -----

func.func @f(%rr: !fir.ref<!fir.type<t{x:f32}>>, %n: index) {
  // expected-error @below {{has too many length parameters}}
  %0 = fir.declare %rr typeparams %n {uniq_name = "v"} : (!fir.ref<!fir.type<t{x:f32}>>, index) -> !fir.ref<!fir.type<t{x:f32}>>
  return
}

// -----

func.func @f(%rf: !fir.ref<f32>, %n: index) {
  // expected-error @below {{must not have length parameters}}
  %0 = fir.declare %rf typeparams %n {uniq_name = "v"} : (!fir.ref<f32>, index) -> !fir.ref<f32>
  return
}

// -----

func.func @f(%ra: !fir.ref<!fir.array<4xf32>>, %h1: !fir.shift<1>) {
  // expected-error @below {{must have a shape operand that is a shape or shapeshift}}
  %0 = fir.declare %ra(%h1) {uniq_name = "v"} : (!fir.ref<!fir.array<4xf32>>, !fir.shift<1>) -> !fir.ref<!fir.array<4xf32>>
  return
}

// -----

func.func @f(%ra: !fir.ref<!fir.array<4xf32>>, %s2: !fir.shape<2>) {
  // expected-error @below {{has conflicting shape and base operand ranks}}
  %0 = fir.declare %ra(%s2) {uniq_name = "v"} : (!fir.ref<!fir.array<4xf32>>, !fir.shape<2>) -> !fir.ref<!fir.array<4xf32>>
  return
}

// -----

func.func @f(%rf: !fir.ref<f32>, %ri: !fir.ref<i32>) {
  // expected-error @below {{storage must be a vector}}
  %0 = fir.declare %rf storage(%ri[0]) {uniq_name = "v"} : (!fir.ref<f32>, !fir.ref<i32>) -> !fir.ref<f32>
  return
}

// -----

func.func @f(%rf: !fir.ref<f32>, %ra: !fir.ref<!fir.array<4xf32>>) {
  // expected-error @below {{storage must be an array of i8 elements}}
  %0 = fir.declare %rf storage(%ra[0]) {uniq_name = "v"} : (!fir.ref<f32>, !fir.ref<!fir.array<4xf32>>) -> !fir.ref<f32>
  return
}

// -----

func.func @f(%rf: !fir.ref<f32>, %bytes: !fir.ref<!fir.array<4xi8>>) {
  // expected-error @below {{storage offset exceeds the storage size}}
  %0 = fir.declare %rf storage(%bytes[5]) {uniq_name = "v"} : (!fir.ref<f32>, !fir.ref<!fir.array<4xi8>>) -> !fir.ref<f32>
  return
}

// -----

func.func @f(%rf: !fir.ref<f32>, %n: index) {
  // expected-error @below {{must be a reference to an array}}
  %0 = fir.array_coor %rf %n : (!fir.ref<f32>, index) -> !fir.ref<f32>
  return
}

// -----

func.func @f(%ra: !fir.ref<!fir.array<4xf32>>, %h1: !fir.shift<1>, %n: index) {
  // expected-error @below {{shift can only be provided with fir.box memref}}
  %0 = fir.array_coor %ra(%h1) %n : (!fir.ref<!fir.array<4xf32>>, !fir.shift<1>, index) -> !fir.ref<f32>
  return
}

// -----

func.func @f(%ra: !fir.ref<!fir.array<4xf32>>, %s2: !fir.shape<2>, %n: index) {
  // expected-error @below {{rank of dimension mismatched}}
  %0 = fir.array_coor %ra(%s2) %n : (!fir.ref<!fir.array<4xf32>>, !fir.shape<2>, index) -> !fir.ref<f32>
  return
}

// -----

func.func @f(%ra: !fir.ref<!fir.array<4xf32>>, %s1: !fir.shape<1>, %n: index) {
  // expected-error @below {{number of indices do not match dim rank}}
  %0 = fir.array_coor %ra(%s1) %n, %n : (!fir.ref<!fir.array<4xf32>>, !fir.shape<1>, index, index) -> !fir.ref<f32>
  return
}

// -----

func.func @f(%ba: !fir.box<!fir.array<?xf32>>, %l2: !fir.slice<2>, %n: index) {
  // expected-error @below {{rank of dimension in slice mismatched}}
  %0 = fir.array_coor %ba [%l2] %n : (!fir.box<!fir.array<?xf32>>, !fir.slice<2>, index) -> !fir.ref<f32>
  return
}

// -----

func.func @f(%ba: !fir.box<!fir.array<?xf32>>, %n: index) {
  // expected-error @below {{invalid type parameters}}
  %0 = fir.array_coor %ba %n typeparams %n : (!fir.box<!fir.array<?xf32>>, index, index) -> !fir.ref<f32>
  return
}

// -----

func.func @f(%rf: !fir.ref<f32>, %n: index) {
  // expected-error @below {{cannot apply to this element type}}
  %0 = fir.coordinate_of %rf, %n : (!fir.ref<f32>, index) -> !fir.ref<f32>
  return
}

// -----

func.func @f(%r2: !fir.ref<!fir.array<?x?xf32>>, %n: index) {
  // expected-error @below {{cannot find coordinate with unknown extents}}
  %0 = fir.coordinate_of %r2, %n, %n : (!fir.ref<!fir.array<?x?xf32>>, index, index) -> !fir.ref<f32>
  return
}

// -----

func.func @f(%any: !fir.box<!fir.array<*:f32>>, %n: index) {
  // expected-error @below {{cannot apply to array of unknown rank}}
  %0 = fir.coordinate_of %any, %n : (!fir.box<!fir.array<*:f32>>, index) -> !fir.ref<f32>
  return
}

// -----

func.func @f(%ra: !fir.ref<!fir.array<4xf32>>, %n: index) {
  // expected-error @below {{invalid parameters (too many)}}
  %0 = fir.coordinate_of %ra, %n, %n : (!fir.ref<!fir.array<4xf32>>, index, index) -> !fir.ref<f32>
  return
}

// -----

func.func @f(%r3: !fir.ref<!fir.char<1,3>>, %n: index) {
  // expected-error @below {{character type mismatch}}
  %0 = fir.coordinate_of %r3, %n : (!fir.ref<!fir.char<1,3>>, index) -> !fir.ref<f32>
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @below {{shape type rank mismatch}}
  %0 = fir.shape %n : (index) -> !fir.shape<2>
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @below {{shift type rank mismatch}}
  %0 = fir.shift %n : (index) -> !fir.shift<2>
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @below {{requires a multiple of 2 args}}
  %0 = fir.shape_shift %n, %n, %n : (index, index, index) -> !fir.shapeshift<1>
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @below {{incorrect number of args for triple}}
  %0 = fir.slice %n : (index) -> !fir.slice<1>
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @below {{slice type rank mismatch}}
  %0 = fir.slice %n, %n, %n : (index, index, index) -> !fir.slice<2>
  return
}

// -----

func.func @f(%rf: !fir.ref<f32>, %s1: !fir.shape<1>) {
  // expected-error @below {{shape must not be provided for a scalar}}
  %0 = fir.embox %rf(%s1) : (!fir.ref<f32>, !fir.shape<1>) -> !fir.box<f32>
  return
}

// -----

func.func @f(%r3: !fir.ref<!fir.char<1,3>>, %n: index) {
  // expected-error @below {{CHARACTER already has static LEN}}
  %0 = fir.embox %r3 typeparams %n : (!fir.ref<!fir.char<1,3>>, index) -> !fir.box<f32>
  return
}

// -----

func.func @f(%rf: !fir.ref<f32>, %n: index) {
  // expected-error @below {{LEN parameters require CHARACTER or derived type}}
  %0 = fir.embox %rf typeparams %n : (!fir.ref<f32>, index) -> !fir.box<f32>
  return
}

// -----

func.func @f(%rf: !fir.ref<f32>, %k: !fir.class<!fir.type<t{x:f32}>>) {
  // expected-error @below {{source_box must be used with fir.class result type}}
  %0 = fir.embox %rf source_box %k : (!fir.ref<f32>, !fir.class<!fir.type<t{x:f32}>>) -> !fir.box<f32>
  return
}

// -----

func.func @f(%any: !fir.box<!fir.array<*:f32>>) {
  // expected-error @below {{box operand must not have unknown rank or type}}
  %0 = fir.rebox %any : (!fir.box<!fir.array<*:f32>>) -> !fir.box<!fir.array<?xf32>>
  return
}

// -----

func.func @f(%ba: !fir.box<!fir.array<?xf32>>) {
  // expected-error @below {{result type and shape operand ranks must match}}
  %0 = fir.rebox %ba : (!fir.box<!fir.array<?xf32>>) -> !fir.box<!fir.array<?x?xf32>>
  return
}

// -----

func.func @f(%ba: !fir.box<!fir.array<?xf32>>, %h2: !fir.shift<2>) {
  // expected-error @below {{ranks must match when the shape is a fir.shift}}
  %0 = fir.rebox %ba(%h2) : (!fir.box<!fir.array<?xf32>>, !fir.shift<2>) -> !fir.box<!fir.array<?x?xf32>>
  return
}

// -----

func.func @f(%ba: !fir.box<!fir.array<?xf32>>, %l2: !fir.slice<2>) {
  // expected-error @below {{slice operand rank must match box operand rank}}
  %0 = fir.rebox %ba [%l2] : (!fir.box<!fir.array<?xf32>>, !fir.slice<2>) -> !fir.box<!fir.array<?xf32>>
  return
}

// -----

func.func @f(%ba: !fir.box<!fir.array<?xf32>>, %s1: !fir.shape<1>, %l1: !fir.slice<1>) {
  // expected-error @below {{must absent or be a fir.shift when there is a slice}}
  %0 = fir.rebox %ba(%s1) [%l1] : (!fir.box<!fir.array<?xf32>>, !fir.shape<1>, !fir.slice<1>) -> !fir.box<!fir.array<?xf32>>
  return
}

// -----

func.func @f(%bf: !fir.box<f32>) {
  // expected-error @below {{element types must match for intrinsic types}}
  %0 = fir.rebox %bf : (!fir.box<f32>) -> !fir.box<i32>
  return
}

// -----

func.func @f(%rf: !fir.ref<f32>) {
  // expected-error @below {{input must be a box or box address}}
  %0 = fir.rebox_assumed_rank %rf lbs ones : (!fir.ref<f32>) -> !fir.box<!fir.array<*:f32>>
  return
}

// -----

func.func @f(%any: !fir.box<!fir.array<*:f32>>) {
  // expected-error @below {{element types are incompatible}}
  %0 = fir.rebox_assumed_rank %any lbs ones : (!fir.box<!fir.array<*:f32>>) -> !fir.box<!fir.array<*:i32>>
  return
}

// -----

func.func @f(%rf: !fir.ref<f32>) {
  // expected-error @below {{box_ref operand must have}}
  %0 = fir.box_offset %rf base_addr : (!fir.ref<f32>) -> !fir.llvm_ptr<!fir.ref<f32>>
  return
}

// -----

func.func @f(%rb: !fir.ref<!fir.box<!fir.heap<f32>>>) {
  // expected-error @below {{can only address derived_type field of derived type}}
  %0 = fir.box_offset %rb derived_type : (!fir.ref<!fir.box<!fir.heap<f32>>>) -> !fir.llvm_ptr<!fir.ref<f32>>
  return
}

// -----

func.func @f(%rf: !fir.ref<f32>) {
  // expected-error @below {{must be fir.box or fir.class type or reference}}
  %0 = fir.box_rank %rf : (!fir.ref<f32>) -> i32
  return
}

// -----

func.func @f(%ba: !fir.box<!fir.array<?xf32>>) {
  // expected-error @below {{'innermost' is invalid for 1D arrays}}
  %0 = fir.pack_array %ba heap innermost : (!fir.box<!fir.array<?xf32>>) -> !fir.box<!fir.array<?xf32>>
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{invalid type conversion}}
  %0 = fir.convert %x : (f32) -> !fir.box<f32>
  return
}

// -----

func.func @f(%bf: !fir.box<f32>) {
  // expected-error @below {{invalid type conversion}}
  %0 = fir.convert %bf : (!fir.box<f32>) -> !fir.class<f32>
  return
}

// -----

func.func @f(%rf: !fir.ref<f32>) {
  // expected-error @below {{types must be identical except for volatility}}
  %0 = fir.volatile_cast %rf : (!fir.ref<f32>) -> !fir.ref<i32>
  return
}

// -----

func.func @f(%open: !fir.array<?xf32>, %x: f32) {
  // expected-error @below {{must have constant shape and size}}
  %0 = fir.insert_on_range %open, %x from (0) to (1) : (!fir.array<?xf32>, f32) -> !fir.array<?xf32>
  return
}

// -----

func.func @f(%a: !fir.array<4xf32>, %x: f32) {
  // expected-error @below {{negative range bound}}
  %0 = fir.insert_on_range %a, %x from (-1) to (1) : (!fir.array<4xf32>, f32) -> !fir.array<4xf32>
  return
}

// -----

func.func @f(%a: !fir.array<4xf32>, %x: f32) {
  // expected-error @below {{empty range}}
  %0 = fir.insert_on_range %a, %x from (2) to (1) : (!fir.array<4xf32>, f32) -> !fir.array<4xf32>
  return
}

// -----

func.func @f(%k: !fir.class<!fir.type<t{x:f32}>>) {
  // expected-error @below {{pass_arg_pos must be smaller than the number of operands}}
  fir.dispatch "m"(%k : !fir.class<!fir.type<t{x:f32}>>) (%k : !fir.class<!fir.type<t{x:f32}>>) {pass_arg_pos = 1 : i32}
  return
}

// -----

func.func @f(%k: !fir.class<!fir.type<t{x:f32}>>, %rf: !fir.ref<f32>) {
  // expected-error @below {{pass_arg_pos must be a polymorphic operand}}
  fir.dispatch "m"(%k : !fir.class<!fir.type<t{x:f32}>>) (%rf : !fir.ref<f32>) {pass_arg_pos = 0 : i32}
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{must be an integer}}
  fir.select %x : f32 [unit, ^end]
^end:
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{must be an integer, character, or logical}}
  fir.select_case %x : f32 [unit, ^end]
^end:
  return
}

// -----

func.func @f(%bf: !fir.box<f32>) {
  // expected-error @below {{selector must be polymorphic}}
  fir.select_type %bf : !fir.box<f32> [unit, ^end]
^end:
  return
}

// -----

func.func @f(%k: !fir.class<!fir.type<t{x:f32}>>) {
  // expected-error @below {{default must be the last attribute}}
  fir.select_type %k : !fir.class<!fir.type<t{x:f32}>> [unit, ^end, unit, ^end]
^end:
  return
}

// -----

func.func @f() {
  // expected-error @below {{expect device, managed, pinned or unified cuda attribute}}
  %0 = cuf.alloc f32 {data_attr = #cuf.cuda<constant>} -> !fir.ref<f32>
  return
}

// -----

func.func @f(%rf: !fir.ref<f32>) {
  // expected-error @below {{expect box to be a reference to a class or box type value}}
  %0 = cuf.allocate %rf : !fir.ref<f32> -> i32
  return
}

// -----

func.func @f(%rb: !fir.ref<!fir.box<!fir.heap<f32>>>, %rf: !fir.ref<f32>) {
  // expected-error @below {{expect source to be a reference to/or a class or box type value}}
  %0 = cuf.allocate %rb : !fir.ref<!fir.box<!fir.heap<f32>>> source(%rf : !fir.ref<f32>) -> i32
  return
}

// -----

func.func @f(%rb: !fir.ref<!fir.box<!fir.heap<f32>>>, %bf: !fir.box<f32>) {
  // expected-error @below {{expect stat attribute when errmsg is provided}}
  %0 = cuf.allocate %rb : !fir.ref<!fir.box<!fir.heap<f32>>> errmsg(%bf : !fir.box<f32>) -> i32
  return
}

// -----

func.func @f(%rb: !fir.ref<!fir.box<!fir.heap<f32>>>, %rl: !fir.ref<i64>, %ri: !fir.ref<i32>) {
  // expected-error @below {{pinned and stream cannot appears at the same time}}
  %0 = cuf.allocate %rb : !fir.ref<!fir.box<!fir.heap<f32>>> stream(%rl : !fir.ref<i64>) pinned(%ri : !fir.ref<i32>) -> i32
  return
}

// -----

func.func @f(%ba: !fir.box<!fir.array<?xf32>>, %s1: !fir.shape<1>) {
  // expected-error @below {{shape can only be specified on data transfer with references}}
  cuf.data_transfer %ba to %ba, %s1 : !fir.shape<1> {transfer_kind = #cuf.cuda_transfer<host_device>} : !fir.box<!fir.array<?xf32>>, !fir.box<!fir.array<?xf32>>
  return
}

// -----

func.func @f(%i: i32, %ri: !fir.ref<i32>) {
  // expected-error @below {{stream is expected to be an i64 reference}}
  cuf.kernel_launch @k<<<%i, %i, %i, %i, %i, %i, %i, %ri : !fir.ref<i32>>>>()
  return
}

// -----

// expected-error @below {{cannot build a reference to type}}
func.func private @f(!fir.ref<!fir.ref<f32>>)

// -----

// expected-error @below {{invalid element type}}
func.func private @f(!fir.box<!fir.box<f32>>)

// -----

// expected-error @below {{invalid element type}}
func.func private @f(!fir.class<!fir.ref<f32>>)

// -----

// expected-error @below {{LEN parameter must be integral type}}
func.func private @f(!fir.type<t(n:f32)>)

// -----

// expected-error @below {{field parameter has invalid type}}
func.func private @f(!fir.type<t{x:!fir.ref<f32>}>)

// -----

// expected-error @below {{field cannot have duplicate name}}
func.func private @f(!fir.type<t{x:f32,x:f32}>)

// -----

// expected-error @below {{type must be a fir.type}}
fir.type_info @t : f32

// -----

// expected-error @below {{parent_type must be a fir.type}}
fir.type_info @t extends f32 : !fir.type<t{x:f32}>

// -----

// expected-error @below {{require at least a `copy` region}}
fir.local {type = local_init} @l : f32

// -----

// expected-error @below {{expects reduction region with two arguments of the reduction type}}
fir.declare_reduction @r : f32 init {
^bb0(%x: f32):
  fir.yield(%x : f32)
} combiner {
^bb0(%x: f32):
  fir.yield(%x : f32)
}
