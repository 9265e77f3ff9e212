// RUN: gpuopt %s -openacc-legalize-data-values -offload-livein-value-canonicalization | FileCheck %s

memref.global @g : memref<4xf32> = dense<0.0> {acc.declare = #acc.declare<dataClause = acc_copyin>}

// CHECK: @f(%[[HOST:.*]]: memref<4xf32>)
// CHECK: %[[DEVICE:.*]] = acc.copyin
// CHECK: memref.load %[[HOST]]
// CHECK: acc.serial {
// CHECK-DAG: arith.constant 1 : index
// CHECK-DAG: memref.get_global @g
// CHECK: memref.store %{{.*}}, %[[DEVICE]]
func.func @f(%m: memref<4xf32>) {
  %c1 = arith.constant 1 : index
  %g = memref.get_global @g : memref<4xf32>
  %d = acc.copyin varPtr(%m : memref<4xf32>) -> memref<4xf32>
  %t = acc.declare_enter dataOperands(%d : memref<4xf32>)
  %x = memref.load %m[%c1] : memref<4xf32>
  acc.serial {
    %y = memref.load %g[%c1] : memref<4xf32>
    memref.store %y, %m[%c1] : memref<4xf32>
    acc.yield
  }
  acc.declare_exit token(%t) dataOperands(%d : memref<4xf32>)
  return
}
