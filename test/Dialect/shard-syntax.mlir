// RUN: gpuopt %s --split-input-file --verify-diagnostics --verify-roundtrip | FileCheck %s
// RUN: gpuopt %s --split-input-file --verify-diagnostics -canonicalize | FileCheck %s --check-prefix=IDLE

// CHECK: shard.grid @g(shape = 2x?x4)
shard.grid @g(shape = 2x?x4)
shard.grid @line(shape = 2)

// CHECK: %sharding = shard.sharding @g split_axes = {{.*}} halo_sizes = [1, %{{.*}}]
// CHECK: %all_gather = shard.all_gather
// IDLE: @f(%[[T:[^:]*]]:
// IDLE: return %[[T]]
func.func @f(%t: tensor<4x8xf32>, %i: index, %n: i64) -> tensor<4x8xf32> {
  %0:3 = shard.grid_shape @g : index, index, index
  %1 = shard.process_multi_index on @g axes = [2] : index
  %2 = shard.process_linear_index on @g : index
  %3:2 = shard.neighbors_linear_indices on @g[%i, %i, %i] split_axes = [0] : index, index
  %s = shard.sharding @g split_axes = [[0], []] halo_sizes = [1, %n] : !shard.sharding
  %u = shard.sharding @line split_axes = [[0]] sharded_dims_offsets = [0, 1, 4] : !shard.sharding
  %4 = shard.shard %t to %s annotate_for_users : tensor<4x8xf32>
  %5 = shard.get_sharding %4 : tensor<4x8xf32> -> !shard.sharding
  %6:2 = shard.shard_shape dims = [8, %i] sharding = %s device = [%i] : index, index
  %7 = shard.update_halo %t on @g split_axes = [[0]] halo_sizes = [1, 2] : tensor<4x8xf32>
  %8 = shard.all_gather %t on @g grid_axes = [0] gather_axis = 0 : tensor<4x8xf32> -> tensor<8x8xf32>
  %9 = shard.all_reduce %t on @g reduction = max : tensor<4x8xf32> -> tensor<4x8xf32>
  %10 = shard.all_slice %t on @g grid_axes = [2] slice_axis = 1 : tensor<4x8xf32> -> tensor<4x2xf32>
  %11 = shard.all_to_all %t on @g grid_axes = [0] split_axis = 0 concat_axis = 1 : tensor<4x8xf32> -> tensor<2x16xf32>
  %12 = shard.reduce_scatter %t on @g grid_axes = [1] scatter_axis = 0 : tensor<4x8xf32> -> tensor<?x8xf32>
  %13 = shard.shift %t on @g grid_axes = [0] shift_axis = 0 offset = -1 rotate : tensor<4x8xf32> -> tensor<4x8xf32>
  %14 = shard.broadcast %t on @g grid_axes = [0] root = [%i] : (tensor<4x8xf32>, index) -> tensor<4x8xf32>
  %15 = shard.gather %t on @g grid_axes = [0] gather_axis = 0 root = [1] : (tensor<4x8xf32>) -> tensor<8x8xf32>
  %16 = shard.reduce %t on @g grid_axes = [0] root = [1] : (tensor<4x8xf32>) -> tensor<4x8xf64>
  %17 = shard.scatter %t on @g grid_axes = [0] scatter_axis = 0 root = [1] : (tensor<4x8xf32>) -> tensor<2x8xf32>
  %18 = shard.send %t on @g grid_axes = [0] destination = [1] : (tensor<4x8xf32>) -> tensor<4x8xf32>
  %19 = shard.recv %t on @g grid_axes = [0] : (tensor<4x8xf32>) -> tensor<4x8xf32>
  %20 = shard.recv %t on @g grid_axes = [0] source = [0] : (tensor<4x8xf32>) -> tensor<4x8xf32>
  return %9 : tensor<4x8xf32>
}

// -----
// expected-error @below {{Undefined required grid symbol "none".}}
%0 = shard.process_linear_index on @none : index

// -----
shard.grid @g(shape = 3)
func.func @f(%t: tensor<4xf32>) {
  // expected-error @below {{Operand dimension size 4 is not divisible by collective device group size 3 for tensor axis 0.}}
  %0 = shard.all_slice %t on @g grid_axes = [0] slice_axis = 0 : tensor<4xf32> -> tensor<?xf32>
  return
}
