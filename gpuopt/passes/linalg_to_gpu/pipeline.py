"""The pass that takes a program from linalg to host code and kernels."""

from __future__ import annotations

from collections.abc import Container
from functools import partial

from gpuopt.analysis.aliases import Aliases
from gpuopt.dialects import builtin, linalg, memref, ml_program
from gpuopt.interfaces.effects import is_trivially_dead
from gpuopt.interfaces.functions import Function
from gpuopt.ir import Op
from gpuopt.passes.general.canonicalize import canonicalize
from gpuopt.passes.general.cse import cse
from gpuopt.passes.gpu.sinking import gpu_launch_sink_index_computations
from gpuopt.passes.linalg.elementwise import convert_elementwise_to_linalg
from gpuopt.passes.linalg_to_gpu import decomposition, tensors
from gpuopt.passes.linalg_to_gpu.accesses import Accesses
from gpuopt.passes.linalg_to_gpu.buffers import holds_tensors, to_buffers
from gpuopt.passes.linalg_to_gpu.choice import choose_kernels
from gpuopt.passes.linalg_to_gpu.kernels import launch
from gpuopt.passes.linalg_to_gpu.mirrors import Scope
from gpuopt.passes.linalg_to_gpu.residents import allocate_on_device, copy_by_kernels
from gpuopt.passes.linalg_to_gpu.state import lower_globals
from gpuopt.passes.manager import private_stage, run_stage
from gpuopt.passes.tensor.result_dims import resolve_shaped_type_result_dims
from gpuopt.rewrite.greedy import apply_greedily


def convert_linalg_to_gpu(root: builtin.Module, *, tensor_cores: bool = False) -> None:
    """Turn linalg ops, on tensors or buffers, into kernels and the host code that launches them.

        %c = linalg.add ins(%a, %b : tensor<64xf32>, tensor<64xf32>) outs(%e : tensor<64xf32>) -> tensor<64xf32>
        // becomes
        %on_device = gpu.alloc () : memref<64xf32>
        gpu.memcpy %on_device, %a : memref<64xf32>, memref<64xf32>
        ...
        gpu.launch blocks(...) in (...) threads(...) in (...) { ... }
        gpu.memcpy %c, %c_on_device : memref<64xf32>, memref<64xf32>
        gpu.dealloc %on_device : memref<64xf32>

    It fuses elementwise ops and bufferizes. Contractions go through tiles in shared memory, and long reductions use a
    whole block. Data is copied to the device once, and stays there between kernels. A function takes and returns host
    memrefs for its tensors, and never writes to one that it takes. An op that cannot run in parallel stays on the
    host, with a hint.

    tensor-cores: multiply `f16` matrices on tensor cores, which add the products in an order of their own.
    """
    read_only: set[tuple[Op | None, int]] = set()
    run_stage("inline", [root], tensors.inline_private_functions)
    if root.find(ml_program.Global):
        run_stage(private_stage("globals-to-buffers"), [root], lower_globals)
    if holds_tensors(root):
        _prepare_tensors(root)
        read_only = {(function, number) for function, numbers in to_buffers(root).items() for number in numbers}
    elif root.find(linalg.Softmax):
        run_stage("convert-tensor-to-linalg", [root], _decompose)
    to_kernels = partial(_to_kernels, read_only=read_only, tensor_cores=tensor_cores)
    run_stage(private_stage("linalg-to-kernels"), root.find(Function), to_kernels)
    run_stage("cse", [root], cse)
    run_stage("gpu-launch-sink-index-computations", [root], _finish)


def _decompose(root: Op) -> None:
    apply_greedily(root, decomposition.rules)
    convert_elementwise_to_linalg(root)


def _simplify(root: Op) -> None:
    """A size that is asked of an op's result would keep that from being fused."""
    canonicalize(root)  # first, as it takes a size from the op's init, and does not follow each input back
    resolve_shaped_type_result_dims(root)
    canonicalize(root)
    cse(root)


def _prepare_tensors(root: builtin.Module) -> None:
    run_stage("convert-tensor-to-linalg", [root], _decompose)
    run_stage("linalg-generalize-named-ops", [root], tensors.generalize_all)
    run_stage("canonicalize", [root], _simplify)
    run_stage("linalg-fuse-elementwise-ops", [root], tensors.fuse)
    run_stage("canonicalize", [root], _simplify)
    run_stage(private_stage("separate-inits"), [root], _separate_inits)


def _separate_inits(root: Op) -> None:
    tensors.give_own_inits(root)
    for function in root.find(Function):
        tensors.isolate_carried(function)


def _to_kernels(function: Function, read_only: Container[tuple[Op | None, int]], tensor_cores: bool) -> None:
    nests = choose_kernels(function, Aliases())
    if not nests:
        return
    allocate_on_device(function, nests, Aliases())
    aliases = Aliases()  # some buffers have new origins
    copy_by_kernels(function, nests, aliases)
    accesses = Accesses(function, nests, aliases, read_only)
    for block in function.body.blocks:
        Scope(block, accesses).place()
    for nest in nests.values():
        launch(nest, tensor_cores)


def _finish(root: Op) -> None:
    """Give each kernel its own constants, and drop what the host no longer needs."""
    gpu_launch_sink_index_computations(root)
    for op in reversed(root.walk()[1:]):
        if isinstance(op, memref.Alloc) and all(isinstance(user, memref.Dealloc) for user in op.result.users):
            for each in *op.result.users, op:
                each.erase()
        elif not op.is_erased and not op.regions and is_trivially_dead(op):
            op.erase()
