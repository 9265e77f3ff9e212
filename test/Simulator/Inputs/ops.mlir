// Each function prints what some ops make of a number from 0 to 3. A test calls them from the host and
// from a kernel. ops.out is what mlir-runner prints for the host's calls.
func.func @integers(%i: index) {
  %c-101 = arith.constant -101 : i8
  %c7 = arith.constant 7 : i8
  %n = arith.index_cast %i : index to i8
  %a = arith.muli %n, %c-101 : i8
  %b = arith.subi %n, %c7 : i8
  %0 = arith.divsi %a, %b : i8
  %1 = arith.divui %b, %c7 : i8
  %2 = arith.floordivsi %a, %b : i8
  %3 = arith.ceildivsi %a, %b : i8
  %4 = arith.ceildivui %a, %c7 : i8
  %5 = arith.remsi %a, %b : i8
  %6 = arith.remui %a, %c7 : i8
  %7 = arith.shrui %a, %n : i8
  %8 = arith.shrsi %a, %n : i8
  %9 = arith.shli %a, %n : i8
  %10 = arith.minui %a, %b : i8
  %11 = math.ctlz %a : i8
  %12 = math.cttz %a : i8
  %13 = math.ctpop %a : i8
  %14:2 = arith.mulsi_extended %a, %b : i8
  %15:2 = arith.mului_extended %a, %b : i8
  %all = vector.from_elements %0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14#1, %15#1 : vector<16xi8>
  vector.print %all : vector<16xi8>
  %odd = arith.trunci %all : vector<16xi8> to vector<16xi5>
  %square = arith.muli %odd, %odd : vector<16xi5>
  %larger = arith.maxui %square, %odd : vector<16xi5>
  %wide = arith.extui %larger : vector<16xi5> to vector<16xi32>
  vector.print %wide : vector<16xi32>
  %sum, %carry = arith.addui_extended %a, %b : i8, i1
  %less = arith.cmpi ult, %a, %b : i8
  %bit = arith.addi %less, %carry : i1
  %minus = arith.extsi %bit : i1 to i32
  vector.print %minus : i32
  return
}

func.func @floats(%i: index) {
  %n = arith.index_cast %i : index to i32
  %x = arith.sitofp %n : i32 to f32
  %xs = vector.broadcast %x : f32 to vector<4xf32>
  %k = arith.constant dense<[0.5, -1.5, 1025.3, 0x7FC00000]> : vector<4xf32>
  %v = arith.mulf %xs, %k : vector<4xf32>
  %half = arith.truncf %v : vector<4xf32> to vector<4xf16>
  %half_square = arith.mulf %half, %half : vector<4xf16>
  %0 = arith.extf %half_square : vector<4xf16> to vector<4xf32>
  %brain = arith.truncf %v : vector<4xf32> to vector<4xbf16>
  %1 = arith.extf %brain : vector<4xbf16> to vector<4xf32>
  %2 = math.round %v : vector<4xf32>
  %3 = math.roundeven %v : vector<4xf32>
  %4 = arith.maxnumf %v, %xs : vector<4xf32>
  %5 = math.fma %v, %k, %xs : vector<4xf32>
  %6 = arith.remf %xs, %k : vector<4xf32>
  %low = vector.shuffle %0, %1 [0, 1, 2, 4, 5, 6] : vector<4xf32>, vector<4xf32>
  %rounded = vector.shuffle %2, %3 [0, 1, 4, 5] : vector<4xf32>, vector<4xf32>
  %rest = vector.shuffle %5, %6 [0, 1, 2, 4, 5, 6] : vector<4xf32>, vector<4xf32>
  %above = arith.cmpf ugt, %v, %xs : vector<4xf32>
  vector.print %low : vector<6xf32>
  vector.print %rounded : vector<4xf32>
  vector.print %4 : vector<4xf32>
  vector.print %rest : vector<6xf32>
  vector.print %above : vector<4xi1>
  return
}

func.func @vectors(%i: index) {
  %n = arith.index_cast %i : index to i32
  %k = arith.constant dense<[[1, 2, 3, 4], [5, 6, 7, 8]]> : vector<2x4xi32>
  %m = vector.insert %n, %k[1, %i] : i32 into vector<2x4xi32>
  %t = vector.transpose %m, [1, 0] : vector<2x4xi32> to vector<4x2xi32>
  %zero = arith.constant dense<0> : vector<2x2xi32>
  %product = vector.contract {
    indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>, affine_map<(i, j, k) -> (i, j)>],
    iterator_types = ["parallel", "parallel", "reduction"]
  } %k, %t, %zero : vector<2x4xi32>, vector<4x2xi32> into vector<2x2xi32>
  %pasted = vector.insert_strided_slice %product, %m {offsets = [0, 1], strides = [1, 1]} : vector<2x2xi32> into vector<2x4xi32>
  vector.print %pasted : vector<2x4xi32>
  %row = vector.extract %pasted[1] : vector<4xi32> from vector<2x4xi32>
  %one = vector.extract %row[%i] : i32 from vector<4xi32>
  %most = vector.reduction <maxsi>, %row, %one : vector<4xi32> into i32
  vector.print %most : i32
  %even, %odd = vector.deinterleave %row : vector<4xi32> -> vector<2xi32>
  %outer = vector.outerproduct %even, %odd, %product : vector<2xi32>, vector<2xi32>
  vector.print %outer : vector<2x2xi32>
  %mixed = vector.interleave %odd, %even : vector<2xi32> -> vector<4xi32>
  %halves = vector.bitcast %mixed : vector<4xi32> to vector<8xi16>
  vector.print %halves : vector<8xi16>
  return
}

