// RUN: gpuopt %s --split-input-file --verify-diagnostics

module attributes {gpu.container_module} {
  gpu.module @device { gpu.func @helper() { gpu.return } }
  func.func @host(%n: index) {
    // expected-error @+1 {{kernel function is missing the 'gpu.kernel' attribute}}
    gpu.launch_func @device::@helper blocks in (%n, %n, %n) threads in (%n, %n, %n)
    return
  }
}

// -----

module attributes {gpu.container_module} {
  gpu.module @device { gpu.func @kernel(%x: f32) kernel { gpu.return } }
  func.func @host(%n: index) {
    // expected-error @+1 {{type of function argument 0 does not match}}
    gpu.launch_func @device::@kernel blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%n : index)
    return
  }
}

// -----

module attributes {gpu.container_module} {
  module @device { gpu.func @kernel() kernel { gpu.return } }
  func.func @host(%n: index) {
    // expected-error @+1 {{kernel module 'device' is undefined}}
    gpu.launch_func @device::@kernel blocks in (%n, %n, %n) threads in (%n, %n, %n)
    return
  }
}

// -----

gpu.module @device {
  // expected-error @+1 {{expected memory space workgroup in attribution}}
  gpu.func @kernel() workgroup(%tile: memref<4xf32, #gpu.address_space<private>>) { gpu.return }
}

// -----

func.func @reduce(%x: f32) {
  // expected-error @+1 {{cluster size 6 is not a power of two}}
  %sum = gpu.subgroup_reduce add %x cluster(size = 6) : (f32) -> f32
  return
}

// -----

func.func @rotate(%x: f32) {
  // expected-error @+1 {{offset must be in the range [0, 8)}}
  %moved, %ok = gpu.rotate %x, 8, 8 : f32
  return
}

// -----

func.func @spread(%lane: index) {
  // expected-error @+1 {{incompatible distribution dimensions from 'vector<64xf32>' to 'vector<4xf32>' with warp size = 32}}
  %part = gpu.warp_execute_on_lane_0(%lane)[32] -> (vector<4xf32>) {
    %whole = arith.constant dense<1.0> : vector<64xf32>
    gpu.yield %whole : vector<64xf32>
  }
  return
}

// -----

// expected-error @+1 {{repeated DLTI key: "cores"}}
module attributes {dlti.map = #dlti.map<"cores" = 2, "cores" = 4>} {}
