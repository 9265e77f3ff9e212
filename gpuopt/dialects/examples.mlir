// What `gpuopt --describe` shows of the ops whose form no `syntax` string spells out. A paragraph is for its first op.

%r = affine.apply affine_map<(d0)[s0] -> (d0 * 4 + s0)>(%i)[%n]

%r = affine.min affine_map<(d0)[s0] -> (32, s0 - d0)>(%i)[%n]

affine.dma_start %source[%i], %target[%j], %tag[0], %count : memref<256xf32>, memref<64xf32, 1>, memref<1xi32>

affine.dma_wait %tag[0], %count : memref<1xi32>

%sum = affine.for %i = 0 to %n step 2 iter_args(%partial = %zero) -> f32 {
  affine.yield %partial : f32
}

%r = affine.if affine_set<(d0)[s0] : (s0 - d0 - 1 >= 0)>(%i)[%n] -> f32 {
  affine.yield %a : f32
} else {
  affine.yield %b : f32
}

%x = affine.load %buffer[%i + 1, symbol(%n)] : memref<8x8xf32>

affine.store %x, %buffer[%i + 1, symbol(%n)] : memref<8x8xf32>

%v = affine.vector_load %buffer[%i * 4] : memref<64xf32>, vector<4xf32>

affine.vector_store %v, %buffer[%i * 4] : memref<64xf32>, vector<4xf32>

%sum = affine.parallel (%i, %j) = (0, 0) to (8, symbol(%n)) step (1, 2) reduce ("addf") -> f32 {
  affine.yield %x : f32
}

affine.prefetch %buffer[%i + 8], read, locality<3>, data : memref<64xf32>

%r = arith.select %condition, %a, %b : f32

%token, %value = async.execute [%earlier] -> !async.value<f32> {
  async.yield %x : f32
}

%t = bufferization.alloc_tensor(%n) : tensor<?x4xf32>

cf.switch %flag : i32, [
  default: ^other,
  1: ^one(%x : f32)
]

func.func private @identity(%x: f32) -> f32 {
  return %x : f32
}

gpu.func @kernel(%data: memref<?xf32>) workgroup(%tile : memref<32xf32, #gpu.address_space<workgroup>>) kernel {
  gpu.return
}

gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %c1, %gz = %c1)
           threads(%tx, %ty, %tz) in (%sx = %c32, %sy = %c1, %sz = %c1)
           workgroup(%tile : memref<32xf32, #gpu.address_space<workgroup>>) {
  gpu.terminator
}

gpu.launch_func @kernels::@kernel blocks in (%n, %c1, %c1) threads in (%c32, %c1, %c1) args(%data : memref<?xf32>)

%mine = gpu.warp_execute_on_lane_0(%lane)[32] -> (vector<1xf32>) {
  gpu.yield %all : vector<32xf32>
}

%r = linalg.add ins(%a, %b : tensor<8xf32>, tensor<8xf32>) outs(%init : tensor<8xf32>) -> tensor<8xf32>

%r = linalg.broadcast ins(%row : tensor<8xf32>) outs(%init : tensor<4x8xf32>) dimensions = [0]

%r = linalg.contract
       indexing_maps = [affine_map<(m, k) -> (m, k)>, affine_map<(m, k) -> (k)>, affine_map<(m, k) -> (m)>]
       ins(%a, %x : tensor<4x8xf32>, tensor<8xf32>) outs(%init : tensor<4xf32>) -> tensor<4xf32>

%r = linalg.conv_2d_nhwc_hwcf {strides = dense<2> : tensor<2xi64>, dilations = dense<1> : tensor<2xi64>}
       ins(%image, %filter : tensor<1x9x9x3xf32>, tensor<3x3x3x8xf32>)
       outs(%init : tensor<1x4x4x8xf32>) -> tensor<1x4x4x8xf32>

%r = linalg.elementwise kind=#linalg.elementwise_kind<exp>
       ins(%a : tensor<8xf32>) outs(%init : tensor<8xf32>) -> tensor<8xf32>

%r = linalg.fill ins(%zero : f32) outs(%init : tensor<8xf32>) -> tensor<8xf32>

%r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>],
                     iterator_types = ["parallel", "reduction"]}
       ins(%a : tensor<4x8xf32>) outs(%init : tensor<4xf32>) {
^bb0(%x: f32, %partial: f32):
  %sum = arith.addf %x, %partial : f32
  linalg.yield %sum : f32
} -> tensor<4xf32>

