"""Passes with bugs, for --check-pipeline to find."""

import gpuopt
from gpuopt.dialects import arith, gpu


@gpuopt.register_pass()
def drop_barriers(root):
    for barrier in root.find(gpu.Barrier):
        barrier.erase()


@gpuopt.register_pass(on="func.func")
def swap_subtractions(root):
    for subtraction in root.find(arith.SubI):
        subtraction.set_operands(subtraction.operands[::-1])
