// RUN: gpuopt %s -transform-interpreter | filecheck %s

!op = !transform.any_op

module attributes {transform.with_named_sequence} {
  module attributes {test.on_host} {
    // CHECK-LABEL: llvm.func @host(%{{.*}}: i32, %{{.*}}: vector<4xf32>)
    // CHECK: llvm.add {{.*}} : i32
    // CHECK: llvm.intr.fmuladd
    func.func @host(%i: index, %v: vector<4xf32>) -> vector<4xf32> {
      %twice = arith.addi %i, %i : index
      %w = vector.fma %v, %v, %v : vector<4xf32>
      return %w : vector<4xf32>
    }
  }

  // CHECK-LABEL: @retyped
  // CHECK: scf.if %{{.*}} -> (i64)
  func.func @retyped(%c: i1, %i: index, %j: index) -> index {
    %k = scf.if %c -> index {
      scf.yield %i : index
    } else {
      scf.yield %j : index
    }
    return %k : index
  }

  // CHECK-LABEL: @branches
  // CHECK: cf.cond_br
  func.func @branches(%c: i1, %m: memref<i1>) {
    scf.if %c {
      memref.store %c, %m[] : memref<i1>
    }
    return
  }

  // CHECK-LABEL: gpu.module @nvidia
  // CHECK: nvvm.read.ptx.sreg.tid.x
  // CHECK: nvvm.cp.async.commit.group
  gpu.module @nvidia {
    gpu.func @kernel() kernel {
      %id = gpu.thread_id x
      %group = nvgpu.device_async_create_group
      gpu.return
    }
  }

  // CHECK-LABEL: gpu.module @amd
  // CHECK: rocdl.workitem.id.x
  gpu.module @amd {
    gpu.func @kernel() kernel {
      %id = gpu.thread_id x
      gpu.return
    }
  }

  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %host = transform.structured.match attributes {test.on_host} in %root : (!op) -> !op
    transform.apply_conversion_patterns to %host {
      transform.apply_conversion_patterns.dialect_to_llvm "arith"
      transform.apply_conversion_patterns.dialect_to_llvm "memref"
      transform.apply_conversion_patterns.vector.vector_to_llvm
      transform.apply_conversion_patterns.func.func_to_llvm
    } with type_converter {
      transform.apply_conversion_patterns.memref.memref_to_llvm_type_converter {index_bitwidth = 32}
    } {legal_dialects = ["llvm"], legal_ops = ["builtin.module"]} : !op

    %functions = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    %retyped, %branches = transform.split_handle %functions : (!op) -> (!op, !op)
    transform.apply_conversion_patterns to %retyped {
      transform.apply_conversion_patterns.scf.structural_conversions
    } with type_converter {
      transform.apply_conversion_patterns.memref.memref_to_llvm_type_converter
    } {partial_conversion} : !op
    transform.apply_conversion_patterns to %branches {
      transform.apply_conversion_patterns.scf.scf_to_control_flow
    } with type_converter {
      transform.apply_conversion_patterns.memref.memref_to_llvm_type_converter
    } {partial_conversion, legal_dialects = ["cf"]} : !op

    %modules = transform.structured.match ops{["gpu.module"]} in %root : (!op) -> !op
    %nvidia, %amd = transform.split_handle %modules : (!op) -> (!op, !op)
    transform.apply_conversion_patterns to %nvidia {
      transform.apply_conversion_patterns.gpu.gpu_to_nvvm
      transform.apply_conversion_patterns.gpu.gpu_wmma_to_nvvm
      transform.apply_conversion_patterns.gpu.gpu_subgroup_reduce_to_nvvm
      transform.apply_conversion_patterns.nvgpu.nvgpu_to_nvvm
    } with type_converter {
      transform.apply_conversion_patterns.memref.memref_to_llvm_type_converter
    } {partial_conversion, legal_dialects = ["llvm", "nvvm"]} : !op
    transform.apply_conversion_patterns to %amd {
      transform.apply_conversion_patterns.gpu.gpu_to_rocdl chipset = "gfx90a"
    } with type_converter {
      transform.apply_conversion_patterns.memref.memref_to_llvm_type_converter
    } {partial_conversion, legal_dialects = ["llvm", "rocdl"]} : !op
    transform.yield
  }
}
