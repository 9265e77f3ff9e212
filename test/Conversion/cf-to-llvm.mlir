// RUN: gpuopt %s -convert-cf-to-llvm 2>/dev/null | FileCheck %s
// RUN: gpuopt %s -convert-cf-to-llvm 2>&1 >/dev/null | FileCheck %s --check-prefix=HINT

// CHECK: llvm.mlir.global private constant @assert_msg_0(dense<[110, 111, 0]>
func.func private @assert_msg()

// CHECK-LABEL: @failed_assertion_prints_and_aborts
// CHECK: llvm.cond_br %arg0, ^bb1, ^[[FAILED:.*]]
// CHECK: ^[[FAILED]]:
// CHECK: llvm.mlir.addressof @assert_msg_0
// CHECK: llvm.call @puts
// CHECK-NEXT: llvm.call @abort
func.func @failed_assertion_prints_and_aborts(%c: i1) {
  cf.assert %c, "no"
  return
}

// CHECK-LABEL: @block_arguments_are_converted
// CHECK: llvm.switch %arg0 : i32, ^bb1(%{{.*}} : i64) [
// CHECK: ^bb1(%[[ARG:.*]]: i64):
// CHECK-NEXT: builtin.unrealized_conversion_cast %[[ARG]] : i64 to index
func.func @block_arguments_are_converted(%flag: i32, %x: index, %y: index) -> index {
  cf.switch %flag : i32, [default: ^end(%x : index), 3: ^end(%y : index)]
^end(%r: index):
  return %r : index
}

// CHECK-LABEL: @unreachable_block_is_left
// CHECK: cf.br
// HINT: warning: 'cf.br' was not lowered: its block is unreachable; -canonicalize removes such blocks
func.func @unreachable_block_is_left() {
  return
^never:
  cf.br ^never
}
