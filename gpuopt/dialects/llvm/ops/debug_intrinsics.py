"""The intrinsics that tell a debugger where the source's variables and labels are."""

from __future__ import annotations

from gpuopt.dialects.llvm.attributes.debug_info import DIExpression, DILabel, DILocalVariable
from gpuopt.dialects.llvm.types import POINTER, VALUE
from gpuopt.ir import Op, Value, operand, prop
from gpuopt.ir.properties import PropKind


class DbgValue(Op, name="llvm.intr.dbg.value"):
    """From here on, the variable has this value."""

    value: Value = operand(VALUE)
    var_info: DILocalVariable = prop(PropKind(DILocalVariable, ""), "varInfo")
    location_expr: DIExpression = prop(PropKind(DIExpression, ""), "locationExpr", default=DIExpression())
    syntax = "qualified($var_info) (qualified($location_expr)^)? `=` $value `:` type($value) attr-dict"


class DbgDeclare(DbgValue, name="llvm.intr.dbg.declare"):
    """The variable lives at this address."""

    value: Value = operand(POINTER)


class DbgLabel(Op, name="llvm.intr.dbg.label"):
    """The label of the source stands here."""

    label: DILabel = prop(PropKind(DILabel, ""))
    syntax = "$label attr-dict"
