// RUN: gpuopt %s --split-input-file -gpu-rewrite-kernel-signature --verify-diagnostics | FileCheck %s
// DIFFERS: mlir-opt has no such pass.

// CHECK: gpu.func @k(%[[X:.*]]: f32, %[[IN:.*]]: memref<f32> {llvm.noalias}, %[[OUT:.*]]: memref<f32>)
// CHECK-SAME: workgroup(%{{.*}} : memref<4xf32, 3>) kernel attributes {user.kept}
// CHECK-NEXT: memref.store %[[X]], %[[OUT]][]
// CHECK: gpu.func @k_0(%[[OUT:.*]]: memref<f32>, %{{.*}}: memref<f32> {llvm.noalias}, %[[X:.*]]: f32)
// CHECK-NEXT: memref.store %[[X]], %[[OUT]][]
// CHECK: func.func @returns_its_output(%[[X:.*]]: f32, %[[IN:.*]]: memref<f32>)
// CHECK: @m::@k {{.*}} args(%[[X]] : f32, %[[IN]] : memref<f32>, %alloc : memref<f32>)
// CHECK: func.func @needs_another_order(%[[A:.*]]: memref<f32>, %[[B:.*]]: memref<f32>, %[[X:.*]]: f32)
// CHECK: @m::@k_0 {{.*}} args(%[[A]] : memref<f32>, %[[B]] : memref<f32>, %[[X]] : f32)
module attributes {gpu.container_module} {
  gpu.module @m {
    gpu.func @k(%out: memref<f32>, %x: f32, %in: memref<f32> {llvm.noalias})
        workgroup(%tile: memref<4xf32, 3>) kernel attributes {user.kept} {
      memref.store %x, %out[] : memref<f32>
      gpu.return
    }
  }
  func.func @returns_its_output(%x: f32, %in: memref<f32>) -> memref<f32> {
    %one = arith.constant 1 : index
    %out = memref.alloc() : memref<f32>
    gpu.launch_func @m::@k blocks in (%one, %one, %one) threads in (%one, %one, %one)
        args(%out : memref<f32>, %x : f32, %in : memref<f32>)
    return %out : memref<f32>
  }
  func.func @needs_another_order(%a: memref<f32>, %b: memref<f32>, %x: f32) {
    %one = arith.constant 1 : index
    gpu.launch_func @m::@k blocks in (%one, %one, %one) threads in (%one, %one, %one)
        args(%a : memref<f32>, %x : f32, %b : memref<f32>)
    return
  }
}

// -----

module attributes {gpu.container_module} {
  gpu.module @m { gpu.func @k(%x: index) kernel { gpu.return } }
  func.func @f() {
    %one = arith.constant 1 : index
    // expected-error @+1 {{passes 1 operands, but its function has 0 arguments and 0 results}}
    gpu.launch_func @m::@k blocks in (%one, %one, %one) threads in (%one, %one, %one) args(%one : index)
    return
  }
}

// -----

module attributes {gpu.container_module} {
  gpu.module @m { gpu.func @k(%x: index) kernel { gpu.return } }
  func.func @f(%n: index) {
    %one = arith.constant 1 : index
    // expected-error @+1 {{does not pass argument #0 of its function}}
    gpu.launch_func @m::@k blocks in (%one, %one, %one) threads in (%one, %one, %one) args(%one : index)
    return
  }
}

// -----

module attributes {gpu.container_module} {
  gpu.module @m { gpu.func @k(%x: index) kernel { gpu.return } }
  func.func @f() -> index {
    %one = arith.constant 1 : index
    // expected-error @+1 {{does not pass result #0 of its function}}
    gpu.launch_func @m::@k blocks in (%one, %one, %one) threads in (%one, %one, %one) args(%one : index)
    %two = arith.constant 2 : index
    return %two : index
  }
}

// -----

module attributes {gpu.container_module} {
  gpu.module @m { gpu.func @k(%x: index) kernel { gpu.return } }
  func.func @f(%n: index) {
    %one = arith.constant 1 : index
    // expected-error @+1 {{which has more than one block}}
    gpu.launch_func @m::@k blocks in (%one, %one, %one) threads in (%one, %one, %one) args(%one : index)
    cf.br ^end
  ^end:
    return
  }
}
