// RUN: gpuopt %s -nvvm-attach-target='module=^nv chip=sm_90 O=3 fast l=a.bc,b.bc ptxas-cmd-options={-v "a b"}' -rocdl-attach-target='module=amd wave64=0' | FileCheck %s
// RUN: not gpuopt %s -nvvm-attach-target=O=7 2>&1 | FileCheck %s --check-prefix=LEVEL
// RUN: not gpuopt %s -rocdl-attach-target='module=*' 2>&1 | FileCheck %s --check-prefix=PATTERN

// LEVEL: error: The optimization level must be a number between 0 and 3.
// PATTERN: error: option 'module' is not a regular expression

// CHECK: @nvidia [#nvvm.target<O = 3, chip = "sm_90", flags = {fast, "ptxas-cmd-options" = ["-v", "a b"]}, link = ["a.bc", "b.bc"]>] {
gpu.module @nvidia {}
// CHECK: @for_amd [#rocdl.target, #rocdl.target<flags = {no_wave64}>] {
gpu.module @for_amd [#rocdl.target] {}
