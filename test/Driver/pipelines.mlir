// RUN: gpuopt %s -cse --canonicalize='top-down=false max-iterations=3' | FileCheck %s
// RUN: gpuopt %s --pass-pipeline='builtin.module(func.func(cse, canonicalize{top-down=false}))' | FileCheck %s
// RUN: gpuopt %s --pass-pipeline='builtin.module(any(canonicalize))' | FileCheck %s
// RUN: gpuopt %s --pass-pipeline='builtin.module(gpu.module(canonicalize))' | FileCheck %s --check-prefix=UNTOUCHED
// RUN: not gpuopt %s -canonicalise 2>&1 | FileCheck %s --check-prefix=PASS
// RUN: not gpuopt %s -canonicalize=topdown=1 2>&1 | FileCheck %s --check-prefix=OPTION
// RUN: not gpuopt %s -canonicalize=max-iterations=many 2>&1 | FileCheck %s --check-prefix=VALUE
// RUN: not gpuopt %s --pass-pipeline='builtin.module(convert-gpu-to-nvvm)' 2>&1 | FileCheck %s --check-prefix=NEST

// CHECK: return %arg0
// UNTOUCHED: arith.addi
// PASS: error: unknown flag or pass '--canonicalise'; did you mean '--canonicalize'?
// OPTION: error: pass 'canonicalize' has no option 'topdown'; did you mean 'top-down'?
// VALUE: is 'many', but must be an integer
// NEST: restricted to 'gpu.module'{{.*}}did you intend to nest?
func.func @f(%x: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %sum = arith.addi %x, %zero : i32
  return %sum : i32
}
