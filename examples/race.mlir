// Reverses 64 numbers through workgroup memory, but lacks the barrier between the store and the load.
func.func @main() {
  %c1 = arith.constant 1 : index
  %c63 = arith.constant 63 : index
  %c64 = arith.constant 64 : index
  %out = gpu.alloc () : memref<64xindex>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c64, %sy = %c1, %sz = %c1)
             workgroup(%tile : memref<64xindex, 3>) {
    memref.store %tx, %tile[%tx] : memref<64xindex, 3>
    %mirror = arith.subi %c63, %tx : index
    %value = memref.load %tile[%mirror] : memref<64xindex, 3>
    memref.store %value, %out[%tx] : memref<64xindex>
    gpu.terminator
  }
  return
}
