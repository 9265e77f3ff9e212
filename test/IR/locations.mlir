// RUN: gpuopt %s --mlir-print-debuginfo --mlir-print-local-scope | FileCheck %s
// RUN: gpuopt %s --mlir-print-debuginfo | FileCheck %s --check-prefix=ALIAS

// CHECK: %arg0: i32 loc("{{.*}}locations.mlir":8:14)
// CHECK-NEXT: arith.addi {{.*}} loc(callsite("inner"("a.py":1:2) at "b.py":3:4 to :9))
// CHECK-NEXT: arith.addi {{.*}} loc("later":5:6)
// CHECK-NEXT: return {{.*}} loc(fused<"why">["x", "y"])
func.func @f(%a: i32) -> i32 {
  %0 = arith.addi %a, %a : i32 loc(callsite("inner"("a.py":1:2) at "b.py":3:4 to :9))
  %1 = arith.addi %0, %a : i32 loc(#later)
  return %1 : i32 loc(fused<"why">["x", unknown, "y", "x"])
}
#later = loc("later":5:6)

// ALIAS: arith.addi %0, %arg0 : i32 loc(#[[LATER:.*]])
// ALIAS: #[[LATER]] = loc("later":5:6)
