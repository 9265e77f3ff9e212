// RUN: gpuopt %s -canonicalize -mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: @casts_in_a_row(
// CHECK-SAME: [[T:%arg0]]:
// CHECK-NEXT: [[CAST:%[^ ]+]] = tensor.cast [[T]] : tensor<4x?xi32> to tensor<?x8xi32>
// CHECK-NEXT: return [[CAST]]
func.func @casts_in_a_row(%t: tensor<4x?xi32>) -> tensor<?x8xi32> {
  %0 = tensor.cast %t : tensor<4x?xi32> to tensor<*xi32>
  %1 = tensor.cast %0 : tensor<*xi32> to tensor<?x8xi32>
  return %1 : tensor<?x8xi32>
}

// CHECK-LABEL: @cast_that_asserts_more_stays(
// CHECK-SAME: [[T:%arg0]]:
// CHECK-NEXT: [[CAST:%[^ ]+]] = tensor.cast [[T]] : tensor<?xi32> to tensor<3xi32>
// CHECK-NEXT: [[CAST_2:%[^ ]+]] = tensor.cast [[CAST]] : tensor<3xi32> to tensor<?xi32>
// CHECK-NEXT: return [[CAST_2]]
func.func @cast_that_asserts_more_stays(%t: tensor<?xi32>) -> tensor<?xi32> {
  %0 = tensor.cast %t : tensor<?xi32> to tensor<3xi32>
  %1 = tensor.cast %0 : tensor<3xi32> to tensor<?xi32>
  return %1 : tensor<?xi32>
}

// CHECK-LABEL: @bitcasts_cancel(
// CHECK-SAME: [[T:%arg0]]:
// CHECK-NEXT: return [[T]]
func.func @bitcasts_cancel(%t: tensor<2xi32>) -> tensor<2xi32> {
  %0 = tensor.bitcast %t : tensor<2xi32> to tensor<2xf32>
  %1 = tensor.bitcast %0 : tensor<2xf32> to tensor<2xi32>
  return %1 : tensor<2xi32>
}

// CHECK-LABEL: @empty_gains_sizes(
// CHECK-SAME: [[M:%arg1]]:
// CHECK-NEXT: [[V0:%[^ ]+]] = tensor.empty([[M]]) : tensor<3x5x?xf32>
// CHECK-NEXT: return [[V0]]
func.func @empty_gains_sizes(%n: index, %m: index) -> tensor<3x5x?xf32> {
  %c3 = arith.constant 3 : index
  %0 = tensor.empty(%c3, %n, %m) : tensor<?x?x?xf32>
  %1 = tensor.cast %0 : tensor<?x?x?xf32> to tensor<3x5x?xf32>
  return %1 : tensor<3x5x?xf32>
}

// CHECK-LABEL: @negative_size_stays_dynamic(
// CHECK-NEXT: [[CM2:%[^ ]+]] = arith.constant -2 : index
// CHECK-NEXT: [[V0:%[^ ]+]] = tensor.empty([[CM2]]) : tensor<?xf32>
// CHECK-NEXT: return [[V0]]
func.func @negative_size_stays_dynamic() -> tensor<?xf32> {
  %n = arith.constant -2 : index
  %0 = tensor.empty(%n) : tensor<?xf32>
  return %0 : tensor<?xf32>
}

// CHECK-LABEL: @sizes_and_rank(
// CHECK-SAME: [[N:%arg1]]:
// CHECK-NEXT: [[C7:%[^ ]+]] = arith.constant 7 : index
// CHECK-NEXT: [[C2:%[^ ]+]] = arith.constant 2 : index
// CHECK-NEXT: return [[C7]], [[C2]], [[N]], [[N]]
func.func @sizes_and_rank(%t: tensor<7x?xf32>, %n: index, %x: f32) -> (index, index, index, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %unranked = tensor.cast %t : tensor<7x?xf32> to tensor<*xf32>
  %0 = tensor.dim %unranked, %c0 : tensor<*xf32>
  %1 = tensor.rank %t : tensor<7x?xf32>
  %empty = tensor.empty(%n) : tensor<2x?xf32>
  %inserted = tensor.insert %x into %empty[%c0, %c0] : tensor<2x?xf32>
  %2 = tensor.dim %inserted, %c1 : tensor<2x?xf32>
  %slice = tensor.extract_slice %t[0, 0] [2, %n] [1, 1] : tensor<7x?xf32> to tensor<2x?xf32>
  %3 = tensor.dim %slice, %c1 : tensor<2x?xf32>
  return %0, %1, %2, %3 : index, index, index, index
}

