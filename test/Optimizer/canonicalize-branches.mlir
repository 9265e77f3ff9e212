// RUN: gpuopt %s -canonicalize | FileCheck %s
// RUN: gpuopt %s -canonicalize=region-simplify=aggressive | FileCheck %s --check-prefix=MERGED
// RUN: gpuopt %s -canonicalize=disable-patterns=select_arguments | FileCheck %s --check-prefix=DISABLED
// RUN: not gpuopt %s -canonicalize='max-iterations=1 test-convergence' 2>&1 | FileCheck %s --check-prefix=UNSETTLED

// UNSETTLED: error: canonicalization did not converge

func.func private @use(i32)

// CHECK-LABEL: @diamond_becomes_select
// CHECK-NEXT: %[[R:.*]] = arith.select %arg0, %arg1, %arg2
// CHECK-NEXT: return %[[R]]
// DISABLED-LABEL: @diamond_becomes_select
// DISABLED-NEXT: cf.cond_br %arg0, ^bb1(%arg1 : i32), ^bb1(%arg2 : i32)
func.func @diamond_becomes_select(%c: i1, %x: i32, %y: i32) -> i32 {
  cf.cond_br %c, ^yes, ^no
^yes:
  cf.br ^end(%x : i32)
^no:
  cf.br ^end(%y : i32)
^end(%r: i32):
  return %r : i32
}

// CHECK-LABEL: @known_case_is_taken
// CHECK-NEXT: return %arg1
func.func @known_case_is_taken(%x: i32, %y: i32) -> i32 {
  %flag = arith.constant 2 : i32
  cf.switch %flag : i32, [default: ^end(%x : i32), 2: ^end(%y : i32)]
^end(%r: i32):
  return %r : i32
}

// CHECK-LABEL: @counter_that_nothing_reads
// CHECK-NOT: arith.addi
// CHECK: cf.cond_br %arg0, ^bb1, ^bb2
func.func @counter_that_nothing_reads(%c: i1, %x: i32) {
  cf.br ^loop(%x : i32)
^loop(%i: i32):
  %next = arith.addi %i, %x : i32
  cf.cond_br %c, ^loop(%next : i32), ^end
^end:
  return
}

// CHECK-LABEL: @like_blocks
// CHECK: call @use(%arg1)
// CHECK: call @use(%arg2)
// MERGED-LABEL: @like_blocks
// MERGED-NEXT: %[[V:.*]] = arith.select %arg0, %arg1, %arg2
// MERGED-NEXT: call @use(%[[V]])
func.func @like_blocks(%c: i1, %x: i32, %y: i32) {
  cf.cond_br %c, ^yes, ^no
^yes:
  call @use(%x) : (i32) -> ()
  return
^no:
  call @use(%y) : (i32) -> ()
  return
}
