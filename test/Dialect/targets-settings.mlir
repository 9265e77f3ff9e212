// RUN: gpuopt %s | FileCheck %s
// RUN: not gpuopt %s -gpu-module-to-binary=format=isa 2>&1 | FileCheck %s --check-prefix=COMPILED

// The settings of AMD's and Intel's targets are checked only by what compiles for them.

// CHECK: gpu.module @amd [#rocdl.target<abi = "300">]
// COMPILED: error: Invalid ABI version
gpu.module @amd [#rocdl.target<abi = "300">] {}

// CHECK: gpu.module @intel [#xevm.target<O = 4, linkFiles = ["/on/another/machine.bc"]>]
gpu.module @intel [#xevm.target<O = 4, linkFiles = ["/on/another/machine.bc"]>] {}
