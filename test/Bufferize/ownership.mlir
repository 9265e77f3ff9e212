// RUN: gpuopt %s -ownership-based-buffer-deallocation -canonicalize -buffer-deallocation-simplification -canonicalize | filecheck %s
// RUN: gpuopt %s -buffer-deallocation-pipeline=private-function-dynamic-ownership | filecheck %s --check-prefix=DYNAMIC

func.func private @use(memref<2xf32>)

// CHECK-LABEL: @each_by_itself
// CHECK: %[[A:.*]] = memref.alloc()
// CHECK: %[[B:.*]] = memref.alloc()
// CHECK: bufferization.dealloc (%[[A]] : memref<2xf32>) if (%true){{$}}
// CHECK-NEXT: return %[[B]]
func.func @each_by_itself() -> memref<2xf32> {
  %a = memref.alloc() : memref<2xf32>
  %b = memref.alloc() : memref<2xf32>
  %stack = memref.alloca() : memref<2xf32>
  %manual = memref.alloc() {bufferization.manual_deallocation} : memref<2xf32>
  memref.copy %stack, %a : memref<2xf32> to memref<2xf32>
  call @use(%manual) : (memref<2xf32>) -> ()
  return %b : memref<2xf32>
}

// CHECK-LABEL: @ownership_follows_branches
// CHECK: cf.cond_br %{{.*}}, ^bb1, ^bb2(%{{.*}}, %false : memref<2xf32>, i1)
// CHECK: cf.br ^bb2(%{{.*}}, %true : memref<2xf32>, i1)
// CHECK: ^bb2(%[[BUFFER:.*]]: memref<2xf32>, %[[OWNED:.*]]: i1):
// CHECK: %[[BASE:[^,]*]], {{.*}} = memref.extract_strided_metadata %[[BUFFER]]
// CHECK: bufferization.dealloc (%[[BASE]] : memref<f32>) if (%[[OWNED]])
func.func @ownership_follows_branches(%given: memref<2xf32>, %c: i1) {
  cf.cond_br %c, ^new, ^join(%given : memref<2xf32>)
^new:
  %new = memref.alloc() : memref<2xf32>
  call @use(%new) : (memref<2xf32>) -> ()
  cf.br ^join(%new : memref<2xf32>)
^join(%buffer: memref<2xf32>):
  call @use(%buffer) : (memref<2xf32>) -> ()
  return
}

// CHECK-LABEL: @returns_its_argument
// CHECK: %[[CLONE:.*]] = bufferization.clone
// CHECK: return %[[CLONE]]
// DYNAMIC: @returns_its_argument(%[[GIVEN:.*]]: memref<2xf32>) -> (memref<2xf32>, i1)
// DYNAMIC: return %[[GIVEN]], %false
func.func private @returns_its_argument(%given: memref<2xf32>) -> memref<2xf32> {
  return %given : memref<2xf32>
}

// DYNAMIC-LABEL: @caller
// DYNAMIC: %[[RESULT:.*]]:2 = call @returns_its_argument
// DYNAMIC: scf.if %[[RESULT]]#1 {
// DYNAMIC-NEXT: memref.dealloc
func.func @caller(%given: memref<2xf32>) {
  %result = call @returns_its_argument(%given) : (memref<2xf32>) -> memref<2xf32>
  return
}
