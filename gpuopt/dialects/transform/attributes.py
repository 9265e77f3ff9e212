"""The transform dialect's attribute, and the kinds of property that several of its ops have."""

from __future__ import annotations

from gpuopt.ir import Attribute, DialectAttr, Enum, IntegerAttr, i32, parameter
from gpuopt.ir.declare.attributes import dialect_of
from gpuopt.ir.declare.parameters import ATTRIBUTE
from gpuopt.ir.properties import ANY_ATTR, I64, ArrayOf

FAILURES = Enum(
    {"propagate": 1, "suppress": 2},
    type=i32,
    words="Silenceable error propagation policy",
    title="failure_propagation_mode",
)
POSITIVE = I64.where("whose value is positive", lambda number: number > 0)
NON_NEGATIVE = I64.where("whose value is non-negative", lambda number: number >= 0)
MAPPING = ArrayOf(ANY_ATTR.where("", lambda attr: dialect_of(attr) != "builtin"), "Device Mapping array attribute")


class ParamOperand(DialectAttr, name="transform.param_operand"):
    """Stands, among the options of a pass, for the parameter of this number."""

    index: Attribute = parameter(ATTRIBUTE)
    syntax = "`<` `index` `=` $index `>`"

    @property
    def number(self) -> int:
        return self.index.value if isinstance(self.index, IntegerAttr) else -1
