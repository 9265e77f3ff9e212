"""Compiled device code: `gpu.binary`."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.gpu.attributes.objects import OFFLOADING_HANDLER, Object, SelectObject
from gpuopt.ir import SYMBOL, Attribute, Directive, Op, Parser, Printer, prop
from gpuopt.ir.properties import ARRAY, SYMBOL_NAME

_OBJECTS = ARRAY.where("", lambda items: items and all(isinstance(each, Object) for each in items)).called(
    "an array of GPU object attributes with at least 1 elements"
)


def _parse_handler(p: Parser) -> Attribute:
    if not p.accept("<"):
        return SelectObject()
    handler = p.attribute()
    p.expect(">")
    return handler


def _print_handler(p: Printer, op: Op, handler: Attribute | None) -> None:
    if handler and handler is not SelectObject():
        p.write(f"<{handler.text}>")


class Binary(Op, name="gpu.binary", traits=SYMBOL):
    """What a `gpu.module` becomes once it is compiled."""

    sym_name: str = prop(SYMBOL_NAME)
    objects: Sequence[Object] = prop(_OBJECTS)
    offloading_handler: Attribute | None = prop(OFFLOADING_HANDLER, "offloadingHandler", optional=True)
    syntax = f"$sym_name {Directive(_parse_handler, _print_handler)}($offloading_handler) attr-dict $objects"
