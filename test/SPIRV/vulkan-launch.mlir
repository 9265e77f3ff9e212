// RUN: gpuopt %s -convert-gpu-to-spirv -spirv-lower-abi-attrs -spirv-update-vce -convert-gpu-launch-to-vulkan-launch -o %t
// RUN: FileCheck %s < %t
// RUN: sed 's/private @vulkanLaunch.*/& attributes {llvm.emit_c_interface}/' %t \
// RUN:   | gpuopt -convert-func-to-llvm -launch-func-to-vulkan | FileCheck %s --check-prefix=RUNTIME
// RUN: gpuopt %t -convert-func-to-llvm -launch-func-to-vulkan 2>&1 | FileCheck %s --check-prefix=HINT
// RUN: sed 's/memref<4x2xi32>/i32/' %s | not gpuopt -convert-gpu-launch-to-vulkan-launch 2>&1 | FileCheck %s --check-prefix=SCALAR

// CHECK-NOT: .module
// CHECK: func.func @main(%[[A:.*]]: memref<8xf32>, %[[B:.*]]: memref<4x2xi32>, %[[N:.*]]: index, %{{.*}}: index)
// CHECK-NEXT: call @vulkanLaunch(%[[N]], %[[N]], %[[N]], %[[A]], %[[B]]) {spirv_blob = "\03\02#\07{{.*}}", spirv_element_types = [f32, i32], spirv_entry_point = "k"}
// CHECK: func.func private @vulkanLaunch(index, index, index, memref<8xf32>, memref<4x2xi32>)

// RUNTIME: llvm.mlir.global internal constant @k_spv_entry_point_name("k\00")
// RUNTIME: llvm.mlir.global internal constant @SPIRV_BIN("\03\02#\07
// RUNTIME: %[[VULKAN:.*]] = llvm.call @initVulkan()
// RUNTIME: llvm.call @bindMemRef1DFloat(%[[VULKAN]],
// RUNTIME: llvm.call @bindMemRef2DInt32(%[[VULKAN]],
// RUNTIME: llvm.call @setBinaryShader(%[[VULKAN]],
// RUNTIME: llvm.call @setEntryPoint(%[[VULKAN]],
// RUNTIME-NEXT: llvm.call @setNumWorkGroups(%[[VULKAN]], %arg0, %arg1, %arg2)
// RUNTIME-NEXT: llvm.call @runOnVulkan(%[[VULKAN]])
// RUNTIME-NEXT: llvm.call @deinitVulkan(%[[VULKAN]])

// HINT: warning: the launch was left as it is, since nothing calls '_mlir_ciface_vulkanLaunch'
// SCALAR: error: 'i32' is unsupported to run on Vulkan
module attributes {gpu.container_module, spirv.target_env = #spirv.target_env<
    #spirv.vce<v1.0, [Shader], [SPV_KHR_storage_buffer_storage_class]>, #spirv.resource_limits<>>} {
  gpu.module @m {
    gpu.func @k(%a: memref<8xf32>, %b: memref<4x2xi32>) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [1, 1, 1]>} {
      gpu.return
    }
  }
  func.func @main(%a: memref<8xf32>, %b: memref<4x2xi32>, %n: index, %one: index) {
    gpu.launch_func @m::@k blocks in (%n, %n, %n) threads in (%one, %one, %one) args(%a : memref<8xf32>, %b : memref<4x2xi32>)
    return
  }
}
