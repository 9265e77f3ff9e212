// RUN: not gpuopt-run %s 2>&1 | FileCheck %s

memref.global constant @table : memref<2x2xf32> = dense<[[1.5, 2.0], [1.0e+10, -0.25]]>
func.func private @printMemrefF32(memref<*xf32>)

func.func @main() {
  // CHECK: Unranked Memref base@ = 0x0 rank = 2 offset = 0 sizes = [2, 2] strides = [2, 1] data =
  // CHECK-NEXT: {{\[}}[1.5, 2],
  // CHECK-NEXT: [1e+10, -0.25]]
  %table = memref.get_global @table : memref<2x2xf32>
  %unranked = memref.cast %table : memref<2x2xf32> to memref<*xf32>
  call @printMemrefF32(%unranked) : (memref<*xf32>) -> ()

  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %byte = arith.constant -2 : i8
  %third = arith.constant 0.3333 : f16
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c2, %sy = %c1, %sz = %c1) {
    // CHECK-NEXT: 000: -2 fe 254 3.33e-01 100%
    // CHECK-NEXT: 001: -2 fe 254 3.33e-01 100%
    gpu.printf "%03lld: %d %hhx %u %.2e 100%%\n", %tx, %byte, %byte, %byte, %third : index, i8, i8, i8, f16
    gpu.barrier
    // CHECK-NEXT: block: [0,0,0], thread: [1,0,0] Assertion `first only` failed.
    // CHECK-NEXT: error: assertion-failed: first only, in thread (1, 0, 0) of block (0, 0, 0)
    %is_first = arith.cmpi ult, %tx, %c1 : index
    cf.assert %is_first, "first only"
    gpu.terminator
  }
  return
}
