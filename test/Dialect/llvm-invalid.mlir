// RUN: gpuopt %s --split-input-file --verify-diagnostics

llvm.func @past_the_struct(%s: !llvm.struct<(i32)>) {
  // expected-error@+1 {{position out of bounds: 1}}
  %0 = "llvm.extractvalue"(%s) <{position = array<i64: 1>}> : (!llvm.struct<(i32)>) -> i32
  llvm.return
}

// -----

llvm.func @unknown_member(%p: !llvm.ptr, %i: i32) {
  // expected-error@+1 {{expected index 1 indexing a struct to be constant}}
  %0 = llvm.getelementptr %p[0, %i] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.struct<(i32, f32)>
  llvm.return
}

// -----

llvm.func @callee(i32)
llvm.func @wrong_argument(%x: i64) {
  // expected-error@+1 {{operand type mismatch for operand 0: 'i64' != 'i32'}}
  llvm.call @callee(%x) : (i64) -> ()
  llvm.return
}

// -----

llvm.mlir.global @shared() {addr_space = 3 : i32} : i32
llvm.func @wrong_space() {
  // expected-error@+1 {{pointer address space must match}}
  %0 = llvm.mlir.addressof @shared : !llvm.ptr
  llvm.return
}

// -----

llvm.func @narrowing(%x: i32) {
  // expected-error@+1 {{integer width of the output type is smaller}}
  %0 = llvm.sext %x : i32 to i8
  llvm.return
}

// -----

// expected-error@+1 {{identified type already used with a different body}}
llvm.func @two_bodies(!llvm.struct<"s", (i32)>, !llvm.struct<"s", (i64)>)

// -----

llvm.func @no_room_for_the_flag(%x: i32) {
  // expected-error@+1 {{expected return type to be a two-element struct}}
  %0 = nvvm.shfl.sync up %x, %x, %x, %x {return_value_and_is_valid} : i32 -> i32
  llvm.return
}
