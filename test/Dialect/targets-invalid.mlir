// DIFFERS: mlir-opt reports two data layouts as an error, but goes on and prints the module.
// RUN: gpuopt %s --split-input-file --verify-diagnostics

// expected-error @+1 {{Minimum NVVM target SM version is sm_20}}
gpu.module @too_old [#nvvm.target<chip = "sm_13">] {}

// -----

gpu.module @no_clusters [#nvvm.target<chip = "sm_90a">, #nvvm.target<chip = "sm_80">] {
  llvm.func @f() {
    // expected-error @+1 {{'nvvm.cluster.wait' op is not supported on sm_80}}
    nvvm.cluster.wait
    llvm.return
  }
}

// -----

gpu.module @unchecked [#nvvm.target<chip = "sm_80", verifyTarget = false>] {
  llvm.func @f() {
    nvvm.cluster.wait
    llvm.return
  }
}

// -----

// expected-note @+3 {{'a.first' is a data layout attribute}}
// expected-note @+2 {{'a.second' is a data layout attribute}}
// expected-error @+1 {{expects at most one data layout attribute}}
module attributes {a.first = #dlti.dl_spec<>, a.second = #dlti.dl_spec<>} {}

// -----

// expected-error @+1 {{preferred alignment is expected to be greater than or equal to the abi alignment}}
module attributes {dlti.dl_spec = #dlti.dl_spec<f32 = dense<[64, 32]> : vector<2xi64>>} {}

// -----

// expected-error @+1 {{expected a dense i64 elements attribute in the data layout entry}}
gpu.module @device attributes {dlti.dl_spec = #dlti.dl_spec<i32 = 32>} {}

// -----

// expected-error @+1 {{unknown data layout entry name: dlti.endian}}
module attributes {dlti.dl_spec = #dlti.dl_spec<"dlti.endian" = "big">} {}

// -----

// expected-note @+1 {{enclosing op with data layout}}
module attributes {dlti.dl_spec = #dlti.dl_spec<"dlti.endianness" = "big">} {
  // expected-error @+1 {{data layout does not combine with layouts of enclosing ops}}
  module attributes {dlti.dl_spec = #dlti.dl_spec<"dlti.endianness" = "little">} {}
}
