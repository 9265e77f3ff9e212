"""The ops that add calls, and that change the signatures of functions."""

from __future__ import annotations

from gpuopt.dialects.transform.interfaces import (
    HOLDS_A_LIST,
    Consuming,
    Transform,
    TypeConversion,
    listed_in,
    verify_children,
)
from gpuopt.dialects.transform.syntax import SIGNATURE
from gpuopt.dialects.transform.types import OPS, VALUES
from gpuopt.ir import Region, Result, SymbolRef, Value, operand, optional_operand, prop, region, result
from gpuopt.ir.properties import FLAG, I32_ARRAY, SYMBOL_REF


class CastAndCall(Transform, name="transform.func.cast_and_call", traits=HOLDS_A_LIST):
    """Inserts a call on some values, whose results replace others, with casts as its region says."""

    insertion_point: Value = operand(OPS)
    inputs: Value | None = optional_operand(VALUES)
    outputs: Value | None = optional_operand(VALUES)
    function: Value | None = optional_operand(OPS)
    out: Result = result(OPS)
    conversions: Region = region(0, 1)
    insert_after: bool = prop(FLAG)
    function_name: SymbolRef | None = prop(SYMBOL_REF, optional=True)
    must_track = True
    syntax = f"""($function_name^)? ($function^)? (`(` $inputs^ `)`)? (`->` $outputs^)?
        (`after` $insert_after^):(`before`)? $insertion_point ($conversions^)? {SIGNATURE}"""

    def verify(self) -> None:
        expected = "children ops to implement TypeConverterBuilderOpInterface"
        verify_children(self, listed_in(self.conversions), TypeConversion, expected)
        if self.function is None and self.function_name is None:
            raise self.error("expected a function handle or name to call")
        if self.function is not None and self.function_name is not None:
            raise self.error("function handle and name are mutually exclusive")


class ChangeSignature(Consuming):
    function_name: SymbolRef = prop(SYMBOL_REF)
    transformed_module: Result = result(OPS)
    transformed_function: Result = result(OPS)


class ReplaceFuncSignature(ChangeSignature, name="transform.func.replace_func_signature"):
    """Reorders the arguments and results of a function."""

    args_interchange: tuple[int, ...] = prop(I32_ARRAY)
    results_interchange: tuple[int, ...] = prop(I32_ARRAY)
    adjust_func_calls: bool = prop(FLAG)
    syntax = f"""$function_name `args_interchange` `=` $args_interchange
        `results_interchange` `=` $results_interchange `at` $target {SIGNATURE}"""


class DeduplicateFuncArgs(ChangeSignature, name="transform.func.deduplicate_func_args"):
    """Merges the arguments to which a function's one call passes the same value."""

    syntax = f"$function_name `at` $target {SIGNATURE}"
