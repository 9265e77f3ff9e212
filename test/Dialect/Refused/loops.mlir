// RUN: gpuopt %s --split-input-file --verify-diagnostics=only-expected

// Each case is an op that is valid but for one thing.

func.func @loop(%arg0: i32, %arg1: memref<f32>, %arg2: memref<f32>) {
  // expected-error@+1 {{expect at least one of num, dim or static values}}
  acc.loop combined(parallel) gang({Num=%arg0 : i32, static=%arg0 : i32}) worker vector(%arg0 : i32) private(%arg2 : memref<f32>) tile({%arg0 : i32}) cache(%arg1 : memref<f32>) control(%arg3 : i32) = (%arg0 : i32) to (%arg0 : i32)  step (%arg0 : i32) {
    acc.yield
  } attributes {inclusiveUpperbound = array<i1: true>, independent = [#acc.device_type<none>]}
  return
}

// -----

func.func @kernels(%arg0: i32) {
  // expected-error@+1 {{wait operand count does not match count in segments}}
  "acc.kernels"(%arg0, %arg0, %arg0) <{asyncOperandsDeviceType = [#acc.device_type<none>], hasWaitDevnum = [true], operandSegmentSizes = array<i32: 1, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0>, waitOnly = [], waitOperandsDeviceType = [#acc.device_type<none>]}> ({
    "acc.terminator"() : () -> ()
  }) : (i32, i32, i32) -> ()
  return
}

// -----

func.func @kernels(%arg0: i32) {
  // expected-error@+1 {{async operands count must match async device_type count}}
  "acc.kernels"(%arg0, %arg0, %arg0, %arg0) <{asyncOperandsDeviceType = [#acc.device_type<none>], hasWaitDevnum = [true], operandSegmentSizes = array<i32: 2, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0>, waitOnly = [], waitOperandsDeviceType = [#acc.device_type<none>], waitOperandsSegments = array<i32: 2>}> ({
    "acc.terminator"() : () -> ()
  }) : (i32, i32, i32, i32) -> ()
  return
}

// -----

func.func @atomic_write(%arg0: memref<i32>, %arg1: i1) {
  // expected-error@+1 {{address must dereference to value type}}
  acc.atomic.write %arg0 = %arg1 : memref<i32>, i1
  return
}

// -----

func.func @atomic_update(%arg0: memref<i32>, %arg1: vector<4xf32>) {
  // expected-error@+1 {{input and yielded value must have the same type}}
  acc.atomic.update %arg0 : memref<i32> {
  ^bb0(%arg2: i32):
    acc.yield %arg1 : vector<4xf32>
  }
  return
}

// -----

func.func @atomic_capture(%arg0: memref<i32>, %arg2: i32) {
  // expected-error@+1 {{expected three operations in atomic.capture region (one terminator, and two atomic ops)}}
  acc.atomic.capture {
    acc.atomic.write %arg0 = %arg2 : memref<i32>, i32
  }
  return
}

// -----

func.func @bounds(%arg0: i32) {
  // expected-error@+1 {{expected extent or upperbound.}}
  %0 = "acc.bounds"(%arg0) <{operandSegmentSizes = array<i32: 1, 0, 0, 0, 0>, strideInBytes = true}> : (i32) -> !acc.data_bounds_ty
  return
}

// -----

func.func @create(%arg0: memref<f32>) {
  // expected-error@+1 {{input and output types must match}}
  %0 = acc.create varPtr(%arg0 : memref<f32>) -> !llvm.ptr
  return
}

// -----

func.func @update_host(%arg0: !llvm.ptr, %arg1: memref<f32>) {
  // expected-error@+1 {{input and output types must match}}
  acc.update_host accPtr(%arg0 : !llvm.ptr) to varPtr(%arg1 : memref<f32>)
  return
}

// -----

func.func @enter_data(%arg0: i1, %arg1: i32, %arg2: memref<f32>) {
  // expected-error@+1 {{wait_devnum cannot appear without waitOperands}}
  "acc.enter_data"(%arg0, %arg1, %arg2) <{async, operandSegmentSizes = array<i32: 1, 0, 1, 0, 1>}> : (i1, i32, memref<f32>) -> ()
  return
}

// -----

func.func @exit_data(%arg0: i1, %arg1: i32) {
  // expected-error@+1 {{at least one operand must be present in dataOperands on the exit data operation}}
  "acc.exit_data"(%arg0, %arg1) <{finalize, operandSegmentSizes = array<i32: 1, 1, 0, 0, 0>, wait}> : (i1, i32) -> ()
  return
}

// -----

func.func @set() {
  // expected-error@+1 {{at least one default_async, device_num, or device_type operand must appear}}
  "acc.set"() <{operandSegmentSizes = array<i32: 0, 0, 0>}> : () -> ()
  return
}

// -----

func.func @loop(%arg0: i32, %arg1: memref<f32>, %arg2: memref<f32>) {
  // expected-error@+1 {{expected compute construct name}}
  acc.loop combined() gang({num=%arg0 : i32, static=%arg0 : i32}) worker vector(%arg0 : i32) private(%arg2 : memref<f32>) tile({%arg0 : i32}) cache(%arg1 : memref<f32>) control(%arg3 : i32) = (%arg0 : i32) to (%arg0 : i32)  step (%arg0 : i32) {
    acc.yield
  } attributes {inclusiveUpperbound = array<i1: true>, independent = [#acc.device_type<none>]}
  return
}

// -----

func.func @loop(%arg0: i32, %arg1: memref<f32>, %arg2: memref<f32>) {
  // expected-error@+1 {{number of upperbounds expected to be the same as number of lowerbounds}}
  "acc.loop"(%arg0, %arg0, %arg0, %arg0, %arg0, %arg0, %arg1, %arg2) <{combined = #acc.combined_constructs<parallel_loop>, gang = [], gangOperandsArgType = [#acc.gang_arg_type<Num>, #acc.gang_arg_type<Static>], gangOperandsDeviceType = [#acc.device_type<none>], gangOperandsSegments = array<i32: 2>, inclusiveUpperbound = array<i1: true>, independent = [#acc.device_type<none>], operandSegmentSizes = array<i32: 0, 1, 1, 2, 0, 1, 1, 1, 1, 0, 0>, tileOperandsDeviceType = [#acc.device_type<none>], tileOperandsSegments = array<i32: 1>, vectorOperandsDeviceType = [#acc.device_type<none>], worker = [#acc.device_type<none>]}> ({
  ^bb0(%arg3: i32):
    "acc.yield"() : () -> ()
  }) : (i32, i32, i32, i32, i32, i32, memref<f32>, memref<f32>) -> ()
  return
}

// -----

func.func @loop(%arg0: i32, %arg1: memref<f32>, %arg2: memref<f32>) {
  // expected-error@+1 {{gangOperandsArgType attribute count must match gangOperands count}}
  "acc.loop"(%arg0, %arg0, %arg0, %arg0, %arg0, %arg0, %arg0, %arg0, %arg1, %arg2) <{combined = #acc.combined_constructs<parallel_loop>, gang = [], gangOperandsArgType = [#acc.gang_arg_type<Num>, #acc.gang_arg_type<Static>], gangOperandsDeviceType = [#acc.device_type<none>], gangOperandsSegments = array<i32: 2>, inclusiveUpperbound = array<i1: true>, independent = [#acc.device_type<none>], operandSegmentSizes = array<i32: 1, 1, 1, 3, 0, 1, 1, 1, 1, 0, 0>, tileOperandsDeviceType = [#acc.device_type<none>], tileOperandsSegments = array<i32: 1>, vectorOperandsDeviceType = [#acc.device_type<none>], worker = [#acc.device_type<none>]}> ({
  ^bb0(%arg3: i32):
    "acc.yield"() : () -> ()
  }) : (i32, i32, i32, i32, i32, i32, i32, i32, memref<f32>, memref<f32>) -> ()
  return
}

// -----

// expected-error@+1 {{expects init region first argument of the privatization type}}
acc.private.recipe @cell : memref<f32> init {
^bb0(%arg0: i8):
  %alloca = memref.alloca() : memref<f32>
  acc.yield %alloca : memref<f32>
}

// -----

func.func @if(%arg1: i32, %arg2: memref<i32>) {
  // expected-error@+1 {{dim operand count and integer set dim count must match}}
  affine.if affine_set<(d0) : (d0 * 2 - 1 == 0)>() {
    affine.store %arg1, %arg2[] : memref<i32>
  }
  return
}

// -----

func.func @parallel() {
  // expected-error@+1 {{parent of yield must have same number of results as the yield operands}}
  %0 = affine.parallel (%arg1) = (0) to (4) reduce ("mulf") -> (f32) {
  }
  return
}

// -----

func.func @parallel(%arg0: i64) {
  %0 = affine.parallel (%arg1) = (0) to (4) reduce ("mulf") -> (f32) {
    // expected-error@+1 {{types mismatch between yield op and its parent}}
    affine.yield %arg0 : i64
  }
  return
}

// -----

func.func @for(%arg0: f32, %arg1: f32) {
  // expected-error@+1 {{expected 'to' between bounds}}
  %0 = affine.for %arg2 = 4 tag_map 4 iter_args(%arg3 = %arg0) -> (f32) {
    affine.yield %arg1 : f32
  }
  return
}

// -----

func.func @for(%arg0: f32, %arg1: f32) {
  // expected-error@+1 {{mismatch between the number of loop-carried values and results}}
  %0 = affine.for %arg2 = 4 to 4 iter_args(%arg3 = %arg0) -> (f32, f32) {
    affine.yield %arg1 : f32
  }
  return
}

// -----

func.func @for(%arg0: f32, %arg1: f32) {
  // expected-error@+1 {{expected body to have a single index argument for the induction variable}}
  %0 = "affine.for"(%arg0) <{lowerBoundMap = affine_map<() -> (4)>, operandSegmentSizes = array<i32: 0, 0, 1>, step = 1 : index, upperBoundMap = affine_map<() -> (4)>}> ({
  ^bb0(%arg2: vector<[4]xf32>, %arg3: f32):
    "affine.yield"(%arg1) : (f32) -> ()
  }) : (f32) -> f32
  return
}

// -----

func.func @for(%arg0: f32, %arg1: f32) {
  // expected-error@+1 {{expected upper bound map to have at least one result}}
  %0 = "affine.for"(%arg0) <{lowerBoundMap = affine_map<() -> (4)>, operandSegmentSizes = array<i32: 0, 0, 1>, step = 1 : index, upperBoundMap = affine_map<() -> ()>}> ({
  ^bb0(%arg2: index, %arg3: f32):
    "affine.yield"(%arg1) : (f32) -> ()
  }) : (f32) -> f32
  return
}

// -----

func.func @if(%arg1: i32, %arg2: memref<i32>) {
  // expected-error@+1 {{operand count and condition integer set dimension and symbol count must match}}
  "affine.if"() <{condition = affine_set<(d0) : (d0 * 2 - 1 == 0)>}> ({
    "affine.store"(%arg1, %arg2) <{map = affine_map<() -> ()>}> : (i32, memref<i32>) -> ()
    "affine.yield"() : () -> ()
  }, {
  }) : () -> ()
  return
}

// -----

func.func @prefetch(%arg0: memref<64xf32>, %arg1: index) {
  // expected-error@+1 {{rw specifier has to be 'read' or 'write'}}
  affine.prefetch %arg0[%arg1 + 8], data, locality<3>, data : memref<64xf32>
  return
}

// -----

func.func @prefetch(%arg0: memref<64xf32>, %arg1: index) {
  // expected-error@+1 {{cache type has to be 'data' or 'instr'}}
  affine.prefetch %arg0[%arg1 + 8], read, locality<3>, false : memref<64xf32>
  return
}

// -----

func.func @prefetch(%arg0: memref<f32>, %arg1: index) {
  // expected-error@+1 {{affine.prefetch affine map num results must equal memref rank}}
  affine.prefetch %arg0[%arg1 + 8], read, locality<3>, data : memref<f32>
  return
}

// -----

func.func @prefetch(%arg0: memref<64xf32>) {
  // expected-error@+1 {{too few operands}}
  "affine.prefetch"(%arg0) <{isDataCache = true, isWrite = false, localityHint = 3 : i32, map = affine_map<(d0) -> (d0 + 8)>}> : (memref<64xf32>) -> ()
  return
}

// -----

func.func @dma_wait(%arg1: index) {
  // expected-error@+1 {{expected DMA tag to be of memref type}}
  "affine.dma_wait"(%arg1) {tag_map = affine_map<() -> (0)>} : (index) -> ()
  return
}

// -----

func.func @dma_start(%arg0: memref<8xf32, 3>, %arg1: memref<64xf32>, %arg2: index, %arg3: memref<1xi32>, %arg4: index) {
  // expected-error@+1 {{expected two stride related operands}}
  affine.dma_start %arg0[0], %arg1[symbol(%arg2) + 1], %arg3[0], %arg4, %arg4 : memref<8xf32, 3>, memref<64xf32>, memref<1xi32>
  return
}

// -----

func.func @dma_start(%arg0: memref<64xf32>, %arg1: index, %arg2: memref<8xf32, 3>, %arg3: memref<1xi32>, %arg4: index) {
  // expected-error@+1 {{expected three types}}
  affine.dma_start %arg0[%arg1 * 8], %arg2[0], %arg3[0], %arg4 : memref<64xf32>, index<8xf32, 3>, memref<1xi32>
  return
}

// -----

func.func @dma_wait(%arg0: i1, %arg1: index) {
  // expected-error@+1 {{expected tag to be of memref type}}
  affine.dma_wait %arg0[0], %arg1 : i1
  return
}

// -----

func.func @dma_start(%arg0: memref<64xf32>, %arg1: index, %arg2: memref<8xf32, 3>, %arg3: memref<1xi32>) {
  // expected-error@+1 {{incorrect number of operands}}
  "affine.dma_start"(%arg0, %arg1, %arg2, %arg3) {dst_map = affine_map<() -> (0)>, src_map = affine_map<(d0) -> (d0 * 8)>, tag_map = affine_map<() -> (0)>} : (memref<64xf32>, index, memref<8xf32, 3>, memref<1xi32>) -> ()
  return
}

// -----

func.func @dma_start(%arg0: memref<64xf32>, %arg1: i1, %arg2: memref<8xf32, 3>, %arg3: memref<1xi32>, %arg4: i1) {
  // expected-error@+1 {{src index to dma_start must have 'index' type}}
  "affine.dma_start"(%arg0, %arg1, %arg2, %arg3, %arg4) {dst_map = affine_map<() -> (0)>, src_map = affine_map<(d0) -> (d0 * 8)>, tag_map = affine_map<() -> (0)>} : (memref<64xf32>, i1, memref<8xf32, 3>, memref<1xi32>, i1) -> ()
  return
}

// -----

func.func @apply(%arg0: index) {
  // expected-error@+1 {{dimension or symbol index mismatch}}
  %0 = affine.apply affine_map<(d0) -> ((d0 * 37) mod 200 - 100)>(%arg0, %arg0)
  return
}

// -----

func.func @min() {
  // expected-error@+1 {{operand count and affine map dimension and symbol count must match}}
  %0 = affine.min affine_map<()[s0] -> (s0, 32)>()[]
  return
}

// -----

func.func @delinearize_index(%arg0: index) {
  // expected-error@+1 {{mismatch between dynamic and static basis (kDynamic marker but no corresponding dynamic basis entry) -- this can only happen due to an incorrect}}
  %0:2 = "affine.delinearize_index"(%arg0, %arg0) <{static_basis = array<i64: 8>}> : (index, index) -> (index, index)
  return
}

// -----

func.func @delinearize_index(%arg0: index, %arg1: index) {
  // expected-error@+1 {{should return an index for each basis element and up to one extra index}}
  %0:3 = affine.delinearize_index %arg0 into (8, %arg1, 5, 5) : index, index, index
  return
}

// -----

func.func @delinearize_index(%arg0: index) {
  // expected-error@+1 {{no basis element may be statically non-positive}}
  %0:3 = affine.delinearize_index %arg0 into (4, 1, 0) : index, index, index
  return
}

// -----

func.func @linearize_index(%arg0: index) {
  // expected-error@+1 {{should be passed a basis element for each index except possibly the first}}
  %0 = affine.linearize_index [%arg0] by (4, 10) : index
  return
}

// -----

func.func @store(%arg0: index, %arg1: i32) {
  // expected-error@+1 {{invalid kind of type specified: expected builtin.memref, but found 'i32'}}
  affine.store %arg0, %arg1[] : i32
  return
}

// -----

func.func @store(%arg0: i8, %arg1: memref<index>) {
  // expected-error@+1 {{value to store must have the same type as memref element type}}
  "affine.store"(%arg0, %arg1) <{map = affine_map<() -> ()>}> : (i8, memref<index>) -> ()
  return
}

// -----

func.func @load(%arg0: memref<?xi32>) {
  // expected-error@+1 {{result type must match element type of memref}}
  %0 = "affine.load"(%arg0) <{map = affine_map<() -> (2)>}> : (memref<?xi32>) -> f16
  return
}

// -----

func.func @load(%arg0: memref<2x?xi32>) {
  // expected-error@+1 {{affine map num results must equal memref rank}}
  %0 = affine.load %arg0[2] : memref<2x?xi32>
  return
}

// -----

func.func @vector_load(%arg0: memref<64xf32>) {
  // expected-error@+1 {{expects as many subscripts as affine map inputs}}
  %0 = "affine.vector_load"(%arg0) <{map = affine_map<(d0) -> (d0)>}> : (memref<64xf32>) -> vector<4xf32>
  return
}

// -----

func.func @vector_load(%arg0: memref<64xi8>, %arg1: index) {
  // expected-error@+1 {{requires memref and vector types of the same elemental type}}
  %0 = affine.vector_load %arg0[%arg1] : memref<64xi8>, vector<4xf32>
  return
}

// -----

func.func @parallel(%arg0: f32) {
  // expected-error@+1 {{invalid reduction value: "index"}}
  %0 = affine.parallel (%arg1) = (0) to (4) reduce ("index") -> (f32) {
    affine.yield %arg0 : f32
  }
  return
}

// -----

func.func @parallel(%arg0: f32) {
  // expected-error@+1 {{the number of region arguments (0) and the number of map groups for lower (1) and upper bound (1), and the number of steps (0) must all match}}
  %0 = affine.parallel () = (0) to (4) reduce ("mulf") -> (f32) {
    affine.yield %arg0 : f32
  }
  return
}

// -----

func.func @parallel(%arg0: f32) {
  // expected-error@+1 {{expected upper bounds map to have 2 results}}
  %0 = "affine.parallel"() <{lowerBoundsGroups = dense<1> : tensor<1xi32>, lowerBoundsMap = affine_map<() -> (0)>, reductions = [12], steps = [1], upperBoundsGroups = dense<2> : tensor<1xi32>, upperBoundsMap = affine_map<() -> (4)>}> ({
  ^bb0(%arg1: index):
    "affine.yield"(%arg0) : (f32) -> ()
  }) : () -> f32
  return
}

// -----

func.func @parallel(%arg0: index, %arg1: memref<64xf32>) {
  // expected-error@+1 {{a reduction must be specified for each output}}
  %0 = "affine.parallel"(%arg0) <{lowerBoundsGroups = dense<2> : tensor<1xi32>, lowerBoundsMap = affine_map<(d0) -> (d0, 1)>, reductions = [], steps = [4], upperBoundsGroups = dense<1> : tensor<1xi32>, upperBoundsMap = affine_map<() -> (64)>}> ({
  ^bb0(%arg2: index):
    %1 = "affine.load"(%arg1, %arg2) <{map = affine_map<(d0) -> (d0)>}> : (memref<64xf32>, index) -> f32
    "affine.yield"(%1) : (f32) -> ()
  }) : (index) -> f32
  return
}

// -----

func.func @parallel(%arg0: i8) {
  // expected-error@+1 {{result type cannot match reduction attribute}}
  %0 = affine.parallel (%arg1) = (0) to (4) reduce ("mulf") -> (i8) {
    affine.yield %arg0 : i8
  }
  return
}

// -----

func.func @await(%arg0: !async.value<i8>) {
  // expected-error@+1 {{result type 'i32' does not match async value type 'i8'}}
  %0 = "async.await"(%arg0) : (!async.value<i8>) -> i32
  return
}

// -----

func.func @mlir_selection(%arg0: f16, %arg1: !spirv.ptr<f32, Function>, %arg2: !spirv.ptr<f32, Function>) {
  spirv.mlir.selection {
    // expected-error@+1 {{invalid kind of type specified: expected builtin.integer, but found 'f16'}}
    spirv.Switch %arg0 : f16, [
      default: ^bb2,
      4294967296: ^bb1
    ]
  ^bb1:  // pred: ^bb0
    spirv.CopyMemory  "Function" %arg1,  "Function" %arg2 ["Aligned", 4],  : f32
    spirv.Branch ^bb2
  ^bb2:  // 2 preds: ^bb0, ^bb1
    spirv.mlir.merge
  }
  return
}

// -----

// expected-error@+1 {{symbol declaration cannot have public visibility}}
"func.func"() <{function_type = (memref<2xf32>) -> (), sym_name = "use"}> ({
}) : () -> ()

// -----

func.func private @returns_its_argument(%arg0: memref<2xf32>) -> i32 {
  // expected-error@+1 {{type of return operand 0 ('memref<2xf32>') doesn't match function result type ('i32') in function @returns_its_argument}}
  return %arg0 : memref<2xf32>
}

// -----

// expected-error@+1 {{expects reduction region with two arguments of the reduction type}}
omp.declare_reduction @add : f32 init {
^bb0(%arg0: f32):
  omp.yield(%arg0 : f32)
} combiner {
^bb0(%arg0: f32, %arg1: i1):
  omp.yield(%arg0 : f32)
}

// -----

func.func @loop_nest(%arg0: i32) {
  // expected-error@+1 {{range argument type does not match corresponding IV type}}
  "omp.loop_nest"(%arg0, %arg0, %arg0) <{loop_inclusive, tile_sizes = array<i64: 4>}> ({
  ^bb0(%arg1: index):
    "omp.yield"() : () -> ()
  }) : (i32, i32, i32) -> ()
  return
}

// -----

func.func @if(%arg0: i1, %arg1: index) {
  // expected-error@+1 {{must have an else block if defining values}}
  %0 = "scf.if"(%arg0) ({
    "scf.yield"(%arg1) : (index) -> ()
  }, {
  }) : (i1) -> index
  return
}

// -----

func.func @execute_region() {
  // expected-error@+1 {{region needs to have at least one block}}
  %0 = scf.execute_region -> index no_inline {
  }
  return
}

// -----

func.func @index_switch(%arg0: index, %arg1: index, %arg2: index, %arg3: index) {
  // expected-error@+1 {{has 2 case regions but 1 case values}}
  %0 = "scf.index_switch"(%arg0) <{cases = array<i64: 1>}> ({
    "scf.yield"(%arg1) : (index) -> ()
  }, {
    "scf.yield"(%arg2) : (index) -> ()
  }, {
    "scf.yield"(%arg3) : (index) -> ()
  }) : (index) -> index
  return
}

// -----

func.func @index_switch(%arg0: index) {
  // expected-error@+1 {{expected each region to return 1 values, but default region returns 0}}
  %0 = scf.index_switch %arg0 -> i32 
  case 0 {
    %c10_i32 = arith.constant 10 : i32
    scf.yield %c10_i32 : i32
  }
  default {
    %c20_i32 = arith.constant 20 : i32
  }
  return
}

// -----

func.func @index_switch(%arg0: index) {
  // expected-error@+1 {{expected result #0 of each region to be 'i64'}}
  %0 = scf.index_switch %arg0 -> i64 
  case 0 {
    %c10_i32 = arith.constant 10 : i32
    scf.yield %c10_i32 : i32
  }
  default {
    %c20_i32 = arith.constant 20 : i32
    scf.yield %c20_i32 : i32
  }
  return
}

// -----

func.func @for(%arg0: i32, %arg1: f32) {
  // expected-error@+1 {{mismatch in number of loop-carried values and defined values}}
  %0 = scf.for unsigned %arg2 = %arg0 to %arg0 step %arg0 iter_args(%arg3 = %arg1) -> ()  : i32 {
    scf.yield %arg3 : f32
  }
  return
}

// -----

func.func @for(%arg0: i32) {
  // expected-error@+1 {{mismatch in number of loop-carried values and defined values}}
  %0 = "scf.for"(%arg0, %arg0, %arg0) <{unsignedCmp}> ({
  ^bb0(%arg2: i32, %arg3: f32):
    "scf.yield"(%arg3) : (f32) -> ()
  }) : (i32, i32, i32) -> f32
  return
}

// -----

func.func @for(%arg0: index, %arg1: index, %arg2: index, %arg3: f32, %arg4: memref<?xf32>, %arg5: index, %arg6: index) {
  // expected-error@+1 {{expected induction variable to be same type as bounds and step}}
  %0 = "scf.for"(%arg0, %arg1, %arg2, %arg3) ({
  ^bb0(%arg7: f32, %arg8: f32):
    "memref.store"(%arg8, %arg4, %arg5) : (f32, memref<?xf32>, index) -> ()
    "gpu.barrier"() : () -> ()
    %1 = "memref.load"(%arg4, %arg6) : (memref<?xf32>, index) -> f32
    "gpu.barrier"() : () -> ()
    "scf.yield"(%1) : (f32) -> ()
  }) : (index, index, index, f32) -> f32
  return
}

// -----

func.func @parallel(%arg0: index) {
  // expected-error@+1 {{expected 1 operands}}
  scf.parallel (%arg1) = (%arg0, %arg0) to (%arg0) step (%arg0) {
    scf.reduce 
  }
  return
}

// -----

func.func @parallel(%arg0: index, %arg1: index, %arg3: i32, %arg4: memref<2x4096xi32>, %arg5: index) {
  // expected-error@+1 {{needs at least one tuple element for lowerBound, upperBound and step}}
  "scf.parallel"(%arg0, %arg1) <{operandSegmentSizes = array<i32: 1, 1, 0, 0>}> ({
  ^bb0(%arg6: index):
    "memref.store"(%arg3, %arg4, %arg5, %arg6) : (i32, memref<2x4096xi32>, index, index) -> ()
    "scf.reduce"() : () -> ()
  }) : (index, index) -> ()
  return
}

// -----

func.func @parallel(%arg0: index) {
  // expected-error@+1 {{expects the same number of induction variables: 1 as bound and step values: 2}}
  "scf.parallel"(%arg0, %arg0, %arg0, %arg0) <{operandSegmentSizes = array<i32: 1, 1, 2, 0>}> ({
  ^bb0(%arg1: index):
    "scf.reduce"() : () -> ()
  }) : (index, index, index, index) -> ()
  return
}

// -----

func.func @parallel(%arg0: index, %arg1: index, %arg2: index, %arg3: i32, %arg4: memref<2x4096xi32>, %arg5: index) {
  // expected-error@+1 {{expects body to terminate with 'scf.reduce'}}
  "scf.parallel"(%arg0, %arg1, %arg2) <{operandSegmentSizes = array<i32: 1, 1, 1, 0>}> ({
  ^bb0(%arg6: index):
    "memref.store"(%arg3, %arg4, %arg5, %arg6) : (i32, memref<2x4096xi32>, index, index) -> ()
  }) : (index, index, index) -> ()
  return
}

// -----

func.func @forall(%arg0: tensor<?xf32>, %arg1: tensor<1xf32>) {
  // expected-error@+1 {{produces 1 results, but has only 2 outputs}}
  %0 = "scf.forall"(%arg0, %arg0) <{operandSegmentSizes = array<i32: 0, 0, 0, 2>, staticLowerBound = array<i64: 0>, staticStep = array<i64: 1>, staticUpperBound = array<i64: 8>}> ({
  ^bb0(%arg2: index, %arg3: tensor<?xf32>):
    "scf.forall.in_parallel"() ({
      "tensor.parallel_insert_slice"(%arg1, %arg3, %arg2) <{operandSegmentSizes = array<i32: 1, 1, 1, 0, 0>, static_offsets = array<i64: -9223372036854775808>, static_sizes = array<i64: 1>, static_strides = array<i64: 1>}> : (tensor<1xf32>, tensor<?xf32>, index) -> ()
    }) : () -> ()
  }) : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  return
}

// -----

func.func @forall(%arg0: index) {
  // expected-error@+1 {{expects 1-th block argument to be an index}}
  "scf.forall"(%arg0) <{operandSegmentSizes = array<i32: 0, 1, 0, 0>, staticLowerBound = array<i64: 0, 0>, staticStep = array<i64: 1, 1>, staticUpperBound = array<i64: -9223372036854775808, 4>}> ({
  ^bb0(%arg1: index, %arg2: i1):
    "scf.forall.in_parallel"() ({
    ^bb0:
    }) : () -> ()
  }) : (index) -> ()
  return
}

// -----

func.func @forall(%arg0: tensor<2xf32>, %arg1: tensor<1xf32>) {
  // expected-error@+1 {{type mismatch between 0-th output and corresponding block argument}}
  %0 = "scf.forall"(%arg0) <{operandSegmentSizes = array<i32: 0, 0, 0, 1>, staticLowerBound = array<i64: 0>, staticStep = array<i64: 1>, staticUpperBound = array<i64: 8>}> ({
  ^bb0(%arg2: index, %arg3: tensor<?xf32>):
    "scf.forall.in_parallel"() ({
      "tensor.parallel_insert_slice"(%arg1, %arg3, %arg2) <{operandSegmentSizes = array<i32: 1, 1, 1, 0, 0>, static_offsets = array<i64: -9223372036854775808>, static_sizes = array<i64: 1>, static_strides = array<i64: 1>}> : (tensor<1xf32>, tensor<?xf32>, index) -> ()
    }) : () -> ()
  }) : (tensor<2xf32>) -> tensor<?xf32>
  return
}

// -----

func.func @while(%arg0: f32, %arg1: i1) {
  // expected-error@+1 {{expected as many input types as operands (expected 1 got 0)}}
  scf.while (%arg2 = %arg0) : () -> () {
    scf.condition(%arg1)
  } do {
    scf.yield %arg0 : f32
  }
  return
}

// -----

"func.func"() <{function_type = (f32) -> f32, sym_name = "product"}> ({
^bb0(%arg0: f32):
  // expected-error@+1 {{expected lower bound map to have at least one result}}
  %0 = "affine.parallel"() <{lowerBoundsGroups = dense<0> : tensor<1xi32>, lowerBoundsMap = affine_map<() -> (0)>, reductions = [12], steps = [1], upperBoundsGroups = dense<1> : tensor<1xi32>, upperBoundsMap = affine_map<() -> (4)>}> ({
  ^bb0(%arg1: index):
    "affine.yield"(%arg0) : (f32) -> ()
  }) : () -> f32
  "func.return"(%0) : (f32) -> ()
}) : () -> ()

// -----

func.func @digits(%arg0: index) -> (index) {
  %0:2 = affine.delinearize_index %arg0 into (4, 8) : index, index
  // expected-error@+1 {{has 2 operands, but enclosing function (@digits) returns 1}}
  return %0#0, %0#1 : index, index
}

// -----

func.func private @other() {
  // expected-error@+1 {{'forever' does not reference a valid function}}
  call @forever() : () -> ()
  return
}

// -----

func.func private @test()
func.func @empty_else(%arg0: i1, %arg1: i1) {
  scf.if %arg0 {
    // expected-error@+1 {{incorrect number of operands for callee}}
    func.call @test(%arg1) : (i1) -> ()
  } else {
  }
  return
}

// -----

func.func private @test(i8)
func.func @empty_else(%arg0: i1, %arg1: i1) {
  scf.if %arg0 {
    // expected-error@+1 {{operand type mismatch: expected operand type 'i8', but provided 'i1' for operand number 0}}
    func.call @test(%arg1) : (i1) -> ()
  } else {
  }
  return
}

// -----

func.func private @work(index) -> f64
func.func @executed_once(%arg0: index) -> index {
  %0 = scf.execute_region -> index {
    // expected-error@+1 {{result type mismatch at index 0}}
    %1 = func.call @work(%arg0) : (index) -> index
    scf.yield %1 : index
  }
  return %0 : index
}

// -----

func.func @known_callee(%arg0: i32) -> i32 {
  // expected-error@+1 {{reference to undefined function 'work'}}
  %f = constant @work : (i32) -> i32
  %0 = call_indirect %f(%arg0) : (i32) -> i32
  return %0 : i32
}

// -----

func.func private @work(i8) -> i32
func.func @known_callee(%arg0: i32) -> i32 {
  // expected-error@+1 {{reference to function with mismatched type}}
  %f = constant @work : (i32) -> i32
  %0 = call_indirect %f(%arg0) : (i32) -> i32
  return %0 : i32
}

// -----

"func.func"() <{function_type = (index) -> i32, sym_name = "pick"}> ({
^bb0(%arg0: index):
  // expected-error@+1 {{expected region to end with scf.yield, but got arith.constant}}
  %0 = "scf.index_switch"(%arg0) <{cases = array<i64: 0>}> ({
    %2 = "arith.constant"() <{value = 20 : i32}> : () -> i32
  }, {
    %1 = "arith.constant"() <{value = 10 : i32}> : () -> i32
    "scf.yield"(%1) : (i32) -> ()
  }) : (index) -> i32
  "func.return"(%0) : (i32) -> ()
}) : () -> ()
