"""The ops that move data ahead of its use: `memref.prefetch`, and direct memory access."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.memref.ops.allocation import ranked
from gpuopt.interfaces.prefetches import LOCALITY, parse_hints, print_hints
from gpuopt.ir import (
    WRITE,
    Directive,
    MemRefType,
    Op,
    Parser,
    Printer,
    Type,
    Value,
    index,
    operand,
    operands,
    prop,
    types_text,
)
from gpuopt.ir.constraints import MEMREF
from gpuopt.ir.properties import BOOL

_HINTS = Directive(parse_hints, print_hints)


class Prefetch(Op, name="memref.prefetch"):
    """Asks for an element to be brought into the cache."""

    memref: Value = operand(MEMREF, effects=WRITE)
    indices: Sequence[Value] = operands(index)
    is_write: bool = prop(BOOL, "isWrite")
    locality_hint: int = prop(LOCALITY, "localityHint")
    is_data_cache: bool = prop(BOOL, "isDataCache")
    syntax = (
        f"$memref `[` $indices `]` `` {_HINTS}($is_write, $locality_hint, $is_data_cache) attr-dict `:` type($memref)"
    )

    def verify(self) -> None:
        if len(self.indices) != ranked(self.memref).rank:
            raise self.error("too few indices")


# A memref and its indices.
_Place = tuple[Value, Sequence[Value]]


class DmaStart(Op, name="memref.dma_start"):
    """Begins to copy elements between two memrefs. `memref.dma_wait` on its tag waits for the end."""

    values: Sequence[Value] = operands()

    def parts(self) -> tuple[_Place, _Place, Value, _Place, Sequence[Value]]:
        """The source, the target, the number of elements, the tag, and none or two values for a stride."""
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
    """Waits for the copy that was started with this tag. That writes a buffer, so this op may have any effect."""

    tag_mem_ref: Value = operand(MEMREF)
    tag_indices: Sequence[Value] = operands(index)
    num_elements: Value = operand(index)
    syntax = "$tag_mem_ref `[` $tag_indices `]` `,` $num_elements attr-dict `:` type($tag_mem_ref)"

    def verify(self) -> None:
        if (given := len(self.tag_indices)) != (rank := ranked(self.tag_mem_ref).rank):
            wanted = "expected tagIndices to have the same number of elements as the tagMemRef rank"
            raise self.error(f"{wanted}, expected {rank}, but got {given}")
