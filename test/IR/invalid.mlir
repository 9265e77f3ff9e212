// RUN: gpuopt %s --allow-unregistered-dialect --split-input-file --verify-diagnostics

func.func @use_before_definition() {
  // expected-error@+1 {{operand #0 does not dominate this use}}
  "user.use"(%late) : (i32) -> ()
  // expected-note@below {{operand defined here}}
  %late = "user.def"() : () -> i32
  return
}

// -----

func.func @one_path_only(%c: i1) {
  cf.cond_br %c, ^then, ^join
^then:
  %x = "user.def"() : () -> i32
  // expected-note@above {{operand defined here}}
  cf.br ^join
^join:
  "user.use"(%x) : (i32) -> ()  // expected-error-re {{operand #{{[0-9]+}} does not dominate}}
  return
}

// -----

%outer = "user.def"() : () -> i32
// expected-note@+1 {{required by region isolation constraints}}
func.func @isolated() {
  "user.use"(%outer) : (i32) -> ()
  // expected-error@-1 {{using value defined outside the region}}
  return
}

// -----

func.func @no_terminator() {
  // expected-error@+1 {{block with no terminator, has %0 = "arith.constant"()}}
  %c = arith.constant 1 : i32
}

// -----

// expected-note@+1 {{see existing symbol definition here}}
func.func private @twice()
// expected-error@+1 {{redefinition of symbol named 'twice'}}
func.func private @twice()

// -----

// expected-error@+1 {{expected 'x' in dimension list}}
func.func private @shape(vector<4f32>)

// -----

// expected-error@+1 {{integer constant out of range for attribute}}
"user.op"() {a = 256 : i8} : () -> ()

// -----

// A graph region lets a use come first.
"user.use"(%late) : (i32) -> ()
%late = "user.def"() : () -> i32
