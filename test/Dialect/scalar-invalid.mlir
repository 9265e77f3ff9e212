// RUN: gpuopt %s --split-input-file --verify-diagnostics

func.func @extension_must_widen(%i: i32) {
  // expected-error@+1 {{operand type 'i32' and result type 'i16' are cast incompatible}}
  %0 = arith.extsi %i : i32 to i16
  return
}

// -----

func.func @cast_keeps_tensor_dimensions(%t: tensor<4xi32>) {
  // expected-error@+1 {{input and output have the same tensor dimensions}}
  %0 = arith.sitofp %t : tensor<4xi32> to tensor<?xf32>
  return
}

// -----

func.func @index_cast_needs_an_index(%i: i32) {
  // expected-error@+1 {{are cast incompatible}}
  %0 = index.casts %i : i32 to i64
  return
}

// -----

// expected-error@+1 {{integer return type must be signless}}
%0 = arith.constant 1 : ui8

// -----

// expected-error@+1 {{value must be an integer, float, or elements attribute}}
%0 = arith.constant "text"

// -----

// expected-error@+1 {{invalid kind of attribute specified}}
%0 = arith.constant [1]

// -----

func.func @one_weight_for_each_arm(%c: i1) {
  // expected-error@+1 {{expects number of branch weights to match number of successors: 1 vs 2}}
  cf.cond_br %c weights([3]), ^end, ^end
^end:
  return
}

// -----

func.func @case_passes_what_its_block_takes(%i: i32) {
  // expected-error@+1 {{branch has 1 operands for successor #1, but target block has 0}}
  cf.switch %i : i32, [default: ^end, 1: ^end(%i : i32)]
^end:
  return
}
