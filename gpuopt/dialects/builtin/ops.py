"""The builtin dialect's ops."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.ir import (
    AFFINE_SCOPE,
    GRAPH_REGIONS,
    ISOLATED,
    NO_REGION_ARGUMENTS,
    NO_TERMINATOR,
    PURE,
    SINGLE_BLOCK,
    SYMBOL,
    SYMBOL_TABLE,
    Block,
    DialectAttr,
    Op,
    Region,
    Results,
    Value,
    operands,
    prop,
    region,
    results,
)
from gpuopt.ir.properties import STRING, SYMBOL_NAME

# The traits of an op that holds symbols and nothing else.
MODULE_LIKE = ISOLATED | NO_REGION_ARGUMENTS | NO_TERMINATOR | SINGLE_BLOCK | SYMBOL | SYMBOL_TABLE


class Module(Op, name="builtin.module", traits=MODULE_LIKE | GRAPH_REGIONS | AFFINE_SCOPE):
    """Holds functions and other symbols."""

    body: Region = region(1, 1, "bodyRegion")
    sym_name: str | None = prop(SYMBOL_NAME, optional=True)
    sym_visibility: str | None = prop(STRING, optional=True)
    syntax = "($sym_name^)? attr-dict-with-keyword $body"
    default_dialect = "builtin"

    @classmethod
    def build(cls, name: str | None = None) -> Module:
        """An empty module."""
        return cls(Region(Block()), name)

    @property
    def block(self) -> Block:
        return self.body.entry

    def verify(self) -> None:
        layouts = []
        for name, attr in self.discardable.items:
            if "." not in name:
                raise self.error(f"can only contain attributes with dialect-prefixed names, found: '{name}'")
            if isinstance(attr, DialectAttr) and attr.mnemonic == "dlti.dl_spec":
                layouts.append(name)
        if len(layouts) > 1:
            error = self.error("expects at most one data layout attribute")
            for name in layouts[:2]:
                error = error.note(self.loc, f"'{name}' is a data layout attribute")
            raise error


class UnrealizedCast(Op, name="builtin.unrealized_conversion_cast", traits=PURE):
    """Stands between converted and unconverted values until both sides agree."""

    inputs: Sequence[Value] = operands()
    outputs: Results = results()
    syntax = "($inputs^ `:` type($inputs))? `to` type($outputs) attr-dict"

    def verify(self) -> None:
        if not self.results:
            raise self.error("expected at least one result for cast operation")
