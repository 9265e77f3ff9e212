// RUN: gpuopt %s -split-input-file -one-shot-bufferize="bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map" | filecheck %s

// CHECK-LABEL: @tiles_stay_in_place(
// CHECK-SAME: %[[A:[^:]*]]: memref<8x4xf32>, %[[B:[^:]*]]: memref<4x4xf32>, %[[C:[^:]*]]: memref<8x4xf32>
// CHECK-NOT: memref.alloc
// CHECK: scf.for %[[I:.*]] = {{.*}} iter_args(%[[SO_FAR:.*]] = %[[C]]) -> (memref<8x4xf32>)
// CHECK: %[[ROWS:.*]] = memref.subview %[[A]][%[[I]], 0]
// CHECK: %[[TILE:.*]] = memref.subview %[[SO_FAR]][%[[I]], 0]
// CHECK: linalg.matmul ins(%[[ROWS]], %[[B]] : {{.*}}) outs(%[[TILE]] :
// CHECK: scf.yield %[[SO_FAR]]
func.func @tiles_stay_in_place(%a: tensor<8x4xf32>, %b: tensor<4x4xf32>, %c: tensor<8x4xf32>, %lo: index, %hi: index, %step: index) -> tensor<8x4xf32> {
  %r = scf.for %i = %lo to %hi step %step iter_args(%so_far = %c) -> (tensor<8x4xf32>) {
    %rows = tensor.extract_slice %a[%i, 0] [2, 4] [1, 1] : tensor<8x4xf32> to tensor<2x4xf32>
    %tile = tensor.extract_slice %so_far[%i, 0] [2, 4] [1, 1] : tensor<8x4xf32> to tensor<2x4xf32>
    %new = linalg.matmul ins(%rows, %b : tensor<2x4xf32>, tensor<4x4xf32>) outs(%tile : tensor<2x4xf32>) -> tensor<2x4xf32>
    %next = tensor.insert_slice %new into %so_far[%i, 0] [2, 4] [1, 1] : tensor<2x4xf32> into tensor<8x4xf32>
    scf.yield %next : tensor<8x4xf32>
  }
  return %r : tensor<8x4xf32>
}

// -----

// CHECK: memref.global "private" constant @[[ONES:__constant_2xf32]] : memref<2xf32> = dense<1.000000e+00> {alignment = 64 : i64}
// CHECK-NOT: memref.global
// CHECK-LABEL: @read_only(
// CHECK-SAME: %[[T:[^:]*]]: memref<2xf32>,
// CHECK: %[[CONSTANT:.*]] = memref.get_global @[[ONES]]
// CHECK: memref.get_global @[[ONES]]
// CHECK: %[[FIRST:.*]] = memref.alloc()
// CHECK-NEXT: memref.copy %[[CONSTANT]], %[[FIRST]]
// CHECK-NEXT: memref.store %{{.*}}, %[[FIRST]]
// CHECK-NEXT: %[[SECOND:.*]] = memref.alloc()
// CHECK-NEXT: linalg.softmax dimension(0) ins(%{{.*}}) outs(%[[SECOND]] :
func.func @read_only(%t: tensor<2xf32> {bufferization.writable = false}, %i: index, %x: f32) -> (tensor<2xf32>, tensor<2xf32>) {
  %ones = arith.constant dense<1.0> : tensor<2xf32>
  %again = arith.constant dense<1.0> : tensor<2xf32>
  %first = tensor.insert %x into %ones[%i] : tensor<2xf32>
  %second = linalg.softmax dimension(0) ins(%again : tensor<2xf32>) outs(%t : tensor<2xf32>) -> tensor<2xf32>
  return %first, %second : tensor<2xf32>, tensor<2xf32>
}

// -----

