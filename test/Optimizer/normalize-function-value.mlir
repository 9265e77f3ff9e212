// RUN: gpuopt %s -normalize-memrefs | filecheck %s
// DIFFERS: mlir-opt changes the signature under the func.constant, and fails in its verifier.

#tiled = affine_map<(i) -> (i floordiv 4, i mod 4)>

// A function that is used as a value keeps its signature, but not the layouts of its own buffers.
// CHECK: func.func @callee(%{{.*}}: memref<16xf32, #{{.*}}>)
// CHECK-NEXT: memref.alloca() : memref<4x4xf32>
func.func @callee(%given: memref<16xf32, #tiled>) {
  %own = memref.alloca() : memref<16xf32, #tiled>
  %x = affine.load %given[5] : memref<16xf32, #tiled>
  affine.store %x, %own[5] : memref<16xf32, #tiled>
  return
}

func.func @pointer() -> ((memref<16xf32, #tiled>) -> ()) {
  %f = func.constant @callee : (memref<16xf32, #tiled>) -> ()
  return %f : (memref<16xf32, #tiled>) -> ()
}
