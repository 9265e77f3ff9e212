// RUN: gpuopt %s -convert-vector-to-scf=lower-scalable | FileCheck %s --check-prefix=LOOP
// RUN: gpuopt %s -convert-vector-to-llvm | FileCheck %s --check-prefix=PIECES

// LLVM has no type for the transpose, so a loop makes each of its rows of one element of each column.
// LOOP-LABEL: func @write_transposed
// LOOP-SAME: %[[V:[^:]*]]: vector<2x[4]xf32>, %{{[^:]*}}: memref<?x?xf32>, %[[ROWS:[^:]*]]: index, %[[WIDTH:[^:]*]]: index
// LOOP: %[[FIRST:.*]] = vector.extract %[[V]][0]
// LOOP: %[[SECOND:.*]] = vector.extract %[[V]][1]
// LOOP: %[[MASK:.*]] = vector.create_mask %[[WIDTH]] : vector<2xi1>
// LOOP: scf.for %[[I:.*]] = %{{.*}} to %[[ROWS]] step
// LOOP: %[[A:.*]] = vector.extract %[[FIRST]][%[[I]]]
// LOOP: %[[B:.*]] = vector.extract %[[SECOND]][%[[I]]]
// LOOP: %[[ROW:.*]] = vector.from_elements %[[A]], %[[B]]
// LOOP: vector.transfer_write %[[ROW]], {{.*}}, %[[MASK]]
func.func @write_transposed(%v: vector<2x[4]xf32>, %m: memref<?x?xf32>, %rows: index, %width: index) {
  %c0 = arith.constant 0 : index
  %mask = vector.create_mask %rows, %width : vector<[4]x2xi1>
  %t = vector.transpose %v, [1, 0] : vector<2x[4]xf32> to vector<[4]x2xf32>
  vector.transfer_write %t, %m[%c0, %c0], %mask {in_bounds = [true, true]} : vector<[4]x2xf32>, memref<?x?xf32>
  return
}

// LOOP-LABEL: func @write_under_constant_mask
// LOOP: %[[VSCALE:.*]] = vector.vscale
// LOOP: %[[ALL:.*]] = arith.muli %[[VSCALE]], %c4
// LOOP: %[[ONE:.*]] = vector.create_mask %c1 : vector<2xi1>
// LOOP: scf.for %{{.*}} to %[[ALL]] step
// LOOP: vector.transfer_write {{.*}}, %[[ONE]]
func.func @write_under_constant_mask(%v: vector<2x[4]xf32>, %m: memref<?x?xf32>) {
  %c0 = arith.constant 0 : index
  %mask = vector.constant_mask [4, 1] : vector<[4]x2xi1>
  %t = vector.transpose %v, [1, 0] : vector<2x[4]xf32> to vector<[4]x2xf32>
  vector.transfer_write %t, %m[%c0, %c0], %mask {in_bounds = [true, true]} : vector<[4]x2xf32>, memref<?x?xf32>
  return
}

// PIECES-LABEL: func @join_rows
// PIECES: %[[LOW:.*]] = llvm.intr.vector.insert %{{.*}}[0] : vector<[4]xf32> into vector<[8]xf32>
// PIECES: %[[BOTH:.*]] = llvm.intr.vector.insert %{{.*}}, %[[LOW]][4]
// PIECES: return %[[BOTH]]
func.func @join_rows(%v: vector<2x[4]xf32>) -> vector<[8]xf32> {
  %0 = vector.shape_cast %v : vector<2x[4]xf32> to vector<[8]xf32>
  return %0 : vector<[8]xf32>
}

// PIECES-LABEL: func @cut_into_rows
// PIECES: %[[FRONT:.*]] = llvm.intr.vector.extract %arg0[0] : vector<[4]xf32> from vector<[8]xf32>
// PIECES: llvm.insertvalue %[[FRONT]], %{{.*}}[0]
// PIECES: %[[BACK:.*]] = llvm.intr.vector.extract %arg0[4]
// PIECES: llvm.insertvalue %[[BACK]], %{{.*}}[1]
func.func @cut_into_rows(%v: vector<[8]xf32>) -> vector<2x[4]xf32> {
  %0 = vector.shape_cast %v : vector<[8]xf32> to vector<2x[4]xf32>
  return %0 : vector<2x[4]xf32>
}
