// RUN: gpuopt %s -split-input-file -verify-diagnostics

// Like ops share what has passed the verifier. None of that may vouch for a fault.

func.func @types_passed_with_other_attributes(%x: i32) {
  %0 = arith.cmpi eq, %x, %x : i32
  // expected-error@+1 {{attribute 'predicate' failed to satisfy constraint}}
  %1 = "arith.cmpi"(%x, %x) {predicate = 99 : i64} : (i32, i32) -> i1
  return
}

// -----

func.func @attributes_passed_with_other_types(%x: f32, %i: i32) {
  %0 = arith.addf %x, %x : f32
  // expected-error@+1 {{operand #0 must be floating-point-like}}
  %1 = arith.addf %i, %i : i32
  return
}

// -----

func.func @types_passed_in_another_family(%i: i32) {
  %0 = arith.andi %i, %i : i32
  // expected-error@+1 {{operand #0 must be floating-point-like}}
  %1 = arith.mulf %i, %i : i32
  return
}