// CHECK-LABEL: @parallel(
// CHECK-SAME: %[[T:[^:]*]]: memref<8xf32>,
// CHECK: scf.forall (%[[I:.*]]) in (8) {
// CHECK-NEXT: %[[PRIVATE:.*]] = memref.alloc() {{.*}} : memref<1xf32>
// CHECK-NEXT: linalg.fill {{.*}} outs(%[[PRIVATE]] :
// CHECK-NEXT: %[[PLACE:.*]] = memref.subview %[[T]][%[[I]]]
// CHECK-NEXT: memref.copy %[[PRIVATE]], %[[PLACE]]
func.func @parallel(%t: tensor<8xf32>, %x: f32) -> tensor<8xf32> {
  %scratch = tensor.empty() : tensor<1xf32>
  %r = scf.forall (%i) in (8) shared_outs(%shared = %t) -> (tensor<8xf32>) {
    %one = linalg.fill ins(%x : f32) outs(%scratch : tensor<1xf32>) -> tensor<1xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %one into %shared[%i] [1] [1] : tensor<1xf32> into tensor<8xf32>
    }
  }
  return %r : tensor<8xf32>
}

// CHECK-LABEL: @reads_in_a_launch
// CHECK: gpu.launch
// CHECK-NEXT: memref.load
func.func @reads_in_a_launch(%t: tensor<8xf32>, %n: index) {
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n) threads(%x, %y, %z) in (%sx = %n, %sy = %n, %sz = %n) {
    %element = tensor.extract %t[%x] : tensor<8xf32>
    gpu.terminator
  }
  return
}

// CHECK-LABEL: @branches_agree_on_a_layout
// CHECK: cf.cond_br {{.*}}
// CHECK-NEXT: ^bb1(%[[EITHER:.*]]: memref<2xf32, strided<[?], offset: ?>>):
// CHECK: %[[CHOSEN:.*]] = arith.select %{{.*}}, %[[EITHER]], %{{.*}} : memref<2xf32, strided<[?], offset: ?>>
// CHECK: memref.load %[[CHOSEN]]
func.func @branches_agree_on_a_layout(%t: tensor<2xf32>, %long: tensor<4xf32>, %c: i1, %i: index) -> f32 {
  %part = tensor.extract_slice %long[1] [2] [1] : tensor<4xf32> to tensor<2xf32>
  cf.cond_br %c, ^join(%t : tensor<2xf32>), ^other
^join(%either: tensor<2xf32>):
  %chosen = arith.select %c, %either, %t : tensor<2xf32>
  %x = tensor.extract %chosen[%i] : tensor<2xf32>
  return %x : f32
^other:
  cf.br ^join(%part : tensor<2xf32>)
}

// CHECK-LABEL: @reshapes(
// CHECK: %[[COLUMNS:.*]] = memref.subview
// CHECK: %[[PACKED:.*]] = memref.alloc() {{.*}} : memref<4x2xi32>
// CHECK: memref.copy %[[COLUMNS]], %[[PACKED]]
// CHECK: %[[FLAT:.*]] = memref.collapse_shape %[[PACKED]]
// CHECK: %[[INDICES:.*]] = arith.index_cast %[[FLAT]] : memref<8xi32> to memref<8xindex>
// CHECK: %[[UNRANKED:.*]] = memref.cast %[[FLAT]] : memref<8xi32> to memref<*xi32>
// CHECK: memref.rank %[[UNRANKED]]
func.func @reshapes(%t: tensor<4x4xi32>) -> (tensor<8xindex>, index) {
  %columns = tensor.extract_slice %t[0, 0] [4, 2] [1, 1] : tensor<4x4xi32> to tensor<4x2xi32>
  %flat = tensor.collapse_shape %columns [[0, 1]] : tensor<4x2xi32> into tensor<8xi32>
  %indices = arith.index_cast %flat : tensor<8xi32> to tensor<8xindex>
  %unranked = tensor.cast %flat : tensor<8xi32> to tensor<*xi32>
  %rank = tensor.rank %unranked : tensor<*xi32>
  return %indices, %rank : tensor<8xindex>, index
}

