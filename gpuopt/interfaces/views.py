"""Lists of indices of which some are known and some are values: `[4, %n, 1]`.

An op stores such a list as operands, and a property that has `DYNAMIC` in their places.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from gpuopt.ir import DYNAMIC, Directive, Op, Parser, Printer, ShapedType, Use, Value

Index = int | Value  # MLIR's OpFoldResult


def mixed(values: Sequence[Value], statics: Iterable[int]) -> list[Index]:
    """One list from an op's operands and property."""
    remaining = iter(values)
    return [next(remaining) if each == DYNAMIC else each for each in statics]


def split(indices: Sequence[Index]) -> tuple[list[Value], tuple[int, ...]]:
    """The operands and the property that store a list."""
    return [each for each in indices if isinstance(each, Value)], statics_of(indices)


def statics_of(indices: Iterable[Index]) -> tuple[int, ...]:
    return tuple([DYNAMIC if isinstance(each, Value) else each for each in indices])


def known(index: Index) -> int | None:
    """The number that an index is, or that a constant op gives it."""
    number = index.const if isinstance(index, Value) else index
    return number if isinstance(number, int) else None


def are_known_equal(first: Index, second: Index) -> bool:
    """Whether they are one value, or one number."""
    return first is second or (known(first) is not None and known(first) == known(second))


def with_constants(indices: Iterable[Index], at_least: int = DYNAMIC + 1) -> list[Index]:
    """The list with numbers for its constant values, but for those below `at_least`."""
    return [each if (number := known(each)) is None or number < at_least else number for each in indices]


def parse_index_list(p: Parser, brackets: str = "[]") -> tuple[list[Use], tuple[int, ...]]:
    uses: list[Use] = []

    def item() -> int:
        if p.kind == "PERCENT_ID":
            uses.append(p.operand())
            return DYNAMIC
        if p.kind not in ("INTEGER", "-"):
            raise p.error("expected integer value")
        return p.integer()

    return uses, tuple(p.delimited(brackets[0], item, brackets[1], " in dynamic index list"))


def index_list_text(p: Printer, indices: Iterable[Index], brackets: str = "[]") -> str:
    texts = [p.name(each) if isinstance(each, Value) else str(each) for each in indices]
    return brackets[0] + ", ".join(texts) + brackets[1]


def index_list(brackets: str) -> Directive:
    """The syntax of a list, used as `f"{INDEX_LIST}($sizes, $static_sizes)"`."""
    return Directive(
        lambda p: parse_index_list(p, brackets),
        lambda p, op, values, statics: p.write(index_list_text(p, mixed(values, statics), brackets)),
    )


INDEX_LIST = index_list("[]")
PARENTHESIZED_INDEX_LIST = index_list("()")


def verify_index_list(op: Op, noun: str, length: int, values: Sequence[Value], statics: Sequence[int]) -> None:
    if len(statics) != length:
        raise op.plain_error(f"expected {length} {noun} values, got {len(statics)}")
    if len(values) != statics.count(DYNAMIC):
        raise op.plain_error(f"expected {statics.count(DYNAMIC)} dynamic {noun} values")


def verify_dynamic_sizes(op: Op, type: ShapedType, sizes: Sequence[Value]) -> None:
    if len(sizes) != (wanted := type.shape.count(DYNAMIC)):
        raise op.error(f"incorrect number of dynamic sizes, has {len(sizes)}, expected {wanted}")
