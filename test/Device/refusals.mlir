// RUN: not gpuopt %s --split-input-file -convert-gpu-to-rocdl='chipset=gfx90a use-bare-ptr-memref-call-conv' 2>&1 \
// RUN:   | FileCheck %s --check-prefixes=CHECK,ROCDL
// RUN: not gpuopt %s --split-input-file -convert-gpu-to-nvvm=use-bare-ptr-memref-call-conv 2>&1 \
// RUN:   | FileCheck %s --check-prefixes=CHECK,NVVM
// DIFFERS: mlir-opt crashes on some of these, and gives no reasons.

// CHECK: error: failed to legalize operation 'gpu.func'
// CHECK: note: 'memref<?xi32>' cannot be passed as a bare pointer
gpu.module @m {
  gpu.func @k(%m: memref<?xi32>) kernel { gpu.return }
}

// -----

// CHECK: note: a workgroup buffer needs a static shape
gpu.module @m {
  gpu.func @k() workgroup(%b: memref<?xi32, #gpu.address_space<workgroup>>) kernel { gpu.return }
}

// -----

// CHECK: error: 'gpu.dynamic_shared_memory' op result #0 must be 1D memref of 8-bit signless integer
gpu.module @m {
  gpu.func @k() kernel {
    %s = gpu.dynamic_shared_memory : memref<?xf32, #gpu.address_space<workgroup>>
    gpu.return
  }
}

// -----

// CHECK: error: 'gpu.printf' op operand #0 must be variadic of integer or index or floating-point
gpu.module @m {
  gpu.func @k(%a: vector<2xf32>) kernel {
    gpu.printf "%f", %a : vector<2xf32>
    gpu.return
  }
}

// -----

// ROCDL: note: gpu.printf needs the option runtime=HIP or runtime=OpenCL
// NVVM: error: 'gpu.printf' op arguments wider than 64 bits are unsupported
gpu.module @m {
  gpu.func @k(%a: i128) kernel {
    gpu.printf "%lld", %a : i128
    gpu.return
  }
}

// -----

// NVVM: error: the lowering needs the runtime function 'vprintf' of type
gpu.module @m {
  llvm.func @vprintf(i32)
  gpu.func @k() kernel {
    gpu.printf "hello"
    gpu.return
  }
}

// -----

// CHECK: note: it needs branches, which 'scf.if' cannot hold; run -convert-scf-to-cf first
gpu.module @m {
  gpu.func @k(%c: i1, %x: f32) kernel {
    scf.if %c {
      %sum = gpu.all_reduce add %x uniform {} : (f32) -> f32
    }
    gpu.return
  }
}

// -----

// CHECK: note: it needs shuffles that all lanes of the subgroup reach
gpu.module @m {
  gpu.func @helper(%x: f32) -> f32 {
    %sum = gpu.subgroup_reduce add %x : (f32) -> f32
    gpu.return %sum : f32
  }
}

// -----

// ROCDL: note: only NVIDIA's GPUs have 'gpu.cluster_id'
gpu.module @m {
  gpu.func @f() -> index {
    %id = gpu.cluster_id x
    gpu.return %id : index
  }
}

// -----

// NVVM: error: 'gpu.printf' op has a format that takes 2 arguments, but gets 1
gpu.module @m {
  gpu.func @k(%width: i32) kernel {
    gpu.printf "100%% %*d\n", %width : i32
    gpu.return
  }
}
