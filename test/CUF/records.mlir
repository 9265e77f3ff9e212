// RUN: gpuopt %s --split-input-file --verify-diagnostics | FileCheck %s

// A record is written out in full, but for inside itself, even where it was only named.
// CHECK: @named_before_defined(!fir.type<b{a:!fir.ptr<!fir.type<a{b:!fir.ptr<!fir.type<b>>}>>}>)
func.func private @named_before_defined(!fir.type<b>)
// CHECK: @defined(!fir.type<a{b:!fir.ptr<!fir.type<b{a:!fir.ptr<!fir.type<a>>}>>}>)
func.func private @defined(!fir.type<a{b: !fir.ptr<!fir.type<b{a: !fir.ptr<!fir.type<a>>}>>}>)

// -----

// CHECK: @same_name_in_another_input(!fir.type<a(n:i32)<{x:f32}>>)
func.func private @same_name_in_another_input(!fir.type<a(n:i32)<{x:f32}>>)

// -----

func.func @no_such_field(%p: !fir.ref<!fir.type<a{x:i32}>>) {
  // expected-error @below {{field 'y' is not a component or subcomponent of the base type}}
  %y = fir.coordinate_of %p, y : (!fir.ref<!fir.type<a>>) -> !fir.ref<i32>
  return
}
