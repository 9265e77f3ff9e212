// RUN: gpuopt %s --verify-roundtrip | filecheck %s

// Every op of the transform dialect that has a syntax of its own is read and printed again.

!op = !transform.any_op
!value = !transform.any_value
!int = !transform.param<i64>

module attributes {transform.with_named_sequence} {
  // CHECK: transform.named_sequence private @elsewhere(!transform.any_op {transform.readonly}) -> !transform.any_op
  transform.named_sequence private @elsewhere(!op {transform.readonly}) -> !op
  transform.named_sequence @action(%h: !op {transform.readonly}) -> !op {
    transform.yield %h : !op
  }

  // CHECK-LABEL: @control
  // CHECK: %updated_root, %yielded = transform.foreach_match restrict_root flatten_results in
  // CHECK-NEXT: @elsewhere -> @action,
  transform.named_sequence @control(%h: !op, %n: !int) {
    %0 = transform.include @elsewhere failures(suppress) (%h) : (!op) -> !op
    %1 = transform.collect_matching @elsewhere in %h : (!op) -> !op
    %2:2 = transform.foreach_match restrict_root flatten_results in %h @elsewhere -> @action, @action -> @action : (!op) -> (!op, !op)
    %3 = transform.sequence %h, %n : !op, !int -> !op failures(propagate) attributes {note} {
    ^bb0(%a: !op, %b: !int):
      yield %a : !op
    }
    transform.sequence %h : !op failures(suppress) {
    ^bb0(%a: !op):
    }
    %4 = transform.alternatives %h : !op -> !op {
    ^bb0(%a: !op):
      transform.yield %a : !op
    }, {
    ^bb0(%a: !op):
      transform.yield %a : !op
    }
    %5 = transform.foreach %h, %n with_zip_shortest : !op, !int -> !int {
    ^bb0(%a: !op, %b: !int):
      transform.yield %b : !int
    }
    %6 = transform.tune.knob<"tile"> = 4 from options = [2, 4] -> !transform.any_param
    %7 = transform.tune.knob<"flag"> options = [true, false] -> !transform.any_param
    transform.tune.alternatives<"way"> selected_region = 1 {
      transform.yield
    }, {
      transform.yield
    }
    %8 = transform.tune.alternatives<"way"> selected_region = %n : !int -> !op {
      transform.yield %h : !op
    }
    transform.yield
  }

  // CHECK-LABEL: @handles
  // CHECK: transform.get_operand %{{.*}}[except(0, -1)]
  transform.named_sequence @handles(%h: !op, %v: !value, %n: !int) {
    %0 = transform.structured.match ops{["a.b"]} interface{LinalgOp} attributes {x = 1} filter_result_type = f32 filter_operand_types = [f32, i8] in %h : (!op) -> !op
    %1 = transform.select "a.b" in %h : (!op) -> !op
    %2 = transform.get_parent_op %h {isolated_from_above, nth_parent = 2, op_name = "a.b", deduplicate} : (!op) -> !op
    %3 = transform.get_producer_of_operand %h[1] : (!op) -> !op
    %4 = transform.get_consumers_of_result %h[1] : (!op) -> !op
    %5 = transform.get_defining_op %v : (!value) -> !op
    %6 = transform.get_operand %h[except(0, -1)] : (!op) -> !value
    %7 = transform.get_result %h[all] : (!op) -> !value
    %8 = transform.get_type elemental %v : (!value) -> !transform.type
    %9 = transform.cast %h : !op to !transform.op<"scf.for">
    %10 = transform.merge_handles deduplicate %h, %h : !op
    %11:2 = transform.split_handle %h {overflow_result = 1, pass_through_empty_handle = false} : (!op) -> (!op, !op)
    %12:2 = transform.replicate num(%h) %h, %n : !op, !op, !int
    %13 = transform.num_associations %v : (!value) -> !int
    %14 = transform.param.constant 4 : i32 -> !transform.param<i32>
    %15 = transform.dlti.query ["a", i32] at %h : (!op) -> !transform.any_param
    %16 = transform.sparse_tensor.match.sparse_inout %h : (!op) -> !op
    %17 = transform.pdl_match @pattern in %h : (!op) -> !op
    // CHECK: transform.irdl.collect_matching in %{{.*}} : (!transform.any_op) -> !transform.any_op {
    %defined = transform.irdl.collect_matching in %h : (!op) -> !op {
      irdl.dialect @toy {
        irdl.operation @nothing
      }
    }
    // CHECK: transform.smt.constrain_params(%{{.*}}) : (!transform.param<i64>) -> () {
    transform.smt.constrain_params(%13) : (!int) -> () {
    ^bb0(%number: !smt.int):
      %same = smt.eq %number, %number : !smt.int
      // CHECK: smt.assert
      // CHECK-NEXT: }
      smt.assert %same
    }
    transform.match.param.cmpi le %n, %n : !int
    transform.match.operation_empty %h : !op
    transform.match.operation_name %h ["a.b"] : !op
    transform.annotate %h "x" : !op
    transform.annotate %h "x" = %n : !op, !int
    transform.print
    transform.print %h {name = "here", skip_regions} : !op
    transform.debug.emit_remark_at %v, "here" : !value
    transform.debug.emit_param_as_remark %n, "is" at %h : !int, !op
    transform.debug.emit_param_as_remark %n : !int
    transform.verify %h : !op
    transform.yield
  }