// CHECK-LABEL: @size_of_reshape(
// CHECK-SAME: [[SHAPE:%arg1]]:{{.*}}[[I:%arg2]]:
// CHECK-NEXT: [[EXTRACTED:%[^ ]+]] = tensor.extract [[SHAPE]]{{\[}}[[I]]]
// CHECK-NEXT: [[V0:%[^ ]+]] = arith.index_cast [[EXTRACTED]] : i32 to index
// CHECK-NEXT: return [[V0]]
func.func @size_of_reshape(%t: tensor<*xf32>, %shape: tensor<?xi32>, %i: index) -> index {
  %0 = tensor.reshape %t(%shape) : (tensor<*xf32>, tensor<?xi32>) -> tensor<*xf32>
  %1 = tensor.dim %0, %i : tensor<*xf32>
  return %1 : index
}

// CHECK-LABEL: @elements_of_constants(
// CHECK-NEXT: [[C9_I32:%[^ ]+]] = arith.constant 9 : i32
// CHECK-NEXT: [[C3_I32:%[^ ]+]] = arith.constant 3 : i32
// CHECK-NEXT: [[CST:%[^ ]+]] = arith.constant 2.500000e+00 : f32
// CHECK-NEXT: [[CST_2:%[^ ]+]] = arith.constant 0.000000e+00 : f32
// CHECK-NEXT: [[CST_3:%[^ ]+]] = complex.constant [3.000000e+00 : f32, 4.000000e+00 : f32] : complex<f32>
// CHECK-NEXT: return [[C9_I32]], [[C3_I32]], [[CST]], [[CST_2]], [[CST_3]]
func.func @elements_of_constants(%i: index) -> (i32, i32, f32, f32, complex<f32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %splat = arith.constant dense<9> : tensor<5xi32>
  %dense = arith.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
  %sparse = arith.constant sparse<[[0, 1]], [2.5]> : tensor<2x2xf32>
  %pairs = arith.constant dense<[(1.0, 2.0), (3.0, 4.0)]> : tensor<2xcomplex<f32>>
  %0 = tensor.extract %splat[%i] : tensor<5xi32>
  %1 = tensor.extract %dense[%c1, %c0] : tensor<2x2xi32>
  %2 = tensor.extract %sparse[%c0, %c1] : tensor<2x2xf32>
  %3 = tensor.extract %sparse[%c1, %c1] : tensor<2x2xf32>
  %4 = tensor.extract %pairs[%c1] : tensor<2xcomplex<f32>>
  return %0, %1, %2, %3, %4 : i32, i32, f32, f32, complex<f32>
}

// CHECK-LABEL: @element_that_was_put_there(
// CHECK-SAME: [[T:%arg0]]:{{.*}}[[A:%arg1]]:{{.*}}[[B:%arg2]]:{{.*}}[[I:%arg3]]:
// CHECK-NEXT: [[C2:%[^ ]+]] = arith.constant 2 : index
// CHECK-NEXT: [[FROM_ELEMENTS:%[^ ]+]] = tensor.from_elements [[A]], [[B]] : tensor<2xf32>
// CHECK-NEXT: [[EXTRACTED:%[^ ]+]] = tensor.extract [[FROM_ELEMENTS]]{{\[}}[[C2]]] : tensor<2xf32>
// CHECK-NEXT: [[INSERTED:%[^ ]+]] = tensor.insert [[B]] into [[T]]{{\[}}[[I]]]
// CHECK-NEXT: [[EXTRACTED_2:%[^ ]+]] = tensor.extract [[INSERTED]]{{\[}}[[I]]]
// CHECK-NEXT: return [[B]], [[EXTRACTED]], [[A]], [[EXTRACTED_2]]
func.func @element_that_was_put_there(%t: tensor<4xf32>, %a: f32, %b: f32, %i: index) -> (f32, f32, f32, f32) {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %pair = tensor.from_elements %a, %b : tensor<2xf32>
  %0 = tensor.extract %pair[%c1] : tensor<2xf32>
  %past_the_end = tensor.extract %pair[%c2] : tensor<2xf32>
  %u = tensor.insert %a into %t[%c1] : tensor<4xf32>
  %1 = tensor.extract %u[%c1] : tensor<4xf32>
  %v = tensor.insert %b into %t[%i] : tensor<4xf32>
  %2 = tensor.extract %v[%i] : tensor<4xf32>
  return %0, %past_the_end, %1, %2 : f32, f32, f32, f32
}

