// RUN: gpuopt %s --split-input-file --verify-diagnostics=only-expected

// Each case is an op that is valid but for one thing.

func.func @data_transfer(%arg0: tensor<4xf32>, %arg1: !fir.ref<!fir.array<8xf32>>) {
  // expected-error@+1 {{expect src and dst to be references or descriptors or src to be a constant: 'tensor<4xf32>' - '!fir.ref<!fir.array<8xf32>>'}}
  cuf.data_transfer %arg0 to %arg1 {transfer_kind = #cuf.cuda_transfer<host_device>} : tensor<4xf32>, !fir.ref<!fir.array<8xf32>>
  return
}

// -----

func.func @kernel(%arg0: i32, %arg1: index, %arg2: !fir.ref<f32>) {
  // expected-error@+1 {{expect same number of values in lowerbound, upperbound and step}}
  "cuf.kernel"(%arg0, %arg0, %arg1, %arg1, %arg2) <{operandSegmentSizes = array<i32: 0, 2, 0, 1, 1, 0, 1>, reduceAttrs = [#fir.reduce_attr<max>]}> ({
  ^bb0(%arg3: index):
    %0 = "nvvm.barrier"(%arg0) <{operandSegmentSizes = array<i32: 0, 0, 1>, reductionOp = #nvvm.reduction<popc>}> : (i32) -> i32
    "fir.end"() : () -> ()
  }) : (i32, i32, index, index, !fir.ref<f32>) -> ()
  return
}

// -----

func.func @kernel(%arg0: i32, %arg1: index, %arg2: !fir.ref<f32>) {
  // expected-error@+1 {{expect same number of values in reduce operands and reduce attributes}}
  "cuf.kernel"(%arg0, %arg0, %arg1, %arg1, %arg1, %arg2) <{operandSegmentSizes = array<i32: 0, 2, 0, 1, 1, 1, 1>}> ({
  ^bb0(%arg3: index):
    %0 = "nvvm.barrier"(%arg0) <{operandSegmentSizes = array<i32: 0, 0, 1>, reductionOp = #nvvm.reduction<popc>}> : (i32) -> i32
    "fir.end"() : () -> ()
  }) : (i32, i32, index, index, index, !fir.ref<f32>) -> ()
  return
}

// -----

func.func @iterate_while(%arg0: index, %arg1: i1, %arg2: i32) {
  // expected-error@+1 {{parent of result must have same arity}}
  %0:2 = fir.iterate_while (%arg3 = %arg0 to %arg0 step %arg0) and (%arg4 = %arg1) iter_args(%arg5 = %arg2) -> (i32) {
  }
  return
}

// -----

func.func @do_concurrent(%arg0: index, %arg1: !fir.ref<f32>) {
  "fir.do_concurrent"() ({
    // expected-error@+1 {{mismatch in number of reduction variables and reduction attributes}}
    "fir.do_concurrent.loop"(%arg0, %arg0, %arg0, %arg1) <{operandSegmentSizes = array<i32: 1, 1, 1, 0, 1>, reduce_byref = array<i1: true>, reduce_syms = [@add]}> ({
    ^bb0(%arg2: index, %arg3: !fir.ref<f32>):
    }) : (index, index, index, !fir.ref<f32>) -> ()
  }) : () -> ()
  return
}

// -----

func.func @if(%arg0: i1, %arg1: !fir.ref<i32>) {
  "fir.if"(%arg0) ({
    %0 = "fir.address_of"() <{symbol = @_QM__fortran_builtinsE__builtin_threadidx}> : () -> !fir.ref<!fir.type<_QM__fortran_builtinsT__builtin_dim3{x:i32,y:i32,z:i32}>>
    // expected-error@+1 {{storage offset specified without the storage reference}}
    %1 = "fir.declare"(%0) <{operandSegmentSizes = array<i32: 1, 0, 0, 0, 0>, storage_offset = 7 : ui64, uniq_name = "_QM__fortran_builtinsE__builtin_threadidx"}> : (!fir.ref<!fir.type<_QM__fortran_builtinsT__builtin_dim3{x:i32,y:i32,z:i32}>>) -> !fir.ref<!fir.type<_QM__fortran_builtinsT__builtin_dim3{x:i32,y:i32,z:i32}>>
    %2 = "fir.coordinate_of"(%1) <{baseType = !fir.ref<!fir.type<_QM__fortran_builtinsT__builtin_dim3{x:i32,y:i32,z:i32}>>, field_indices = array<i32: 2>}> : (!fir.ref<!fir.type<_QM__fortran_builtinsT__builtin_dim3{x:i32,y:i32,z:i32}>>) -> !fir.ref<i32>
    %3 = "fir.load"(%2) : (!fir.ref<i32>) -> i32
    "fir.store"(%3, %arg1) : (i32, !fir.ref<i32>) -> ()
    "fir.result"() : () -> ()
  }, {
  }) : (i1) -> ()
  return
}

// -----

func.func @coordinate_of(%arg0: index) {
  // expected-error@+1 {{base must be a derived type when field name appears}}
  %0 = fir.coordinate_of %arg0, y : (index) -> !fir.ref<i32>
  return
}

// -----

func.func @string_lit() {
  // expected-error@+1 {{size must be non-negative}}
  %0 = fir.string_lit " "(-1) : !fir.char<1>
  return
}

// -----

func.func @parent_comp(%arg0: !fir.ref<!fir.type<child{x:f32}>>) {
  // expected-error@+1 {{cannot redefine record type members}}
  %0 = hlfir.parent_comp %arg0 : (!fir.ref<!fir.type<child{x:i16}>>) -> !fir.ref<!fir.type<t{x:f32}>>
  return
}
