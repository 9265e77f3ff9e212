"""Turns one structured op, whose buffers are on the device, into a `gpu.launch`."""

from __future__ import annotations

from gpuopt.passes.linalg_to_gpu.kernels.code import Code
from gpuopt.passes.linalg_to_gpu.kernels.contractions import Contraction, emit_contraction
from gpuopt.passes.linalg_to_gpu.kernels.nest import Nest
from gpuopt.passes.linalg_to_gpu.kernels.partials import partials_of
from gpuopt.passes.linalg_to_gpu.kernels.pointwise import emit_pointwise, emit_transposing, transposed_inputs
from gpuopt.passes.linalg_to_gpu.kernels.reductions import emit_reduction, is_long_reduction
from gpuopt.passes.linalg_to_gpu.kernels.tensor_cores import emit_on_tensor_cores, suits_tensor_cores


def launch(nest: Nest, tensor_cores: bool) -> None:
    """Replace the op by the first kind of kernel that suits it."""
    code = Code(nest.op.loc).move_before(nest.op)
    nest.measure(code)
    contraction = Contraction.of(nest)
    if 0 in [nest.sizes[loop] for loop in nest.parallel]:
        pass  # it has no iteration
    elif contraction and tensor_cores and suits_tensor_cores(contraction):
        emit_on_tensor_cores(code, contraction)
    elif contraction and contraction.is_worth_tiles:
        emit_contraction(code, contraction)
    elif (partials := partials_of(nest)) and is_long_reduction(nest):
        emit_reduction(code, nest, partials)
    elif inputs := transposed_inputs(nest):
        emit_transposing(code, nest, inputs)
    else:
        emit_pointwise(code, nest)
    nest.op.erase()
