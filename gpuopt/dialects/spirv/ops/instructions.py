"""The base of the ops that are one SPIR-V instruction each, and their declaration in rows."""

from __future__ import annotations

from typing import ClassVar, TypeVar, cast

from gpuopt.interfaces.functions import Function
from gpuopt.ir import Attribute, Enum, Op, Parser
from gpuopt.ir.declare.enums import numbered
from gpuopt.ir.registry import find_op
from gpuopt.ir.strings import unquote
from gpuopt.ir.traits import SYMBOL_TABLE


class Instruction(Op):
    """Its operands and properties are declared in the order in which the binary has them."""

    opcode: ClassVar[int] = 0
    extended_set: ClassVar[str] = ""  # the set of instructions that `opcode` counts in, if not the core
    needs: ClassVar[str] = ""  # as `attributes/enums.py` writes them

    def own_needs(self) -> list[str]:
        return self.needs.split()


Kind = TypeVar("Kind", bound=Instruction)


def instruction(family: type[Kind], name: str, opcode: int, traits: int = 0, needs: str = "") -> type[Kind]:
    """Declare `spirv.name`, which differs from its family only in these."""
    body = {"opcode": opcode, "needs": needs or family.needs, "__module__": family.__module__}
    return cast("type[Kind]", type(name.replace(".", ""), (family,), body, name=f"spirv.{name}", traits=traits))


def instructions(
    family: type[Instruction], prefix: str, opcodes: str, traits: int = 0, needs: str = ""
) -> list[type[Instruction]]:
    """Declare several, numbered as enumerants are, for a module's `DECLARED`. Passes find them with `named`."""
    return [instruction(family, prefix + name, opcode, traits, needs) for name, opcode in numbered(opcodes).items()]


def named(name: str) -> type[Op]:
    """The op `spirv.name`."""
    kind = find_op(f"spirv.{name}")
    assert kind, name
    return kind


def check_in_function(op: Op) -> None:
    for parent in op.ancestors():
        if parent.traits & SYMBOL_TABLE:
            break
        if isinstance(parent, Function):
            return
    raise op.error("failed to verify that op must appear in a function-like op's block")


def check_in_module(op: Op) -> None:
    parent = op.parent_op
    if parent is None or not parent.traits & SYMBOL_TABLE:
        raise op.error("failed to verify that op must appear in a module-like op's block")


def parse_quoted(p: Parser, enum: Enum) -> Attribute:
    """An enumerant in the older ops' syntax: `"Volatile|Aligned"`."""
    assert enum.name
    what = enum.name.partition(".")[2]
    if p.kind != "STRING":
        raise p.error(f"expected {what} attribute specified as string")
    cases = [case.strip() for case in unquote(p.token).split("|")]
    if not all(case in enum.numbers for case in cases) or (len(cases) > 1 and type(enum) is Enum):
        raise p.error(f"invalid {what} attribute specification: {p.token}")
    p.advance()
    return enum.encode(cases if len(cases) > 1 else cases[0])


def quoted(enum: Enum, value: object) -> str:
    return f'"{enum.value_text(value)}"'