func.func @memory(%i: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c8 = arith.constant 8 : index
  %pad = arith.constant -1 : i32
  %pads = arith.constant dense<-1> : vector<4xi32>
  %flat = memref.alloca() : memref<16xi32>
  %step = vector.step : vector<16xindex>
  %numbers = arith.index_cast %step : vector<16xindex> to vector<16xi32>
  vector.store %numbers, %flat[%c0] : memref<16xi32>, vector<16xi32>
  %square = memref.expand_shape %flat [[0, 1]] output_shape [4, 4] : memref<16xi32> into memref<4x4xi32>
  %tile = vector.transfer_read %square[%i, %c2], %pad {permutation_map = affine_map<(i, j) -> (j, i)>} : memref<4x4xi32>, vector<3x2xi32>
  vector.print %tile : vector<3x2xi32>
  %column = memref.subview %square[0, %i] [4, 1] [1, 1] : memref<4x4xi32> to memref<4xi32, strided<[4], offset: ?>>
  %mask = vector.create_mask %i : vector<4xi1>
  vector.transfer_write %pads, %column[%c1], %mask : vector<4xi32>, memref<4xi32, strided<[4], offset: ?>>
  %where = arith.constant dense<[9, 0, 5, 99]> : vector<4xi32>
  %gathered = vector.gather %flat[%c1] [%where], %mask, %pads : memref<16xi32>, vector<4xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  vector.maskedstore %flat[%c0], %mask, %gathered : memref<16xi32>, vector<4xi1>, vector<4xi32>
  %all = vector.load %flat[%c0] : memref<16xi32>, vector<16xi32>
  vector.print %all : vector<16xi32>

  %bytes = memref.alloca() : memref<64xi8>
  %words = memref.view %bytes[%c0][] : memref<64xi8> to memref<16xi32>
  memref.copy %flat, %words : memref<16xi32> to memref<16xi32>
  %pairs = memref.view %bytes[%c8][] : memref<64xi8> to memref<4xvector<2xi16>>
  %pair = memref.load %pairs[%i] : memref<4xvector<2xi16>>
  vector.print %pair : vector<2xi16>
  %is_low = arith.cmpi ult, %i, %c2 : index
  %either = arith.select %is_low, %flat, %words : memref<16xi32>
  memref.store %pad, %either[%c8] : memref<16xi32>
  %seen = memref.load %flat[%c8] : memref<16xi32>
  vector.print %seen : i32
  return
}

func.func @fibonacci(%n: index) -> index {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %is_small = arith.cmpi ult, %n, %c2 : index
  cf.cond_br %is_small, ^small, ^large
^small:
  return %n : index
^large:
  %a = arith.subi %n, %c1 : index
  %b = arith.subi %n, %c2 : index
  %x = call @fibonacci(%a) : (index) -> index
  %y = call @fibonacci(%b) : (index) -> index
  %sum = arith.addi %x, %y : index
  return %sum : index
}

func.func @control(%i: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %n = affine.apply affine_map<(i) -> ((i * 5 - 7) mod 4 + i ceildiv 2 + 3)>(%i)
  %f = call @fibonacci(%n) : (index) -> index
  vector.print %f : index
  %chosen = scf.index_switch %i -> index
  case 1 { scf.yield %c3 : index }
  case 3 { scf.yield %f : index }
  default { scf.yield %c0 : index }
  %sum = scf.parallel (%x, %y) = (%c0, %i) to (%chosen, %n) step (%c1, %c3) init (%c1) -> index {
    %xy = arith.muli %x, %y : index
    scf.reduce(%xy : index) {
    ^bb0(%a: index, %b: index):
      %s = arith.addi %a, %b : index
      scf.reduce.return %s : index
    }
  }
  vector.print %sum : index
  %row, %column = affine.delinearize_index %sum into (3) : index, index
  %swapped = affine.linearize_index [%column, %row] by (100) : index
  vector.print %swapped : index
  return
}

func.func @each(%i: index) {
  call @integers(%i) : (index) -> ()
  call @floats(%i) : (index) -> ()
  call @vectors(%i) : (index) -> ()
  call @memory(%i) : (index) -> ()
  call @control(%i) : (index) -> ()
  return
}

func.func @main() {
  affine.for %i = 0 to 4 {
    func.call @each(%i) : (index) -> ()
  }
  return
}
