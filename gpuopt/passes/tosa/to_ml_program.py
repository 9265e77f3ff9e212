"""The pass that lowers tosa's variables to ml_program."""

from __future__ import annotations

from gpuopt.dialects import ml_program, tosa
from gpuopt.ir import Op, Rewriter, SymbolRef


def tosa_to_mlprogram(root: Op) -> None:
    """Turn each `tosa.variable` into a mutable `ml_program.global`, and its reads and writes into loads and stores.

        tosa.variable @state = dense<0.0> : tensor<4xf32>
        %0 = tosa.variable_read @state : tensor<4xf32>

    become

        ml_program.global private mutable @state(dense<0.000000e+00> : tensor<4xf32>) : tensor<4xf32>
        %0 = ml_program.global_load @state : tensor<4xf32>
    """
    rw = Rewriter()
    for op in root.walk()[1:]:
        rw.build_at(op)
        if isinstance(op, tosa.Variable):
            rw.replace(op, ml_program.Global(op.sym_name, op.tensor_type, True, op.initial_value, "private"))
        elif isinstance(op, tosa.VariableRead):
            rw.replace(op, ml_program.GlobalLoad(SymbolRef(op.variable), op.output1.type))
        elif isinstance(op, tosa.VariableWrite):
            rw.replace(op, ml_program.GlobalStore(SymbolRef(op.variable), op.input1))