  // CHECK-LABEL: @matchers
  // CHECK: %batch, %m, %n, %k = transform.match.structured.classify_contraction_dims
  transform.named_sequence @matchers(%h: !op) {
    %r:2 = transform.match.structured failures(suppress) %h : (!op) -> (!op, !int) {
    ^bb0(%s: !op):
      transform.match.structured.body %s {contraction = ["arith.mulf", "arith.addf"]} : !op
      %0:4 = transform.match.structured.classify_contraction_dims %s : (!op) -> (!int, !int, !int, !int)
      %1:8 = transform.match.structured.classify_convolution_dims %s : (!op) -> (!int, !int, !int, !int, !int, !int, !int, !int)
      transform.match.structured.dim %s[0, 1] {parallel} : !op
      %2 = transform.match.structured.dim %s[all] : (!op) -> !int
      %3 = transform.match.structured.input %s[0] {permutation} : (!op) -> !transform.affine_map
      %4 = transform.match.structured.init %s[-1] : (!op) -> !value
      %5 = transform.match.structured.elemental_bitwidth %4 : (!value) -> !int
      %6 = transform.match.structured.num_inputs %s : (!op) -> !int
      %7 = transform.match.structured.num_inits %s : (!op) -> !int
      %8 = transform.match.structured.rank %s : (!op) -> !int
      %9 = transform.match.structured.result %s[0] single : (!op) -> !op
      transform.match.structured.yield %s, %8 : !op, !int
    }
    transform.match.structured %h : !op {
    ^bb0(%s: !op):
    }
    transform.yield
  }

  // CHECK-LABEL: @applying
  // CHECK: with options = {"a" = %{{.*}}, "b-c" = [1 : i64, %{{.*}}]}
  transform.named_sequence @applying(%h: !op, %n: !int) {
    transform.apply_cse to %h : !op
    transform.apply_dce to %h : !op
    transform.apply_licm to %h : !op
    %0 = transform.apply_registered_pass "cse" to %h : (!op) -> !op
    %1 = transform.apply_registered_pass "x" with options = {a = %n, "b-c" = [1, %n]} to %h : (!op, !int, !int) -> !op
    transform.apply_patterns to %h {
    } : !op
    transform.apply_patterns to %h {
      transform.apply_patterns.canonicalization
      transform.apply_patterns.gpu.unroll_vectors_subgroup_mma [16, 16, 8]
      transform.apply_patterns.gpu.gpu_shuffle_to_amdgpu chipset = "gfx950"
      transform.apply_patterns.linalg.fold_pack_unpack_into_empty {fold_single_use_only = true}
      transform.apply_patterns.tensor.fold_tensor_empty
      transform.apply_patterns.tensor.rewrite_as_constant aggressive
      transform.apply_patterns.memref.alloc_to_alloca size_limit(32)
      transform.apply_patterns.vector.lower_contraction lowering_strategy = "dot"
      transform.apply_patterns.vector.lower_multi_reduction lowering_strategy = innerreduction
      transform.apply_patterns.vector.lower_transpose lowering_strategy = shuffle_1d avx2_lowering_strategy = true
      transform.apply_patterns.vector.lower_transfer max_transfer_rank = 2
      transform.apply_patterns.vector.split_transfer_full_partial split_transfer_strategy = "vector-transfer"
      transform.apply_patterns.vector.transfer_to_scf full_unroll = true
      transform.apply_patterns.arm_neon.vector_contract_to_i8mm
      transform.apply_patterns.arm_neon.vector_contract_to_bfmmla
      transform.apply_patterns.arm_sve.vector_contract_to_i8mm
      transform.apply_patterns.arm_sve.vector_contract_to_bfmmla
      transform.apply_patterns.x86vector.vector_contract_to_fma
      transform.apply_patterns.x86vector.vector_contract_bf16_to_fma
      transform.apply_patterns.x86vector.vector_contract_to_packed_type_dot_product
      transform.apply_patterns.x86vector.sink_vector_producer_ops
    } {apply_cse, max_iterations = 3} : !op
    transform.apply_conversion_patterns to %h {
      transform.apply_conversion_patterns.dialect_to_llvm "arith"
      transform.apply_conversion_patterns.vector.vector_to_llvm {reassociate_fp_reductions = true}
      transform.apply_conversion_patterns.gpu.gpu_to_nvvm {benefit = 2 : i16}
      transform.apply_conversion_patterns.gpu.gpu_to_rocdl chipset = "gfx90a"
    } with type_converter {
      transform.apply_conversion_patterns.memref.memref_to_llvm_type_converter {index_bitwidth = 32, use_aligned_alloc = true}
    } {legal_dialects = ["llvm"], partial_conversion} : !op
    transform.yield
  }

