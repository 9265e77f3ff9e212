// RUN: gpuopt %s --load-plugin %examples/plugins/tile_evenly.py -transform-interpreter --verify-diagnostics | filecheck %s

module attributes {transform.with_named_sequence} {
  // CHECK: linalg.fill {{.*}} memref<6x7xf32,
  func.func @f(%x: f32, %known: memref<12x49xf32>, %unknown: memref<?xf32>) {
    linalg.fill ins(%x : f32) outs(%known : memref<12x49xf32>)
    // CHECK: linalg.fill {{.*}} memref<?xf32>
    linalg.fill ins(%x : f32) outs(%unknown : memref<?xf32>)
    return
  }

  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    transform.sequence %root : !transform.any_op failures(suppress) {
    ^bb0(%all: !transform.any_op):
      %fills = transform.structured.match ops{["linalg.fill"]} in %all : (!transform.any_op) -> !transform.any_op
      %tiles = transform.tile_evenly %fills {at_most = 8} : (!transform.any_op) -> !transform.any_op
    }
    transform.yield
  }
}
