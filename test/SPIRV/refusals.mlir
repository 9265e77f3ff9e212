// RUN: not gpuopt %s --split-input-file -convert-gpu-to-spirv 2>&1 | FileCheck %s

// CHECK: remark: match failure: missing 'spirv.entry_point_abi' attribute
// CHECK: error: failed to legalize operation 'gpu.func'
// CHECK: note: set the workgroup size with -test-spirv-entry-point-abi
gpu.module @m {
  gpu.func @k() kernel {
    gpu.return
  }
}

// -----

// CHECK: error: failed to legalize operation 'gpu.subgroup_reduce'
// CHECK: note: 'spirv.GroupNonUniformFAdd' needs the version v1.3, which the target environment lacks
gpu.module @m {
  gpu.func @k(%x: f32) kernel attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [8, 1, 1]>} {
    %sum = gpu.subgroup_reduce add %x : (f32) -> f32
    gpu.return
  }
}

// -----

// CHECK: error: failed to legalize operation 'gpu.func'
// CHECK: note: the type 'memref<4xf64>' needs Float64
gpu.module @m {
  gpu.func @k(%m: memref<4xf64>) kernel attributes {spirv.entry_point_abi = #spirv.entry_point_abi<>} {
    gpu.return
  }
}

// -----

// CHECK: error: failed to legalize operation 'memref.load'
// CHECK: note: the target environment cannot keep 'f16' in StorageBuffer memory
gpu.module @m {
  gpu.func @k(%m: memref<4xf16>, %i: index) kernel attributes {spirv.entry_point_abi = #spirv.entry_point_abi<>} {
    %x = memref.load %m[%i] : memref<4xf16>
    gpu.return
  }
}

// -----

// CHECK: error: failed to legalize operation 'arith.addf'
// CHECK: note: SPIR-V cannot compute with 'f8E5M2'
gpu.module @m {
  gpu.func @k(%x: f8E5M2) kernel attributes {spirv.entry_point_abi = #spirv.entry_point_abi<>} {
    %y = arith.addf %x, %x : f8E5M2
    gpu.return
  }
}

// -----

// CHECK: error: Vulkan cannot pass a buffer from one block to another
gpu.module @m [#spirv.target_env<#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>] {
  gpu.func @k(%c: i1, %a: memref<4xf32>, %b: memref<4xf32>) kernel attributes {spirv.entry_point_abi = #spirv.entry_point_abi<>} {
    cf.cond_br %c, ^end(%a : memref<4xf32>), ^end(%b : memref<4xf32>)
  ^end(%chosen: memref<4xf32>):
    gpu.return
  }
}

// -----

// CHECK: error: failed to legalize operation 'gpu.all_reduce'
// CHECK: note: Vulkan has no reduction over a workgroup; --emit=spirv expands those
gpu.module @m [#spirv.target_env<#spirv.vce<v1.3, [Shader, GroupNonUniformArithmetic], []>, #spirv.resource_limits<>>] {
  gpu.func @k(%x: f32) kernel attributes {spirv.entry_point_abi = #spirv.entry_point_abi<>} {
    %sum = gpu.all_reduce add %x {} : (f32) -> f32
    gpu.return
  }
}
