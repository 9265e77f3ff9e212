"""What the way to a SPIR-V binary does besides `-convert-gpu-to-spirv`, seen in the module before it is serialized."""

import pytest

import gpuopt
from gpuopt.dialects import spirv
from gpuopt.ir import CompileError
from gpuopt.passes.to_spirv.whole_program import lower_to_spirv

MATRIX = '!gpu.mma_matrix<16x16xf16, "COp">'


def lowered(parameters, body, target=""):
    (module,) = lower_to_spirv(
        gpuopt.parse(f"""
        gpu.module @m {target} {{
          gpu.func @k({parameters}) kernel attributes {{known_block_size = array<i32: 32, 1, 1>}} {{
            %c0 = arith.constant 0 : index
            %c1 = arith.constant 1 : index
            {body}
            gpu.return
          }}
        }}""")
    )
    return module


def test_matrices_get_the_memory_model_that_they_need():
    module = lowered(
        "%a: memref<16x16xf16>",
        f"""
        %m = gpu.subgroup_mma_load_matrix %a[%c0, %c0] {{leadDimension = 16 : index}} : memref<16x16xf16> -> {MATRIX}
        %x = gpu.subgroup_mma_extract_thread_local %m[%c1] : {MATRIX} -> f16
        %n = gpu.subgroup_mma_insert_thread_local %x, %m[%c0] : f16, {MATRIX} -> {MATRIX}
        gpu.barrier
        gpu.subgroup_mma_store_matrix %n, %a[%c0, %c0] {{leadDimension = 16 : index}} : {MATRIX}, memref<16x16xf16>
        memref.store %x, %a[%c0, %c0] : memref<16x16xf16>""",
    )
    assert module.memory_model == "Vulkan"
    (load,), (store,), (barrier,) = map(module.find, (spirv.MatrixLoad, spirv.Store, spirv.ControlBarrier))
    assert "NonPrivatePointer" in load.memory_operand
    assert "NonPrivatePointer" in store.memory_access
    assert {"MakeAvailable", "MakeVisible"} <= set(barrier.memory_semantics)
    (extract,), (insert,) = module.find(spirv.CompositeExtract), module.find(spirv.CompositeInsert)
    assert (list(extract.indices), list(insert.indices)) == ([1], [0])


def test_vectors_and_atomics_go_through_a_view_of_a_row():
    row = "memref<8xi32, strided<[1], offset: ?>>"
    module = lowered(
        "%a: memref<4x8xi32>, %i: index",
        f"""%row = memref.subview %a[%i, 0] [1, 8] [1, 1] : memref<4x8xi32> to {row}
        %pair = vector.load %row[%c0] : {row}, vector<2xi32>
        %x = vector.extract %pair[1] : i32 from vector<2xi32>
        %old = memref.atomic_rmw addi %x, %row[%c1] : (i32, {row}) -> i32""",
    )
    (atomic,) = module.find(spirv.Atomic)
    assert atomic.operands[0].op.operands[0].op.variable == "k_arg_0"


def test_a_vector_does_not_go_through_a_view_of_a_column():
    column = "memref<4xi32, strided<[1]>>"
    with pytest.raises(CompileError, match="memref.subview"):
        lowered(
            "%a: memref<4x1xi32>",
            f"""%column = memref.subview %a[0, 0] [4, 1] [1, 1] : memref<4x1xi32> to {column}
            %pair = vector.load %column[%c0] : {column}, vector<2xi32>
            vector.store %pair, %column[%c1] : {column}, vector<2xi32>""",
        )