// CHECK-LABEL: @element_before_casts(
// CHECK-SAME: [[T:%arg0]]:{{.*}}[[I:%arg1]]:
// CHECK-NEXT: [[EXTRACTED:%[^ ]+]] = tensor.extract [[T]]{{\[}}[[I]]]
// CHECK-NEXT: [[V0:%[^ ]+]] = arith.index_cast [[EXTRACTED]] : i32 to index
// CHECK-NEXT: return [[V0]]
func.func @element_before_casts(%t: tensor<4xi32>, %i: index) -> index {
  %0 = arith.index_cast %t : tensor<4xi32> to tensor<4xindex>
  %1 = tensor.cast %0 : tensor<4xindex> to tensor<?xindex>
  %2 = tensor.extract %1[%i] : tensor<?xindex>
  return %2 : index
}

// CHECK-LABEL: @one_generated_element(
// CHECK-SAME: [[I:%arg1]]:{{.*}}[[M:%arg2]]:
// CHECK-NEXT: [[V0:%[^ ]+]] = memref.load [[M]]{{\[}}[[I]]]
// CHECK-NEXT: return [[V0]]
func.func @one_generated_element(%n: index, %i: index, %m: memref<?xindex>) -> index {
  %0 = tensor.generate %n {
  ^bb0(%j: index):
    %x = memref.load %m[%j] : memref<?xindex>
    tensor.yield %x : index
  } : tensor<?xindex>
  %1 = tensor.extract %0[%i] : tensor<?xindex>
  return %1 : index
}

// CHECK-LABEL: @generate_gains_sizes(
// CHECK-SAME: [[N:%arg0]]:
// CHECK-NEXT: [[GENERATED:%[^ ]+]] = tensor.generate [[N]] {
// CHECK: } : tensor<?x6xindex>
// CHECK-NEXT: [[CAST:%[^ ]+]] = tensor.cast [[GENERATED]] : tensor<?x6xindex> to tensor<?x?xindex>
// CHECK-NEXT: return [[CAST]]
func.func @generate_gains_sizes(%n: index) -> tensor<?x?xindex> {
  %c6 = arith.constant 6 : index
  %0 = tensor.generate %n, %c6 {
  ^bb0(%i: index, %j: index):
    tensor.yield %j : index
  } : tensor<?x?xindex>
  return %0 : tensor<?x?xindex>
}

