// RUN: gpuopt %s -symbol-dce | FileCheck %s

// CHECK-NOT: @dead
func.func private @dead_ping() {
  call @dead_pong() : () -> ()
  return
}
func.func private @dead_pong() {
  call @dead_ping() : () -> ()
  return
}

// CHECK: module @library
module @library attributes {sym_visibility = "private"} {
  // CHECK-NOT: @dead
  func.func nested @dead_member()
  // CHECK: func.func nested @named_from_outside
  func.func nested @named_from_outside()
}

// CHECK: func.func private @called
func.func private @called() attributes {note.uses = @library::@named_from_outside}

// CHECK: func.func @main
func.func @main() {
  call @called() : () -> ()
  return
}
