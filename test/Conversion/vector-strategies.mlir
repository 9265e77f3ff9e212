// RUN: gpuopt %s -convert-vector-to-llvm="vector-contract-lowering=parallelarith vector-transpose-lowering=shuffle16x16" | not grep -E "vector\.(contract|transpose)"
// RUN: gpuopt %s -convert-vector-to-llvm=vector-contract-lowering=llvmintr | FileCheck %s --check-prefix=INTRINSIC
// RUN: gpuopt-run %s | FileCheck %s --match-full-lines
// RUN: gpuopt %s -convert-vector-to-scf \
// RUN:   -convert-vector-to-llvm="vector-contract-lowering=parallelarith vector-transpose-lowering=shuffle16x16" \
// RUN:   | gpuopt-run | FileCheck %s --match-full-lines

// The rarer ways to lower a contraction and a transpose.

#product = {indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>, affine_map<(i, j, k) -> (i, j)>],
            iterator_types = ["parallel", "parallel", "reduction"]}

// INTRINSIC-LABEL: @product(
// INTRINSIC: llvm.intr.matrix.multiply {{.*}} {lhs_columns = 2 : i32, lhs_rows = 2 : i32, rhs_columns = 2 : i32}
func.func @product(%a: vector<2x2xi32>, %b: vector<2x2xi32>) -> vector<2x2xi32> {
  %0 = vector.contract #product %a, %b, %a : vector<2x2xi32>, vector<2x2xi32> into vector<2x2xi32>
  return %0 : vector<2x2xi32>
}

func.func @one_term(%a: vector<2x1xi32>, %b: vector<1x2xi32>, %c: vector<2x2xi32>) -> vector<2x2xi32> {
  %0 = vector.contract #product %a, %b, %c : vector<2x1xi32>, vector<1x2xi32> into vector<2x2xi32>
  return %0 : vector<2x2xi32>
}

func.func @sixth_column_plus_row(%flat: vector<256xi32>) -> vector<16xi32> {
  %0 = vector.shape_cast %flat : vector<256xi32> to vector<16x16xi32>
  %1 = vector.transpose %0, [1, 0] : vector<16x16xi32> to vector<16x16xi32>
  %2 = arith.addi %1, %0 : vector<16x16xi32>
  %3 = vector.extract %2[5] : vector<16xi32> from vector<16x16xi32>
  return %3 : vector<16xi32>
}

func.func @main() {
  %a = arith.constant dense<[[1, 2], [3, 4]]> : vector<2x2xi32>
  %b = arith.constant dense<[[5, 6], [7, 8]]> : vector<2x2xi32>
  // CHECK: ( ( 20, 24 ), ( 46, 54 ) )
  %0 = call @product(%a, %b) : (vector<2x2xi32>, vector<2x2xi32>) -> vector<2x2xi32>
  vector.print %0 : vector<2x2xi32>

  %column = arith.constant dense<[[10], [20]]> : vector<2x1xi32>
  %row = arith.constant dense<[[1, 3]]> : vector<1x2xi32>
  // CHECK-NEXT: ( ( 11, 32 ), ( 23, 64 ) )
  %1 = call @one_term(%column, %row, %a) : (vector<2x1xi32>, vector<1x2xi32>, vector<2x2xi32>) -> vector<2x2xi32>
  vector.print %1 : vector<2x2xi32>

  %steps = vector.step : vector<256xindex>
  %flat = arith.index_cast %steps : vector<256xindex> to vector<256xi32>
  // CHECK-NEXT: ( 85, 102, 119, 136, 153, 170, 187, 204, 221, 238, 255, 272, 289, 306, 323, 340 )
  %2 = call @sixth_column_plus_row(%flat) : (vector<256xi32>) -> vector<16xi32>
  vector.print %2 : vector<16xi32>
  return
}
