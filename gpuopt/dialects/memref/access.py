"""The ops that read and write the elements of a buffer."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.memref.allocation import ALIGNMENT, ranked
from gpuopt.ir import (
    PURE,
    READ,
    RETURN_LIKE,
    SINGLE_BLOCK,
    TERMINATOR,
    WRITE,
    Enum,
    FloatType,
    IntegerType,
    MemRefType,
    Op,
    Parser,
    Printer,
    Region,
    Result,
    Type,
    Value,
    element_of,
    index,
    operand,
    operands,
    prop,
    region,
    result,
    types_text,
)
from gpuopt.ir.constraints import ANY_MEMREF, FLOAT, MEMREF, SIGNLESS_INTEGER, container_of
from gpuopt.ir.effects import is_effect_free
from gpuopt.ir.properties import BOOL, I32
from gpuopt.ir.types import shapes_compatible
from gpuopt.typed import Any

_NUMBER = SIGNLESS_INTEGER | FLOAT
_NUMBERS = container_of(MemRefType, "memref", _NUMBER)
_LOCALITY = I32.where("whose minimum value is 0 whose maximum value is 3", lambda n: 0 <= n <= 3)
ATOMIC_KIND = Enum(
    "addf addi andi assign maximumf maxnumf maxs maxu minimumf minnumf mins minu mulf muli ori xori", title="kind"
)


def _element(field: Any, says: str, *constraint: Any) -> Any:
    """A field whose type is that of the elements of `memref`."""
    return field(*constraint, like="memref", via=element_of, says=says)


class Load(Op, name="memref.load"):
    memref: Value = operand(MEMREF, effects=READ)
    indices: Sequence[Value] = operands(index)
    out: Result = _element(result, "result type matches element type of 'memref'")
    nontemporal: bool = prop(BOOL, optional=True, default=False)
    alignment: int | None = prop(ALIGNMENT, optional=True)
    syntax = "$memref `[` $indices `]` attr-dict `:` type($memref)"

    def verify(self) -> None:
        if (given := len(self.indices)) != (rank := ranked(self.memref).rank):
            raise self.error(f"incorrect number of indices for load, expected {rank} but got {given}")


class Store(Op, name="memref.store"):
    value: Value = _element(operand, "type of 'value' matches element type of 'memref'")
    memref: Value = operand(MEMREF, effects=WRITE)
    indices: Sequence[Value] = operands(index)
    nontemporal: bool = prop(BOOL, optional=True, default=False)
    alignment: int | None = prop(ALIGNMENT, optional=True)
    syntax = "$value `,` $memref `[` $indices `]` attr-dict `:` type($memref)"

    def verify(self) -> None:
        if len(self.indices) != ranked(self.memref).rank:
            raise self.error("store index operand count not equal to memref rank")


class Copy(Op, name="memref.copy"):
    source: Value = operand(ANY_MEMREF, effects=READ)
    target: Value = operand(ANY_MEMREF, effects=WRITE)
    syntax = "$source `,` $target attr-dict `:` type($source) `to` type($target)"

    def verify(self) -> None:
        source, target = self.operand_types
        if element_of(source) is not element_of(target):
            raise self.error("requires the same element type for all operands")
        if not shapes_compatible(source, target):
            raise self.error("requires the same shape for all operands")


class Prefetch(Op, name="memref.prefetch"):
    memref: Value = operand(MEMREF, effects=WRITE)
    indices: Sequence[Value] = operands(index)
    is_write: bool = prop(BOOL, "isWrite")
    locality_hint: int = prop(_LOCALITY, "localityHint")
    is_data_cache: bool = prop(BOOL, "isDataCache")

    @classmethod
    def parse(cls, p: Parser) -> Op:
        memref, indices = p.operand(), p.operands("[]")
        hints = parse_prefetch_hints(p)
        attrs = p.attr_dict()
        op = cls(p.resolve(memref, p.colon_type()), p.resolve_all(indices, index), *hints)
        return op.set_attrs(attrs)

    def print(self, p: Printer) -> None:
        hints = prefetch_hints_text(self.is_write, self.locality_hint, self.is_data_cache)
        p.write(f" {p.name(self.memref)}[{p.names(self.indices)}]{hints}")
        p.attr_dict(self, self.declaration.property_names)
        p.write(" : " + self.memref.type.text)

    def verify(self) -> None:
        if len(self.indices) != ranked(self.memref).rank:
            raise self.error("too few indices")


def parse_prefetch_hints(p: Parser) -> tuple[bool, int, bool]:
    """`, read, locality<3>, data`."""
    p.expect(",")
    access = p.keyword()
    for token in ",", "locality", "<":
        p.expect(token)
    locality = p.integer()
    for token in ">", ",":
        p.expect(token)
    cache = p.keyword()
    if access not in ("read", "write"):
        raise p.error("rw specifier has to be 'read' or 'write'", p.op_start)
    if cache not in ("data", "instr"):
        raise p.error("cache type has to be 'data' or 'instr'", p.op_start)
    return access == "write", locality, cache == "data"


def prefetch_hints_text(is_write: bool, locality: int, is_data: bool) -> str:
    return f", {'write' if is_write else 'read'}, locality<{locality}>, {'data' if is_data else 'instr'}"


class AtomicRMW(Op, name="memref.atomic_rmw"):
    kind: str = prop(ATOMIC_KIND)
    value: Value = _element(operand, "value type matches element type of memref", _NUMBER)
    memref: Value = operand(_NUMBERS, effects=READ | WRITE)
    indices: Sequence[Value] = operands(index)
    out: Result = result(like="value")
    syntax = (
        "$kind $value `,` $memref `[` $indices `]` attr-dict `:` `(` type($value) `,` type($memref) `)` `->` type($out)"
    )

    def verify(self) -> None:
        if len(self.indices) != ranked(self.memref).rank:
            raise self.error("expects the number of subscripts to be equal to memref rank")
        if self.kind in ("addf", "maximumf", "minimumf", "mulf", "maxnumf", "minnumf"):
            if not isinstance(self.value.type, FloatType):
                raise self.error(f"with kind '{self.kind}' expects a floating-point type")
        elif self.kind != "assign" and not isinstance(self.value.type, IntegerType):
            raise self.error(f"with kind '{self.kind}' expects an integer type")


class GenericAtomicRMW(Op, name="memref.generic_atomic_rmw", traits=SINGLE_BLOCK):
    """Its region computes the new element from the old one."""

    memref: Value = operand(_NUMBERS, effects=READ | WRITE)
    indices: Sequence[Value] = operands(index)
    out: Result = _element(result, "result type matches element type of memref", _NUMBER)
    atomic_body: Region = region()
    implicit_terminator = "memref.atomic_yield"

    @classmethod
    def parse(cls, p: Parser) -> Op:
        memref, indices, type = p.operand(), p.operands("[]"), p.colon_type()
        values = [p.resolve(memref, type), *p.resolve_all(indices, index)]
        body = p.region()
        return cls.create(values, [element_of(type)], p.attr_dict(), [body])

    def print(self, p: Printer) -> None:
        p.write(f" {p.name(self.memref)}[{p.names(self.indices)}] : {self.memref.type.text} ")
        p.region(self.atomic_body)
        p.attr_dict(self)

    def verify(self) -> None:
        args = self.atomic_body.args
        if len(args) != 1:
            raise self.error("expected single number of entry block arguments")
        if args[0].type is not self.out.type:
            raise self.error("expected block argument of the same type result type")

    def verify_regions(self) -> None:
        for op in self.walk_post()[:-1]:
            if not is_effect_free(op):
                raise op.plain_error(f"body of '{self.name}' should contain only operations with no side effects")


class AtomicYield(Op, name="memref.atomic_yield", traits=PURE | TERMINATOR | RETURN_LIKE):
    value: Value = operand()
    syntax = "$value attr-dict `:` type($value)"
    parents = ("memref.generic_atomic_rmw",)

    def verify_context(self) -> None:
        assert self.parent_op
        ours, theirs = self.value.type, self.parent_op.result.type
        if ours is not theirs:
            raise self.error(f"types mismatch between yield op: '{ours}' and its parent: '{theirs}'")


# A memref and its indices.
_Place = tuple[Value, Sequence[Value]]


class DmaStart(Op, name="memref.dma_start"):
    """The operands are the source and target places, a count, the tag's place, and perhaps two for a stride."""

    values: Sequence[Value] = operands()

    def parts(self) -> tuple[_Place, _Place, Value, _Place, Sequence[Value]]:
        rest = self.operands[::-1]

        def place() -> _Place:
            memref = rest.pop()
            return memref, [rest.pop() for _ in range(ranked(memref).rank)]

        return place(), place(), rest.pop(), place(), rest[::-1]

    @classmethod
    def parse(cls, p: Parser) -> Op:
        source = p.operand(), p.operands("[]")
        p.expect(",")
        target = p.operand(), p.operands("[]")
        p.expect(",")
        target[1].append(p.operand())
        p.expect(",")
        tag = p.operand(), p.operands("[]")
        stride = p.operands() if p.accept(",") else []
        if len(stride) not in (0, 2):
            raise p.error("expected two stride related operands", p.op_start)
        attrs = p.attr_dict()
        p.expect(":")
        types = p.types()
        if len(types) != 3:
            raise p.error("fewer/more types expected", p.op_start)
        values = []
        for (memref, indices), type in zip((source, target, tag), types, strict=True):
            values += [p.resolve(memref, type), *p.resolve_all(indices, index)]
        return cls.create(values + p.resolve_all(stride, index), (), attrs)

    def print(self, p: Printer) -> None:
        source, target, count, tag, stride = self.parts()
        texts = [f"{p.name(memref)}[{p.names(indices)}]" for memref, indices in (source, target, tag)]
        p.write(" " + ", ".join([*texts[:2], p.name(count), texts[2], *map(p.name, stride)]))
        p.attr_dict(self)
        p.write(" : " + types_text([source[0].type, target[0].type, tag[0].type]))

    def verify(self) -> None:
        types, needed, at = self.operand_types, 4, 0
        if len(types) < needed:
            raise self.error("expected at least 4 operands")
        for noun in "source", "destination", "tag":
            if noun == "tag":
                self._verify_indices(types[at : at + 1], "num elements to be of index type")
                at += 1
            memref = types[at]
            if not isinstance(memref, MemRefType):
                raise self.error(f"expected {noun} to be of memref type")
            needed += memref.rank
            if len(types) < needed:
                raise self.error(f"expected at least {needed} operands")
            self._verify_indices(types[at + 1 : at + 1 + memref.rank], f"{noun} indices to be of index type")
            at += 1 + memref.rank
        if len(types) - needed not in (0, 2):
            raise self.error("incorrect number of operands")
        self._verify_indices(types[at:], "stride and num elements per stride to be of type index")

    def _verify_indices(self, types: Sequence[Type], wanted: str) -> None:
        if any(type is not index for type in types):
            raise self.error(f"expected {wanted}")


class DmaWait(Op, name="memref.dma_wait"):
    """Its effects are unknown: the transfer that it completes writes a buffer that it does not name."""

    tag_mem_ref: Value = operand(MEMREF)
    tag_indices: Sequence[Value] = operands(index)
    num_elements: Value = operand(index)
    syntax = "$tag_mem_ref `[` $tag_indices `]` `,` $num_elements attr-dict `:` type($tag_mem_ref)"

    def verify(self) -> None:
        if (given := len(self.tag_indices)) != (rank := ranked(self.tag_mem_ref).rank):
            wanted = "expected tagIndices to have the same number of elements as the tagMemRef rank"
            raise self.error(f"{wanted}, expected {rank}, but got {given}")