// CHECK-LABEL: @vectors(
// CHECK-SAME: %[[T:[^:]*]]: memref<?xf32>,
// CHECK: %[[LANES:.*]] = vector.gather %[[T]]
// CHECK-NEXT: vector.scatter %[[T]][{{.*}}, %[[LANES]]
// CHECK-NEXT: vector.mask %{{.*}} { vector.transfer_write %[[LANES]], %[[T]]{{.*}} } : vector<4xi1>{{$}}
// CHECK-NEXT: return %[[T]]
func.func @vectors(%t: tensor<?xf32>, %i: index, %offsets: vector<4xi32>, %mask: vector<4xi1>, %v: vector<4xf32>) -> tensor<?xf32> {
  %lanes = vector.gather %t[%i] [%offsets], %mask, %v : tensor<?xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  %spread = vector.scatter %t[%i] [%offsets], %mask, %lanes : tensor<?xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> -> tensor<?xf32>
  %r = vector.mask %mask { vector.transfer_write %lanes, %spread[%i] : vector<4xf32>, tensor<?xf32> } : vector<4xi1> -> tensor<?xf32>
  return %r : tensor<?xf32>
}

// CHECK-LABEL: @by_hand(
// CHECK-SAME: %[[T:[^:]*]]: memref<4xf32, strided<[2]>>, %[[OUT:[^:]*]]: memref<4xf32>)
// CHECK-NEXT: %[[OWN:.*]] = memref.alloc() {{.*}} : memref<4xf32, 3>
// CHECK-NEXT: memref.copy %[[T]], %[[OWN]]
// CHECK-NEXT: memref.copy %[[OWN]], %[[OUT]]
// CHECK-NEXT: memref.dealloc %[[OWN]]
func.func @by_hand(%t: tensor<4xf32> {bufferization.buffer_layout = strided<[2]>}, %out: memref<4xf32>) {
  %own = bufferization.alloc_tensor() copy(%t) {memory_space = 3} : tensor<4xf32>
  bufferization.materialize_in_destination %own in writable %out : (tensor<4xf32>, memref<4xf32>) -> ()
  bufferization.dealloc_tensor %own : tensor<4xf32>
  return
}

func.func private @looks(tensor<4xf32> {bufferization.access = "read"})
func.func private @unknown(tensor<4xf32>)

// CHECK-LABEL: @calls(
// CHECK-SAME: %[[T:[^:]*]]: memref<4xf32>)
// CHECK-NEXT: call @looks(%[[T]])
// CHECK-NEXT: %[[COPY:.*]] = memref.alloc()
// CHECK-NEXT: memref.copy %[[T]], %[[COPY]]
// CHECK-NEXT: call @unknown(%[[COPY]])
// CHECK-NEXT: call @calls(%[[T]])
func.func @calls(%t: tensor<4xf32>) {
  call @looks(%t) : (tensor<4xf32>) -> ()
  call @unknown(%t) : (tensor<4xf32>) -> ()
  call @calls(%t) : (tensor<4xf32>) -> ()
  return
}

// -----

// The last write replaces all that the slice stands for, so the slice may be written in place.
// CHECK-LABEL: @transfer_over_a_slice(
// CHECK-NOT: memref.alloc
// CHECK: return
func.func @transfer_over_a_slice(%t: tensor<6xf32>, %new: tensor<2xf32>, %at: index, %pad: f32) -> tensor<6xf32> {
  %c0 = arith.constant 0 : index
  %slice = tensor.extract_slice %t[%at] [2] [1] : tensor<6xf32> to tensor<2xf32>
  %held = bufferization.materialize_in_destination %new in %slice : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  %v = vector.transfer_read %held[%c0], %pad : tensor<2xf32>, vector<2xf32>
  %all = vector.transfer_write %v, %t[%at] {in_bounds = [true]} : vector<2xf32>, tensor<6xf32>
  return %all : tensor<6xf32>
}
