"""The ops that the threads of a block, or the lanes of a subgroup, run together."""

from __future__ import annotations

import math
from collections.abc import Sequence

from gpuopt.dialects.gpu.attributes.enums import BROADCAST_TYPE, REDUCTION, SHUFFLE_MODE
from gpuopt.interfaces.speculation import ConditionallySpeculatable, Convergent
from gpuopt.ir import (
    ELEMENTWISE,
    ISOLATED,
    PURE,
    RECURSIVE_EFFECTS,
    RETURN_LIKE,
    SAME_TYPE,
    TERMINATOR,
    Directive,
    FloatType,
    Op,
    Parser,
    Printer,
    Region,
    Result,
    Results,
    Type,
    Value,
    VectorType,
    element_of,
    i1,
    i32,
    index,
    operand,
    operands,
    optional_operand,
    prop,
    region,
    result,
    results,
    types_text,
)
from gpuopt.ir.constraints import FLOAT, SIGNLESS_INTEGER, Constraint
from gpuopt.ir.properties import FLAG, I32, I64
from gpuopt.semantics.integers import is_power_of_two

SCALAR = (SIGNLESS_INTEGER | FLOAT).called("Integer or Float")
_SCALAR_OR_ROW = SCALAR | Constraint(
    "fixed-length vector of Integer or Float values of ranks 1",
    lambda type: isinstance(type, VectorType) and type.scalable == (False,) and SCALAR.holds(type.element),
)


class Yield(Op, name="gpu.yield", traits=PURE | TERMINATOR | RETURN_LIKE):
    """Ends the region of a gpu op, and passes values on."""

    values: Sequence[Value] = operands()
    syntax = "attr-dict ($values^ `:` type($values))?"


def _parse_reduction(p: Parser) -> str | None:
    kind = p.advance() if p.at_keyword() else None
    if kind and kind not in REDUCTION.numbers:
        raise p.error("invalid op kind")
    return kind


_KIND = Directive(_parse_reduction, lambda p, op, kind: p.write(f" {kind}" if kind else ""))


def _verify_reduction(op: Op, kind: str) -> None:
    type = op.result.type
    if kind not in ("add", "mul") and kind.endswith("f") != isinstance(element_of(type), FloatType):
        raise op.plain_error(f"`{kind}` reduction operation is not compatible with type '{type}'")


class AllReduce(Op, name="gpu.all_reduce", traits=SAME_TYPE | ISOLATED):
    """Combines a value of each thread in the block, by `op` or else by the body."""

    value: Value = operand(SCALAR)
    out: Result = result(like="value")
    body: Region = region()
    op: str | None = prop(REDUCTION, optional=True)
    uniform: bool = prop(FLAG)
    syntax = f"{_KIND}($op) $value (`uniform` $uniform^)? $body attr-dict `:` functional-type(operands, results)"

    def verify_regions(self) -> None:
        if self.body.is_empty == (self.op is None):
            raise self.plain_error("expected either an op attribute or a non-empty body")
        if self.op:
            _verify_reduction(self, self.op)
            return
        if len(self.body.args) != 2:
            raise self.plain_error("expected two region arguments")
        if any(arg.type is not self.out.type for arg in self.body.args):
            raise self.plain_error("incorrect region argument type")
        yields = [block.last for block in self.body.blocks if isinstance(block.last, Yield)]
        for each in yields:
            if len(each.operands) != 1:
                raise self.plain_error("expected one gpu.yield operand")
            if each.operands[0].type is not self.out.type:
                raise self.plain_error("incorrect gpu.yield type")
        if not yields:
            raise self.plain_error("expected gpu.yield op in region")


class SubgroupReduce(Op, name="gpu.subgroup_reduce", traits=SAME_TYPE):
    """Combines a value of each lane in the subgroup, or in each cluster of its lanes."""

    op: str = prop(REDUCTION)
    value: Value = operand(_SCALAR_OR_ROW)
    out: Result = result(like="value")
    uniform: bool = prop(FLAG)
    cluster_size: int | None = prop(I32, optional=True)
    cluster_stride: int = prop(I32, default=1)
    syntax = f"""
        {_KIND}($op) $value (`uniform` $uniform^)?
        (`cluster` `(` `size` `=` $cluster_size^ (`,` `stride` `=` $cluster_stride^)? `)`)?
        attr-dict `:` functional-type(operands, results)
    """

    def verify(self) -> None:
        _verify_reduction(self, self.op)
        size, stride = self.cluster_size, self.cluster_stride % 2**32
        if size is not None and not is_power_of_two(size % 2**32):
            raise self.error(f"cluster size {size % 2**32} is not a power of two")
        if stride != 1 and size is None:
            raise self.error("cluster stride can only be specified if cluster size is specified")
        if not is_power_of_two(stride):
            raise self.error(f"cluster stride {stride} is not a power of two")