// CHECK-LABEL: @constants_are_made(
// CHECK-NEXT: [[CST:%[^ ]+]] = complex.constant [1.000000e+00 : f32, 2.000000e+00 : f32] : complex<f32>
// CHECK-NEXT: [[CST_2:%[^ ]+]] = arith.constant dense<[1, 2]> : tensor<2xi8>
// CHECK-NEXT: [[CST_3:%[^ ]+]] = arith.constant dense<2> : tensor<4xi8>
// CHECK-NEXT: [[CST_4:%[^ ]+]] = arith.constant dense<2> : tensor<3xi8>
// CHECK-NEXT: [[CST_5:%[^ ]+]] = arith.constant dense<(1.000000e+00,2.000000e+00)> : tensor<1xcomplex<f32>>
// CHECK-NEXT: [[SPLAT:%[^ ]+]] = tensor.splat [[CST]] : tensor<2xcomplex<f32>>
// CHECK-NEXT: return [[CST_2]], [[CST_3]], [[CST_4]], [[CST_5]], [[SPLAT]]
func.func @constants_are_made(%i: index, %at: tensor<3x1xindex>) -> (tensor<2xi8>, tensor<4xi8>, tensor<3xi8>, tensor<1xcomplex<f32>>, tensor<2xcomplex<f32>>) {
  %c1 = arith.constant 1 : i8
  %c2 = arith.constant 2 : i8
  %z = complex.constant [1.0 : f32, 2.0 : f32] : complex<f32>
  %0 = tensor.from_elements %c1, %c2 : tensor<2xi8>
  %splat = tensor.splat %c2 : tensor<4xi8>
  %1 = tensor.insert %c2 into %splat[%i] : tensor<4xi8>
  %2 = tensor.gather %splat[%at] gather_dims([0]) : (tensor<4xi8>, tensor<3x1xindex>) -> tensor<3xi8>
  %3 = tensor.from_elements %z : tensor<1xcomplex<f32>>
  %4 = tensor.splat %z : tensor<2xcomplex<f32>>
  return %0, %1, %2, %3, %4 : tensor<2xi8>, tensor<4xi8>, tensor<3xi8>, tensor<1xcomplex<f32>>, tensor<2xcomplex<f32>>
}

// CHECK-LABEL: @insert_before_cast(
// CHECK-SAME: [[T:%arg0]]:{{.*}}[[X:%arg1]]:{{.*}}[[I:%arg2]]:
// CHECK-NEXT: [[INSERTED:%[^ ]+]] = tensor.insert [[X]] into [[T]]{{\[}}[[I]]]
// CHECK-NEXT: [[CAST:%[^ ]+]] = tensor.cast [[INSERTED]] : tensor<4xf32> to tensor<?xf32>
// CHECK-NEXT: return [[CAST]]
func.func @insert_before_cast(%t: tensor<4xf32>, %x: f32, %i: index) -> tensor<?xf32> {
  %0 = tensor.cast %t : tensor<4xf32> to tensor<?xf32>
  %1 = tensor.insert %x into %0[%i] : tensor<?xf32>
  return %1 : tensor<?xf32>
}

// CHECK-LABEL: @transfers_before_cast(
// CHECK-SAME: [[T:%arg0]]:{{.*}}[[PAD:%arg1]]:{{.*}}[[I:%arg2]]:{{.*}}[[J:%arg3]]:
// CHECK-NEXT: [[V0:%[^ ]+]] = vector.transfer_read [[T]]{{\[}}[[I]]], [[PAD]]
// CHECK-NEXT: [[V1:%[^ ]+]] = vector.transfer_write [[V0]], [[T]]{{\[}}[[J]]]
// CHECK-NEXT: [[CAST:%[^ ]+]] = tensor.cast [[V1]] : tensor<8xf32> to tensor<?xf32>
// CHECK-NEXT: return [[CAST]]
func.func @transfers_before_cast(%t: tensor<8xf32>, %pad: f32, %i: index, %j: index) -> tensor<?xf32> {
  %0 = tensor.cast %t : tensor<8xf32> to tensor<?xf32>
  %v = vector.transfer_read %0[%i], %pad : tensor<?xf32>, vector<2xf32>
  %1 = vector.transfer_write %v, %0[%j] : vector<2xf32>, tensor<?xf32>
  return %1 : tensor<?xf32>
}

// CHECK-LABEL: @loop_carries_the_static_type(
// CHECK-SAME: [[T:%arg0]]:{{.*}}[[X:%arg1]]:{{.*}}[[N:%arg2]]:{{.*}}[[STEP:%arg3]]:
// CHECK-NEXT: [[V0:%[^ ]+]] = scf.for [[ARG4:%arg4]] = [[STEP]] to [[N]] step [[STEP]] iter_args([[ARG5:%arg5]] = [[T]]) -> (tensor<8xf32>) {
// CHECK-NEXT: [[INSERTED:%[^ ]+]] = tensor.insert [[X]] into [[ARG5]]{{\[}}[[ARG4]]]
// CHECK-NEXT: scf.yield [[INSERTED]]
// CHECK: [[CAST:%[^ ]+]] = tensor.cast [[V0]] : tensor<8xf32> to tensor<?xf32>
// CHECK-NEXT: return [[CAST]]
func.func @loop_carries_the_static_type(%t: tensor<8xf32>, %x: f32, %n: index, %step: index) -> tensor<?xf32> {
  %0 = tensor.cast %t : tensor<8xf32> to tensor<?xf32>
  %1 = scf.for %i = %step to %n step %step iter_args(%acc = %0) -> tensor<?xf32> {
    %2 = tensor.insert %x into %acc[%i] : tensor<?xf32>
    scf.yield %2 : tensor<?xf32>
  }
  return %1 : tensor<?xf32>
}