  // CHECK-LABEL: @structured
  // CHECK: %tiled_linalg_op, %loops:3 = transform.structured.tile_using_for %{{.*}} tile_sizes [2, %{{.*}}, [4]] interchange = [1, 0]
  transform.named_sequence @structured(%h: !op, %v: !value, %n: !int, %p: !transform.op<"linalg.pack">, %u: !transform.op<"linalg.unpack">) {
    %0:4 = transform.structured.tile_using_for %h tile_sizes [2, %n, [4]] interchange = [1, 0] : (!op, !int) -> (!op, !op, !op, !op)
    %1:2 = transform.structured.tile_using_forall %h num_threads [2, %n] (mapping = [#gpu.thread<y>, #gpu.thread<x>]) : (!op, !int) -> (!op, !op)
    %2:2 = transform.structured.tile_using_forall %h tile_sizes *(%h) : (!op, !op) -> (!op, !op)
    %3:2 = transform.structured.fuse %h tile_sizes [2, %n] interchange [1, 0] {use_forall} : (!op, !int) -> (!op, !op)
    %4:2 = transform.structured.fuse_into_containing_op %h into %h : (!op, !op) -> (!op, !op)
    %5:3 = transform.structured.multitile_sizes %h {dimension = 0, target_size = 4} : (!op) -> !int
    %6:2 = transform.structured.continuous_tile_sizes %h {dimension = 0, target_size = 4} : (!op) -> !op
    %7 = transform.structured.split %h after 4 {dimension = 0} : !op
    %8 = transform.structured.split %h after %n {dimension = 0, multiway} : !op, !int
    %9:4 = transform.structured.split_reduction %h {split_factor = 2} : (!op) -> (!op, !op, !op, !op)
    %10:5 = transform.structured.tile_reduction_using_for %h reduction_dims = [1] by tile_sizes = [0, 4] : (!op) -> (!op, !op, !op, !op, !op)
    %11:4 = transform.structured.tile_reduction_using_forall %h by num_threads = [0, 4] tile_sizes = [0, 2] mapping = [#gpu.thread<x>] : (!op) -> (!op, !op, !op, !op)
    %12:2 = transform.structured.gpu.map_copy_to_threads %h total_num_threads = 32 desired_bit_alignment = 128 : (!op) -> (!op, !op)
    %13 = transform.structured.generalize %h : (!op) -> !op
    %14 = transform.structured.interchange %h iterator_interchange = [1, 0] : (!op) -> !op
    %15 = transform.structured.replace %h {
      %new = arith.constant 1 : i32
    } : (!op) -> !op
    %16 = transform.structured.transpose_matmul %h <rhs> : (!op) -> !op
    %17:2 = transform.structured.convert_conv2d_to_img2col %h : (!op) -> (!op, !op)
    %18 = transform.structured.winograd_conv2d %h {fmr = 1 : i32} : (!op) -> !op
    %19:2 = transform.structured.bufferize_to_allocation %h {memory_space = 3, emit_dealloc} : !op
    %20 = transform.structured.promote_tensor to 1 : i32 %v : !value
    %21 = transform.structured.promote %h {operands_to_promote = [0], use_full_tile_buffers = [true], mapping = [#gpu.memory_space<workgroup>]} : (!op) -> !op
    transform.structured.vectorize %h : !op
    transform.structured.vectorize %h vector_sizes [[4], %n] {vectorize_nd_extract} : !op, !int
    %22:3 = transform.structured.pad %h pad_to_multiple_of [2, %n] use_prescribed_tensor_shapes {padding_dimensions = [0, 1], padding_values = [0.0 : f32]} : (!op, !int) -> (!op, !op, !op)
    %23:2 = transform.structured.pad_tiling_interface %h to padding_sizes [4] pad_to_multiple_of : (!op) -> (!op, !op)
    %24 = transform.structured.hoist_pad %h by 1 loops, transpose by [1, 0] : (!op) -> !op
    %25 = transform.structured.hoist_pad.build_packing_loop_nest %h above %h : (!op, !op) -> !op
    %26 = transform.structured.pack %h packed_sizes = [2, %h] : (!op, !op) -> !op
    %27 = transform.structured.pack_greedily %h matmul_packed_sizes = [2, 0, 4] matmul_padded_sizes_next_multiple_of = [0, 8, 0] matmul_inner_dims_order = [1, 2, 0] : (!op) -> !op
    %28:3 = transform.structured.pack_transpose %h with_compute_op(%h) outer_perm = [1, 0] : (!op, !op) -> (!op, !op, !op)
    %29:3 = transform.structured.lower_pack %p {lowerPadLikeWithInsertSlice = false} : (!transform.op<"linalg.pack">) -> (!transform.op<"tensor.pad">, !transform.op<"tensor.expand_shape">, !transform.op<"linalg.transpose">)
    %30:4 = transform.structured.lower_unpack %u : (!transform.op<"linalg.unpack">) -> (!transform.op<"tensor.empty">, !transform.op<"linalg.transpose">, !transform.op<"tensor.collapse_shape">, !transform.op<"tensor.extract_slice">)
    transform.structured.eliminate_empty_tensors %h : !op
    transform.yield
  }

  // CHECK-LABEL: @others
  // CHECK: %getGlobal, %global = transform.memref.alloca_to_global
  transform.named_sequence @others(%h: !op, %v: !value, %n: !int, %for: !transform.op<"scf.for">, %alloca: !transform.op<"memref.alloca">) {
    %0:2 = transform.loop.forall_to_for %h : (!op) -> (!op, !op)
    %1:2 = transform.loop.outline %h {func_name = "f"} : (!op) -> (!op, !op)
    %2:2 = transform.loop.peel %for {peel_front = true} : (!transform.op<"scf.for">) -> (!op, !op)
    %3 = transform.loop.pipeline %for {read_latency = 2} : (!transform.op<"scf.for">) -> !op
    transform.loop.unroll %h {factor = 2} : !op
    %4 = transform.loop.fuse_sibling %h into %h : (!op, !op) -> !op
    transform.scf.take_assumed_branch %h take_else_branch : (!op) -> ()
    transform.affine.simplify_bounded_affine_ops %h with [%h : !op] within [0] and [4] : !op
    transform.affine.simplify_bounded_affine_ops %h with [] within [] and [] : !op
    %5 = transform.bufferization.one_shot_bufferize layout{IdentityLayoutMap} %h {memcpy_op = "linalg.copy"} : (!op) -> !op
    %6:2 = transform.memref.alloca_to_global %alloca : (!transform.op<"memref.alloca">) -> (!op, !op)
    transform.memref.erase_dead_alloc_and_stores %h : (!op) -> ()
    %7 = transform.func.cast_and_call @f(%v) -> %v after %h {
      transform.type_conversion.tensor.cast_shape_dynamic_dims ignore_dynamic_info
    } : (!op, !value, !value) -> !op
    %8 = transform.func.cast_and_call %h before %h : (!op, !op) -> !op
    %9:2 = transform.func.replace_func_signature @f args_interchange = [1, 0] results_interchange = [] at %h {adjust_func_calls} : (!op) -> (!op, !op)
    %10:2 = transform.func.deduplicate_func_args @f at %h : (!op) -> (!op, !op)
    %11 = transform.gpu.map_forall_to_blocks %h generate_gpu_launch grid_dims = [2, 1, 1] : (!op) -> !op
    %12 = transform.gpu.map_nested_forall_to_threads %h block_dims = [64, 1, 1] sync_after_distribute = false warp_size = 64 : (!op) -> !op
    %13 = transform.nvgpu.pipeline_shared_memory_copies failures(propagate) %h {depth = 2} : (!op) -> !op
    // CHECK: transform.nvgpu.rewrite_copy_as_tma %{{.*}} : (!transform.any_op) -> ()
    transform.nvgpu.rewrite_copy_as_tma %h : (!op) -> ()
    %14 = transform.xegpu.get_desc_op %v : (!value) -> !op
    %15 = transform.xegpu.set_desc_layout %h sg_layout = [8, %n] sg_data = [4, 4] inst_data = [2, 2] slice_dims = [0] : (!op, !int) -> !op
    transform.xegpu.set_op_layout_attr %h result index = 1 sg_layout = [8] sg_data = [4] : !op
    transform.xegpu.set_gpu_launch_threads %h threads = [8, %n, 1] : !op, !int
    %16 = transform.xegpu.insert_prefetch %v nb_prefetch = 2 : (!value) -> !op
    %17 = transform.xegpu.insert_prefetch %v nb_prefetch = %n : (!value, !int) -> !op
    %18 = transform.xegpu.convert_layout %v input_sg_layout = [8] input_sg_data = [4] target_sg_layout = [8] target_sg_data = [4] target_inst_data = [2] : (!value) -> !op
    transform.yield
  }
}

// CHECK: transform.with_pdl_patterns {
transform.with_pdl_patterns {
^bb0(%root: !op):
  sequence %root : !op failures(propagate) {
  ^bb0(%h: !op):
  }
}
