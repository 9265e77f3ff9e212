// RUN: gpuopt %s -transform-interpreter | gpuopt-run | filecheck %s
// RUN: gpuopt %s -transform-interpreter -one-shot-bufferize -convert-gpu-to-llvm --fatal-hints -o %t
// RUN: gpuopt-run %t | filecheck %s
// RUN: gpuopt-translate --mlir-to-llvmir %t | filecheck %s --check-prefix=LLVM
// DIFFERS: mlir-opt fuses the fill into each step of the reduction

// The script is still in the module when the program is run, lowered and translated.
// CHECK: 110
// LLVM: define void @main
module attributes {transform.with_named_sequence} {
  func.func @main() {
    %c0 = arith.constant 0 : index
    %start = arith.constant 100 : i32
    %in = arith.constant dense<[[1, 2, 3, 4]]> : tensor<1x4xi32>
    %room = tensor.empty() : tensor<1xi32>
    %init = linalg.fill ins(%start : i32) outs(%room : tensor<1xi32>) -> tensor<1xi32>
    %r = linalg.generic {indexing_maps = [affine_map<(r, i) -> (r, i)>, affine_map<(r, i) -> (r)>], iterator_types = ["parallel", "reduction"]}
        ins(%in : tensor<1x4xi32>) outs(%init : tensor<1xi32>) {
    ^bb0(%x: i32, %acc: i32):
      %s = arith.addi %x, %acc : i32
      linalg.yield %s : i32
    } -> tensor<1xi32>
    %v = tensor.extract %r[%c0] : tensor<1xi32>
    vector.print %v : i32
    return
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.generic"]} in %root : (!transform.any_op) -> !transform.any_op
    %tiled, %loop = transform.structured.fuse %op tile_sizes [0, 2] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}
