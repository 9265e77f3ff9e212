// FLAGS: -inline
// RIGHT: prints 100000
func.func private @bump(%x: i32, %slot: index) -> i32 {
  %one = arith.constant 1 : i32
  %scratch = memref.alloca() : memref<1024xi32>
  memref.store %x, %scratch[%slot] : memref<1024xi32>
  %v = memref.load %scratch[%slot] : memref<1024xi32>
  %r = arith.addi %v, %one : i32
  return %r : i32
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = arith.constant 100000 : index
  %zero = arith.constant 0 : i32
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%x = %zero) -> i32 {
    %y = func.call @bump(%x, %c1) : (i32, index) -> i32
    scf.yield %y : i32
  }
  vector.print %r : i32
  return
}