class Shuffle(Convergent, name="gpu.shuffle", traits=PURE):
    """Reads `value` from another lane, and says whether that lane is within `width`."""

    mode: str = prop(SHUFFLE_MODE)
    value: Value = operand(_SCALAR_OR_ROW)
    offset: Value = operand(i32)
    width: Value = operand(i32)
    shuffle_result: Result = result(
        like="value", says="all of {value, shuffleResult} have same type", hint="shuffleResult"
    )
    valid: Result = result(i1, hint="valid")
    syntax = "$mode $value `,` $offset `,` $width attr-dict `:` type($value)"


class Rotate(Convergent, name="gpu.rotate", traits=PURE):
    """The value of the lane that is `offset` further on, going round within `width` lanes."""

    value: Value = operand(_SCALAR_OR_ROW)
    offset: int = prop(I32.where("whose minimum value is 0", lambda offset: offset >= 0))
    width: int = prop(I32.where("whose value is a power of two > 0", is_power_of_two))
    rotate_result: Result = result(
        like="value", says="all of {value, rotateResult} have same type", hint="rotateResult"
    )
    valid: Result = result(i1, hint="valid")
    syntax = "$value `,` $offset `,` $width attr-dict `:` type($value)"

    def verify(self) -> None:
        if self.offset >= self.width:
            raise self.error(f"offset must be in the range [0, {self.width})")


class SubgroupBroadcast(
    Convergent, ConditionallySpeculatable, name="gpu.subgroup_broadcast", traits=PURE | ELEMENTWISE
):
    """Gives the value of one lane to all of its subgroup."""

    src: Value = operand()
    broadcast_type: str = prop(BROADCAST_TYPE)
    lane: Value | None = optional_operand(i32)
    out: Result = result(like="src", says="all of {result, src} have same type")
    syntax = "$src `,` $broadcast_type ($lane^)? attr-dict `:` type($out)"

    def is_safe(self) -> bool:
        """Which lane is the first active one depends on where the op stands."""
        return self.broadcast_type == "specific_lane"

    def verify(self) -> None:
        if (self.broadcast_type == "specific_lane") != bool(self.lane):
            raise self.error(f"lane {'can only' if self.lane else 'must'} be specified for `specific_lane` broadcast")


class WarpExecuteOnLane0(Op, name="gpu.warp_execute_on_lane_0", traits=RECURSIVE_EFFECTS):
    """Runs its body on one lane. Vectors that are whole in the body are spread over the lanes outside."""

    laneid: Value = operand(index)
    warp_size: int = prop(I64)
    args: Sequence[Value] = operands()
    outs: Results = results()
    warp_region: Region = region(1, 1)
    implicit_terminator = "gpu.yield"

    @classmethod
    def parse(cls, p: Parser) -> Op:
        p.expect("(")
        lane = p.resolve(p.operand(), index)
        p.expect(")")
        p.expect("[")
        size = p.integer()
        p.expect("]")
        args = []
        if p.accept("args"):
            p.expect("(")
            start, uses = p.pos, p.operands()
            p.expect(":")
            args = p.resolve_all(uses, p.types(), start)
            p.expect(")")
        types, body = p.arrow_types(), p.region()
        p.end_with_terminator(body, "gpu.yield")
        return cls(lane, size, args, types, body).set_attrs(p.attr_dict())

    def print(self, p: Printer) -> None:
        p.write(f"({p.name(self.laneid)})[{self.warp_size}]")
        p.write(f" args({p.typed_names(self.args)})" if self.args else "")
        p.write(f" -> ({types_text(self.result_types)}) " if self.results else " ")
        p.region(self.warp_region, terminators=bool(self.results))
        p.attr_dict(self, ("warp_size",))

    def verify(self) -> None:
        block = self.warp_region.entry
        assert block.last
        if len(self.args) != len(block.args):
            raise self.error("expected same number op arguments and block arguments.")
        if len(block.last.operands) != len(self.results):
            raise self.error("expected same number of yield operands and return values.")
        for whole, part in zip([*block.args, *block.last.operands], [*self.args, *self.results], strict=True):
            if whole.type is not part.type:
                self._verify_spread(whole.type, part.type)

    def _verify_spread(self, whole: Type, part: Type) -> None:
        if not isinstance(whole, VectorType) or not isinstance(part, VectorType):
            raise self.error("expected vector type for distributed operands.")
        if whole.rank != part.rank or whole.element is not part.element:
            raise self.error("expected distributed vectors to have same rank and element type.")
        for position, (big, small) in enumerate(zip(whole.shape, part.shape, strict=True)):
            if big % small:
                raise self.error(
                    f"expected expanded vector dimension #{position} ({big}) to be a multipler of the "
                    f"distributed vector dimension ({small})"
                )
        if math.prod(whole.shape) != self.warp_size * math.prod(part.shape):
            raise self.error(
                f"incompatible distribution dimensions from '{whole}' to '{part}' with warp size = {self.warp_size}"
            )
