"""The syntax of the clauses of acc ops.

Most clauses can be given once for each type of device. `[#acc.device_type<nvidia>]` after an operand, or after a group
of them in braces, says for which; before the operands, it lists the devices for which the clause has none.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import islice
from typing import TypeVar

from gpuopt.dialects.acc.attributes import DEVICE_TYPE
from gpuopt.ir import Directive, Op, Parser, Printer, Type, Use, Value

T = TypeVar("T")
Values = Sequence[Value]
Devices = Sequence[str] | None
TypedUses = tuple[list[Use], list[Type]]
Groups = tuple[list[Use], list[Type], list[str] | None, list[int] | None]
ANY_DEVICE = "none"
_GANG_WORDS = {"num": "Num", "dim": "Dim", "static": "Static"}


def listed(keyword: str, field: str) -> str:
    """`keyword(%a, %b : types)`."""
    return f"`{keyword}` `(` ${field} `:` type(${field}) `)`"


def _parse_device(p: Parser) -> str:
    device: str = DEVICE_TYPE.decode(DEVICE_TYPE.parse(p))
    return device


def parse_for_device(p: Parser) -> str:
    if not p.accept("["):
        return ANY_DEVICE
    device = _parse_device(p)
    p.expect("]")
    return device


def for_device_text(device: str) -> str:
    return "" if device == ANY_DEVICE else f" [#acc.device_type<{device}>]"


def parse_optional_list(p: Parser, item: Callable[[], T]) -> tuple[list[str], list[T]]:
    """What follows a keyword that may stand alone: the devices for which it does, and the items for the others."""
    if not p.accept("("):
        return [ANY_DEVICE], []
    bare = p.delimited("[", lambda: _parse_device(p), "]") if p.token == "[" else []
    items = p.separated(item) if not bare or p.accept(",") else []
    p.expect(")")
    return bare, items


def optional_list_text(bare: Devices, items: Sequence[str]) -> str:
    if not items and list(bare or ()) == [ANY_DEVICE]:
        return ""
    devices = ["[" + ", ".join(f"#acc.device_type<{device}>" for device in bare) + "]"] if bare else []
    return f"({', '.join([*devices, *items])})"


def _parse_single(p: Parser) -> tuple[Use, Type, str]:
    return p.operand(), p.colon_type(), parse_for_device(p)


def _singles_text(p: Printer, values: Values, devices: Devices) -> list[str]:
    return [
        p.typed_names([value]) + for_device_text(device) for value, device in zip(values, devices or (), strict=True)
    ]


def _as_fields(singles: Sequence[tuple[Use, Type, str]]) -> tuple[list[Use], list[Type], Devices]:
    devices = [device for _, _, device in singles]
    return [use for use, _, _ in singles], [type for _, type, _ in singles], devices or None


def _parse_singles(p: Parser) -> tuple[list[Use], list[Type], Devices]:
    return _as_fields(p.separated(lambda: _parse_single(p)))


def _print_singles(p: Printer, op: Op, values: Values, _: object, devices: Devices) -> None:
    p.write(", ".join(_singles_text(p, values, devices)))


def _parse_optional_singles(p: Parser) -> tuple[list[Use], list[Type], Devices, Devices]:
    bare, singles = parse_optional_list(p, lambda: _parse_single(p))
    return *_as_fields(singles), bare or None


def _print_optional_singles(p: Printer, op: Op, values: Values, _: object, devices: Devices, bare: Devices) -> None:
    p.write(optional_list_text(bare, _singles_text(p, values, devices)))


class _Group:
    """`{%a : i32, %b : i32} [device]`, as read. An operand may have a word before it."""

    def __init__(self, p: Parser, word: Callable[[], str | None] = lambda: None) -> None:
        rows = p.delimited("{", lambda: (word(), p.operand(), p.colon_type()), "}")
        if not rows:
            raise p.error("expected SSA operand")
        self.words = [word for word, _, _ in rows]
        self.uses = [use for _, use, _ in rows]
        self.types = [type for _, _, type in rows]
        self.device = parse_for_device(p)


def _joined(groups: Sequence[_Group]) -> Groups:
    """The operands, their types, and the device and the length of each group."""
    uses = [use for each in groups for use in each.uses]
    types = [type for each in groups for type in each.types]
    return uses, types, [each.device for each in groups] or None, [len(each.uses) for each in groups] or None


def _groups_text(texts: Sequence[str], devices: Devices, lengths: Sequence[int] | None) -> list[str]:
    rest, pairs = iter(texts), zip(devices or (), lengths or (), strict=True)
    return ["{" + ", ".join(islice(rest, length)) + "}" + for_device_text(device) for device, length in pairs]


def _print_groups(p: Printer, op: Op, values: Values, _: object, devices: Devices, lengths: Sequence[int]) -> None:
    p.write(", ".join(_groups_text([p.typed_names([value]) for value in values], devices, lengths)))


def _parse_wait(p: Parser) -> tuple[*Groups, list[bool] | None, Devices]:
    def word() -> str | None:
        if not p.accept("devnum"):
            return None
        p.expect(":")
        return "devnum"

    bare, groups = parse_optional_list(p, lambda: _Group(p, word))
    return *_joined(groups), [bool(group.words[0]) for group in groups] or None, bare


def _print_wait(
    p: Printer,
    op: Op,
    values: Values,
    _: object,
    devices: Devices,
    lengths: Sequence[int] | None,
    numbered: Sequence[bool] | None,
    bare: Devices,
) -> None:
    groups = _groups_text([p.typed_names([value]) for value in values], devices, lengths)
    pairs = zip(groups, numbered or [False] * len(groups), strict=True)
    p.write(optional_list_text(bare, ["{devnum: " + text[1:] if has_number else text for text, has_number in pairs]))


def _parse_gang(p: Parser) -> tuple[*Groups, list[str | None] | None, Devices]:
    def word() -> str:
        if p.token not in _GANG_WORDS:
            raise p.error("expect at least one of num, dim or static values")
        kind = _GANG_WORDS[p.advance()]
        p.expect("=")
        return kind

    bare, groups = parse_optional_list(p, lambda: _Group(p, word))
    return *_joined(groups), [word for group in groups for word in group.words] or None, bare


def _print_gang(
    p: Printer,
    op: Op,
    values: Values,
    _: object,
    devices: Devices,
    lengths: Sequence[int] | None,
    kinds: Sequence[str] | None,
    bare: Devices,
) -> None:
    texts = [f"{kind.lower()}={p.typed_names([value])}" for kind, value in zip(kinds or (), values, strict=True)]
    p.write(optional_list_text(bare, _groups_text(texts, devices, lengths)))


def parse_typed_operands(p: Parser) -> TypedUses:
    """`(%a, %b : types)`"""
    p.expect("(")
    uses = p.operands()
    p.expect(":")
    types = p.types()
    p.expect(")")
    return uses, types


def _parse_optional_operands(p: Parser) -> tuple[list[Use], list[Type], bool]:
    """The flag is set if the keyword stands alone."""
    return (*parse_typed_operands(p), False) if p.token == "(" else ([], [], True)


def _parse_optional_operand(p: Parser) -> tuple[Use | None, Type | None, bool]:
    if not p.accept("("):
        return None, None, True
    use, type = p.operand(), p.colon_type()
    p.expect(")")
    return use, type, False


def _print_optional_operands(p: Printer, op: Op, given: Value | Values | None, *_: object) -> None:
    if given:
        p.write(f"({p.typed_names([given] if isinstance(given, Value) else given)})")


SINGLES = Directive(_parse_singles, _print_singles)
OPTIONAL_SINGLES = Directive(_parse_optional_singles, _print_optional_singles)
GROUPS = Directive(lambda p: _joined(p.separated(lambda: _Group(p))), _print_groups)
GANG = Directive(_parse_gang, _print_gang)
OPTIONAL_OPERAND = Directive(_parse_optional_operand, _print_optional_operands)
OPTIONAL_OPERANDS = Directive(_parse_optional_operands, _print_optional_operands)

IF = "`if` `(` $condition `)`"
DATA = listed("dataOperands", "data")
QUEUES = f"{OPTIONAL_SINGLES}($queues, type($queues), $queue_devices, $async_only)"
ASYNC = f"`async` `` {QUEUES}"
WAIT = f"""`wait` `` {Directive(_parse_wait, _print_wait)}($waits, type($waits), $wait_devices, $wait_lengths,
    $has_wait_devnum, $wait_only)"""


def verify_devices(
    op: Op,
    keyword: str,
    values: Sequence[object],
    devices: Devices,
    bare: Devices = None,
    lengths: Sequence[int] | None = None,
) -> None:
    """Each operand, or with `lengths` each group, is for one device, and no device also has the clause without."""
    if lengths is not None and sum(lengths) != len(values):
        raise op.error(f"{keyword} operand count does not match count in segments")
    if len(values if lengths is None else lengths) != len(devices or ()):
        raise op.error(f"{keyword} operands count must match {keyword} device_type count")
    if set(devices or ()) & set(bare or ()):
        raise op.plain_error(f"{keyword} attribute cannot appear with {keyword} operands")