%r = linalg.map { arith.addf } ins(%a, %b : tensor<8xf32>, tensor<8xf32>) outs(%init : tensor<8xf32>)

%r = linalg.matmul ins(%a, %b : tensor<4x8xf32>, tensor<8x2xf32>) outs(%init : tensor<4x2xf32>) -> tensor<4x2xf32>

%r = linalg.matvec ins(%a, %x : tensor<4x8xf32>, tensor<8xf32>) outs(%init : tensor<4xf32>) -> tensor<4xf32>

%r = linalg.reduce { arith.addf } ins(%a : tensor<4x8xf32>) outs(%init : tensor<4xf32>) dimensions = [1]

%r = linalg.transpose ins(%a : tensor<4x8xf32>) outs(%init : tensor<8x4xf32>) permutation = [1, 0]

%r = memref.alloca_scope -> f32 {
  memref.alloca_scope.return %x : f32
}

memref.dma_start %source[%i], %target[%j], %count, %tag[%c0] : memref<256xf32>, memref<64xf32, 1>, memref<1xi32>

%r = memref.generic_atomic_rmw %buffer[%i] : memref<8xf32> {
^bb0(%old: f32):
  %new = arith.mulf %old, %x : f32
  memref.atomic_yield %new : f32
}

memref.global "private" constant @table : memref<2xi32> = dense<[1, 2]>

memref.prefetch %buffer[%i], read, locality<3>, data : memref<64xf32>

%view = memref.reinterpret_cast %buffer to offset: [0], sizes: [8, 8], strides: [8, 1] : memref<64xf32> to memref<8x8xf32>

%view = memref.subview %buffer[%i, 0] [4, 8] [1, 1] : memref<8x8xf32> to memref<4x8xf32, strided<[8, 1], offset: ?>>

%r = scf.execute_region -> f32 {
  scf.yield %x : f32
}

%sum = scf.for %i = %c0 to %n step %c1 iter_args(%partial = %zero) -> f32 {
  %next = arith.addf %partial, %x : f32
  scf.yield %next : f32
}

%r = scf.forall (%i) in (4) shared_outs(%whole = %init) -> tensor<4xf32> {
  scf.forall.in_parallel {
    tensor.parallel_insert_slice %part into %whole[%i] [1] [1] : tensor<1xf32> into tensor<4xf32>
  }
}

scf.forall.in_parallel {
  tensor.parallel_insert_slice %part into %whole[%i] [1] [1] : tensor<1xf32> into tensor<4xf32>
}

%r = scf.if %condition -> f32 {
  scf.yield %a : f32
} else {
  scf.yield %b : f32
}

%r = scf.index_switch %i -> f32
case 2 {
  scf.yield %a : f32
}
default {
  scf.yield %b : f32
}

%sum = scf.parallel (%i) = (%c0) to (%n) step (%c1) init (%zero) -> f32 {
  scf.reduce(%x : f32) {
  ^bb0(%a: f32, %b: f32):
    %both = arith.addf %a, %b : f32
    scf.reduce.return %both : f32
  }
}

%last = scf.while (%i = %first) : (i32) -> i32 {
  %goes_on = arith.cmpi slt, %i, %n : i32
  scf.condition(%goes_on) %i : i32
} do {
^bb0(%j: i32):
  %next = arith.addi %j, %j : i32
  scf.yield %next : i32
}

%part = tensor.extract_slice %whole[%i, 0] [4, 8] [1, 1] : tensor<8x8xf32> to tensor<4x8xf32>

%r = tensor.insert_slice %part into %whole[%i, 0] [4, 8] [1, 1] : tensor<4x8xf32> into tensor<8x8xf32>

%dot = vector.contract {indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>],
                        iterator_types = ["reduction"], kind = #vector.kind<add>}
         %a, %b, %zero : vector<4xf32>, vector<4xf32> into f32

%sum = vector.mask %mask { vector.reduction <add>, %v : vector<4xf32> into f32 } : vector<4xi1> -> f32

%r = vector.outerproduct %column, %row, %sum : vector<4xf32>, vector<8xf32>

%r = vector.shuffle %a, %b [0, 4, 1, 5] : vector<4xf32>, vector<4xf32>

%v = vector.transfer_read %buffer[%i, %j], %padding {in_bounds = [true]} : memref<?x?xf32>, vector<4xf32>

vector.transfer_write %v, %buffer[%i, %j] {in_bounds = [true]} : vector<4xf32>, memref<?x?xf32>