// CHECK-LABEL: @forall_shares_the_static_type(
// CHECK-SAME: [[T:%arg0]]:{{.*}}[[PART:%arg1]]:
// CHECK-NEXT: [[C8:%[^ ]+]] = arith.constant 8 : index
// CHECK-NEXT: [[V0:%[^ ]+]] = scf.forall ([[ARG2:%arg2]]) in (8) shared_outs([[ARG3:%arg3]] = [[T]]) -> (tensor<8xf32>) {
// CHECK: tensor.parallel_insert_slice [[PART]] into [[ARG3]]{{\[}}[[ARG2]]] [1] [1]
// CHECK: [[CAST:%[^ ]+]] = tensor.cast [[V0]] : tensor<8xf32> to tensor<?xf32>
// CHECK-NEXT: return [[CAST]], [[C8]]
func.func @forall_shares_the_static_type(%t: tensor<8xf32>, %part: tensor<1xf32>) -> (tensor<?xf32>, index) {
  %c0 = arith.constant 0 : index
  %0 = tensor.cast %t : tensor<8xf32> to tensor<?xf32>
  %1 = scf.forall (%i) in (8) shared_outs(%out = %0) -> tensor<?xf32> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %part into %out[%i] [1] [1] : tensor<1xf32> into tensor<?xf32>
    }
  }
  %2 = tensor.dim %1, %c0 : tensor<?xf32>
  return %1, %2 : tensor<?xf32>, index
}

// CHECK-LABEL: @forall_drops_an_unused_output(
// CHECK-SAME: [[U:%arg1]]:{{.*}}[[PART:%arg2]]:
// CHECK-NEXT: [[V0:%[^ ]+]] = scf.forall ([[ARG3:%arg3]]) in (8) shared_outs([[ARG4:%arg4]] = [[U]]) -> (tensor<8xf32>) {
// CHECK: tensor.parallel_insert_slice [[PART]] into [[ARG4]]{{\[}}[[ARG3]]] [1] [1]
// CHECK: return [[V0]]
func.func @forall_drops_an_unused_output(%t: tensor<8xf32>, %u: tensor<8xf32>, %part: tensor<1xf32>) -> tensor<8xf32> {
  %0:2 = scf.forall (%i) in (8) shared_outs(%first = %t, %second = %u) -> (tensor<8xf32>, tensor<8xf32>) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %part into %first[%i] [1] [1] : tensor<1xf32> into tensor<8xf32>
      tensor.parallel_insert_slice %part into %second[%i] [1] [1] : tensor<1xf32> into tensor<8xf32>
    }
  }
  return %0#1 : tensor<8xf32>
}

// CHECK-LABEL: @forall_that_runs_once(
// CHECK-SAME: [[T:%arg0]]:{{.*}}[[PART:%arg1]]:
// CHECK-NEXT: [[INSERTED:%[^ ]+]] = tensor.insert_slice [[PART]] into [[T]][3] [2] [1]
// CHECK-NEXT: return [[INSERTED]]
func.func @forall_that_runs_once(%t: tensor<8xf32>, %part: tensor<2xf32>) -> tensor<8xf32> {
  %0 = scf.forall (%i) = (3) to (4) step (1) shared_outs(%out = %t) -> tensor<8xf32> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %part into %out[%i] [2] [1] : tensor<2xf32> into tensor<8xf32>
    }
  }
  return %0 : tensor<8xf32>
}
