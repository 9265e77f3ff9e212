// RUN: gpuopt %s -acc-implicit-data -offload-livein-value-canonicalization -acc-legalize-serial | FileCheck %s

// CHECK: acc.firstprivate.recipe @[[RECIPE:.*]] : memref<f32>
// CHECK: %[[OWN:.*]] = acc.firstprivate {{.*}} recipe(@[[RECIPE]])
// CHECK: acc.parallel dataOperands({{.*}}) firstprivate(%[[OWN]] : memref<f32>)
// CHECK: acc.copyout
// CHECK: acc.present
// CHECK: acc.kernels
// CHECK: acc.delete
// CHECK: {acc.from_default, implicit = true
// CHECK: acc.parallel {{.*}} num_gangs(
memref.global @g : memref<4xf32> = dense<0.0> {acc.declare = #acc.declare<dataClause = acc_copyin>}
func.func @f(%s: memref<f32>, %a: memref<4xf32>, %d: memref<?xf32>, %n: index, %v: f32, %e: memref<4xf32>, %p: !llvm.ptr) {
  %g = memref.get_global @g : memref<4xf32>
  acc.parallel {
    %0 = memref.load %s[] : memref<f32>
    memref.store %v, %a[%n] : memref<4xf32>
    memref.store %v, %d[%n] : memref<?xf32>
    memref.store %v, %g[%n] : memref<4xf32>
    acc.yield
  }
  %c = acc.copyin varPtr(%e : memref<4xf32>) -> memref<4xf32> {name = "e"}
  acc.data dataOperands(%c : memref<4xf32>) {
  acc.kernels {
    %0 = memref.load %s[] : memref<f32>
    memref.store %v, %e[%n] : memref<4xf32>
    acc.terminator
  }
  acc.terminator
  }
  acc.serial {
    %0 = memref.load %s[] : memref<f32>
    memref.store %v, %a[%n] : memref<4xf32>
    acc.yield
  } attributes {defaultAttr = #acc<defaultvalue present>}
  acc.serial {
    memref.store %v, %a[%n] : memref<4xf32>
    acc.yield
  } attributes {defaultAttr = #acc<defaultvalue none>}
  return
}
