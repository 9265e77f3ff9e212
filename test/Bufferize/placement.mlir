// RUN: gpuopt %s -buffer-hoisting -buffer-loop-hoisting -promote-buffers-to-stack=max-alloc-size-in-bytes=8 -optimize-allocation-liveness | filecheck %s

func.func private @use(memref<?xf32>)

// CHECK-LABEL: @out_of_branches
// CHECK-NEXT: %[[NEW:.*]] = memref.alloc(
// CHECK-NEXT: scf.if
// CHECK-NEXT: scf.yield %[[NEW]]
// CHECK: arith.addi
// CHECK-NEXT: memref.alloc(
func.func @out_of_branches(%c: i1, %n: index) -> memref<?xf32> {
  %r = scf.if %c -> (memref<?xf32>) {
    %new = memref.alloc(%n) : memref<?xf32>
    scf.yield %new : memref<?xf32>
  } else {
    %twice = arith.addi %n, %n : index
    %stays = memref.alloc(%twice) : memref<?xf32>
    scf.yield %stays : memref<?xf32>
  }
  return %r : memref<?xf32>
}

// CHECK-LABEL: @out_of_loops
// CHECK-NEXT: %[[SCRATCH:.*]] = memref.alloc(
// CHECK-NEXT: scf.for
// CHECK-NEXT: call @use(%[[SCRATCH]])
// CHECK-NEXT: %[[CARRIED:.*]] = memref.alloc(
// CHECK-NEXT: scf.yield %[[CARRIED]]
// CHECK: scf.forall
// CHECK-NEXT: memref.alloc(
func.func @out_of_loops(%given: memref<?xf32>, %n: index) {
  %r = scf.for %i = %n to %n step %n iter_args(%last = %given) -> (memref<?xf32>) {
    %scratch = memref.alloc(%n) : memref<?xf32>
    func.call @use(%scratch) : (memref<?xf32>) -> ()
    %carried = memref.alloc(%n) : memref<?xf32>
    scf.yield %carried : memref<?xf32>
  }
  scf.forall (%i) in (4) {
    %private = memref.alloc(%n) : memref<?xf32>
  }
  return
}

// CHECK-LABEL: @to_the_stack
// CHECK-NEXT: memref.alloca() : memref<2xf32>
// CHECK-NEXT: memref.alloc() : memref<3xf32>
// CHECK-NEXT: memref.alloc() : memref<1xf32>
func.func @to_the_stack() -> memref<?xf32> {
  %small = memref.alloc() : memref<2xf32>
  %large = memref.alloc() : memref<3xf32>
  %returned = memref.alloc() : memref<1xf32>
  %any = memref.cast %returned : memref<1xf32> to memref<?xf32>
  return %any : memref<?xf32>
}

// CHECK-LABEL: @freed_early(
// CHECK-SAME: %[[GIVEN:.*]]: memref<?xf32>)
// CHECK: %[[NEW:.*]] = memref.alloc()
// CHECK: call @use
// CHECK-NEXT: memref.dealloc %[[NEW]]
// CHECK-NEXT: call @use(%[[GIVEN]])
func.func @freed_early(%given: memref<?xf32>) {
  %new = memref.alloc() : memref<2xf32>
  %any = memref.cast %new : memref<2xf32> to memref<?xf32>
  call @use(%any) : (memref<?xf32>) -> ()
  call @use(%given) : (memref<?xf32>) -> ()
  memref.dealloc %new : memref<2xf32>
  return
}
