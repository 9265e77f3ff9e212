"""`linalg.map` and `linalg.reduce`, whose body is often a single op, and then has a short form."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.linalg.indexing import Maps, identity, operand_shape, payload_type
from gpuopt.dialects.linalg.ops.primitives import RANKED, Primitive
from gpuopt.dialects.linalg.ops.structured import Yield, empty_body, result_types_for
from gpuopt.dialects.vector.maps import picking
from gpuopt.interfaces.names import NamesArguments
from gpuopt.ir import (
    Attribute,
    Block,
    EnumAttr,
    Op,
    Parser,
    Printer,
    Region,
    Results,
    Value,
    element_of,
    operand,
    operands,
    prop,
    region,
    results,
)
from gpuopt.ir.constraints import ANY_TENSOR
from gpuopt.ir.properties import I64_ARRAY
from gpuopt.ir.registry import find_op, unregistered_op

_INCREASING = I64_ARRAY.where("should be in increasing order", lambda dims: list(dims) == sorted(set(dims)))


def _listed(numbers: Sequence[int]) -> str:
    return ", ".join(map(str, numbers))


class _WithPayload(Primitive, NamesArguments):
    @staticmethod
    def payload_operands(args: Sequence[Value]) -> list[Value]:
        """What the op in the short form takes."""
        raise NotImplementedError

    def argument_hints(self) -> Sequence[str]:
        return ["in"] * len(self.inputs) + ["init"] * len(self.inits)

    @classmethod
    def parse(cls, p: Parser) -> Op:
        payload: type[Op] | None = None
        if p.accept("{"):
            if not p.at_keyword():
                raise p.error("expected bare identifier or keyword")
            start, name = p.pos, p.keyword()
            payload, payload_attrs = find_op(name), p.attr_dict()
            if payload is None:
                if "." not in name:
                    raise p.plain_error(f"Dialect `' not found for custom op '{name}' ", start)
                payload = unregistered_op(name)
            p.expect("}")
        values, inits, attrs = cls.parse_head(p)
        if payload is None:
            body = p.region(p.arguments(attrs=True) if p.token == "(" else ())
        elif values:
            block = Block([element_of(value.type) for value in values])
            inner = payload.create(cls.payload_operands(block.args), [block.args[-1].type], payload_attrs)
            block.insert(inner)
            block.insert(Yield(inner.results))
            body = Region(block)
        else:
            body = Region()
        return cls.create(values, result_types_for(inits), attrs, [body])

    def _lone_payload(self) -> Op | None:
        ops = self.body.ops
        is_plain = len(ops) == 2 and ops[0].operands and not ops[0].regions and not ops[1].attrs.items
        if is_plain and ops[0].operands == self.payload_operands(self.body.args):
            return ops[0] if len(ops[0].results) == 1 and ops[1].operands == [ops[0].result] else None
        return None

    def print(self, p: Printer) -> None:
        payload = self._lone_payload()
        if payload is not None:
            p.write(f" {{ {payload.name}")
            p.attr_dict(payload, [key for key, attr in payload.attrs.items if _is_no_fastmath(attr)])
            p.write(" }")
        super().print(p)
        if payload is None:
            p.newline(1)
            p.write(f"({', '.join([p.argument(arg) for arg in self.body.args])}) ")
            p.indented_region(self.regions[0])


def _is_no_fastmath(attr: Attribute) -> bool:
    return isinstance(attr, EnumAttr) and attr.enum.name == "arith.fastmath" and not attr.value


class Map(_WithPayload, name="linalg.map"):
    """Computes each element of the init from the same elements of the inputs."""

    ins: Sequence[Value] = operands(RANKED)
    init: Value = operand(RANKED)
    outs: Results = results(ANY_TENSOR)
    region: Region = region(1, 1, "mapper")
    result_hint = "mapped"

    @classmethod
    def build(cls, inputs: Sequence[Value], init: Value) -> Map:
        """Its body has its arguments and no ops."""
        return cls(inputs, init, result_types_for([init]), Region(empty_body([*inputs, init])))

    @staticmethod
    def payload_operands(args: Sequence[Value]) -> list[Value]:
        return list(args[:-1])

    @property
    def indexing_maps(self) -> Maps:
        return (identity(len(operand_shape(self.init.type))),) * len(self.operands)

    @property
    def iterator_types(self) -> tuple[str, ...]:
        return ("parallel",) * len(operand_shape(self.init.type))

    def verify(self) -> None:
        args, wanted = self.body.args, operand_shape(self.init.type)
        if len(args) != len(self.operands):
            counts = f"{len(self.operands)} and {len(args)}"
            raise self.error(f"expects number of operands to match the arity of mapper, but got: {counts}")
        for value, arg in zip(self.ins, args, strict=False):
            if (element := payload_type(value.type)) is not arg.type:
                raise self.error(f"expected element type of input '{element}' to match bbArg type '{arg.type}'")
        for value in self.ins:
            if (shape := operand_shape(value.type)) != wanted:
                raise self.error(
                    f"expected shape of input ({_listed(shape)}) to match shape of output ({_listed(wanted)})"
                )


class Reduce(_WithPayload, name="linalg.reduce"):
    """Combines the elements of each input along `dimensions` into its init."""

    values: Sequence[Value] = operands(RANKED)  # as many inputs as inits
    dimensions: Sequence[int] = prop(_INCREASING)
    outs: Results = results(ANY_TENSOR)
    region: Region = region(1, 1, "combiner")
    result_hint, list_key = "reduced", "dimensions"

    @classmethod
    def build(cls, inputs: Sequence[Value], inits: Sequence[Value], dimensions: Sequence[int]) -> Reduce:
        """Its body has its arguments and no ops."""
        values = [*inputs, *inits]
        return cls(values, dimensions, result_types_for(inits), Region(empty_body(values)))

    @staticmethod
    def payload_operands(args: Sequence[Value]) -> list[Value]:
        return [args[-1], *args[:-1]]

    @property
    def num_inputs(self) -> int:
        return len(self.operands) // 2

    @property
    def indexing_maps(self) -> Maps:
        rank, count = len(operand_shape(self.operands[0].type)), self.num_inputs
        return (identity(rank),) * count + (picking(rank, self.loops_of("parallel")),) * count

    @property
    def iterator_types(self) -> tuple[str, ...]:
        loops = range(len(operand_shape(self.operands[0].type)))
        return tuple(["reduction" if loop in self.dimensions else "parallel" for loop in loops])

    def verify(self) -> None:
        if not self.operands or len(self.operands) % 2:
            raise self.error("expects as many inits as inputs, and at least one")
        for noun, values in ("input", self.inputs), ("output", self.inits):
            for number, value in enumerate(values):
                if operand_shape(value.type) != operand_shape(values[0].type):
                    which = f"Shape at {noun}-index {number} is not equal to the shape at {noun}-index 0."
                    raise self.error(f"expects all {noun}s to have the same shapes. {which}")
        whole, given = operand_shape(self.operands[0].type), operand_shape(self.operands[-1].type)
        if not all([0 <= dim < len(whole) for dim in self.dimensions]):
            raise self.error(f"dimensions for reduction should be in the range [0, {len(whole) - 1}].")
        kept = tuple([whole[dim] for dim in self.loops_of("parallel")])
        if len(kept) != len(given):
            raise self.error(
                f"number of dimensions after reduction {len(kept)} doesn't match the init rank {len(given)}"
            )
        if kept != given:
            raise self.error(
                f"init dimensions [{_listed(given)}] doesn't match input dimensions after reduction [{_listed(kept)}]"
            )
        if len(self.body.args) != len(self.operands):
            raise self.error("mismatching number of operands and block arguments")
        for number, (value, arg) in enumerate(zip(self.operands, self.body.args, strict=True)):
            if (element := payload_type(value.type)) is not arg.type:
                noun = "output" if number in self.init_span() else "input"
                raise self.error(
                    f"{noun} element type '{element}' does not match corresponding block argument type '{arg.type}'"
                )
