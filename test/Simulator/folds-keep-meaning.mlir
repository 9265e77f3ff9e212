// RUN: gpuopt-run %s --entry lane_off --check-pipeline='builtin.module(canonicalize)'
// RUN: gpuopt-run %s --entry lane_off | filecheck %s
// RUN: gpuopt %s -convert-gpu-to-llvm -o %t
// RUN: not grep affine %t

// CHECK: 127
func.func @lane_off() {
  %off = arith.constant dense<false> : vector<1xi1>
  %v = arith.constant dense<1> : vector<1xi8>
  %least = vector.mask %off { vector.reduction <minsi>, %v : vector<1xi8> into i8 } : vector<1xi1> -> i8
  vector.print %least : i8
  return
}

func.func @divisor_of_no_trips(%m: memref<index>) {
  %n = arith.constant 0 : index
  affine.for %i = 0 to %n {
    %rest = affine.apply affine_map<(i)[n] -> (i mod n)>(%i)[%n]
    affine.if affine_set<(i) : (i mod 2 == 0)>(%rest) {
      affine.store %i, %m[] : memref<index>
    }
  }
  return
}
