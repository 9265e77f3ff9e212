"""The ops that compute indices."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import ClassVar

from gpuopt.dialects.affine.operands import applied_text, is_dim, is_symbol, parse_map_operands, scope_of
from gpuopt.interfaces.speculation import ConditionallySpeculatable
from gpuopt.ir import (
    PURE,
    AffineBinary,
    AffineConstant,
    AffineMap,
    Op,
    Parser,
    Printer,
    Result,
    Value,
    index,
    operands,
    prop,
    result,
)
from gpuopt.ir.properties import AFFINE_MAP
from gpuopt.ir.verify.verifier import findings


@cache
def divides_by_variable(*maps: AffineMap) -> bool:
    """Whether one of the maps may trap."""
    pending = [expr for map in maps for expr in map.results]
    for expr in pending:
        if isinstance(expr, AffineBinary):
            if expr.kind not in ("+", "*") and not (isinstance(expr.rhs, AffineConstant) and expr.rhs.value > 0):
                return True
            pending += expr.lhs, expr.rhs
    return False


class MapOp(ConditionallySpeculatable, traits=PURE):
    """The base of ops that apply a map to their operands."""

    map: AffineMap = prop(AFFINE_MAP)
    map_operands: Sequence[Value] = operands(index)
    out: Result = result(index)
    moves_if_reached = True

    def is_safe(self) -> bool:
        return not divides_by_variable(self.map)

    @classmethod
    def parse(cls, p: Parser) -> Op:
        map = AFFINE_MAP.parse(p)
        assert isinstance(map, AffineMap)
        dims, symbols = parse_map_operands(p)
        attrs = {"map": map, **p.attr_dict()}
        if cls is not Apply:
            return cls.create(dims + symbols, [index], attrs)
        if (len(dims), len(symbols)) != (map.num_dims, map.num_symbols):
            raise p.error("dimension or symbol index mismatch", p.op_start)
        return cls.create(dims + symbols, [index] * len(map.results), attrs)

    def print(self, p: Printer) -> None:
        p.write(" " + applied_text(p, self.map, self.operands))
        p.attr_dict(self, ["map"])

    def verify(self) -> None:
        if len(self.operands) != self.map.num_inputs:
            raise self.error("operand count and affine map dimension and symbol count must match")


class Apply(MapOp, name="affine.apply"):
    """The one result of an affine map."""

    def verify(self) -> None:
        super().verify()
        if len(self.map.results) != 1:
            raise self.error("mapping must produce one value")

    def verify_context(self) -> None:
        symbols = self.operands[self.map.num_dims :]
        scope = scope_of(self) if symbols else None
        for value in symbols:
            if not is_symbol(value, scope, findings) and is_dim(value, scope, findings):
                raise self.plain_error("dimensional operand cannot be used as a symbol")


class MinMax(MapOp):
    is_max: ClassVar[bool]

    def verify(self) -> None:
        super().verify()
        if not self.map.results:
            raise self.error("affine map expect at least one result")


class Min(MinMax, name="affine.min"):
    """The smallest result of an affine map."""

    is_max = False


class Max(MinMax, name="affine.max"):
    """The largest result of an affine map."""

    is_max = True
