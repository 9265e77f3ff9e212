// RUN: not gpuopt %s -convert-cf-to-llvm 2>&1 | FileCheck %s

// CHECK: error: failed to legalize operation 'cf.br'
// CHECK: note: the type 'tensor<2xf32>' has no counterpart in LLVM
func.func @pass_a_tensor(%t: tensor<2xf32>) {
  cf.br ^next(%t : tensor<2xf32>)
^next(%u: tensor<2xf32>):
  return
}
