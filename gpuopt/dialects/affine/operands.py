"""The operands of affine maps: which values may be dimensions and symbols, and how they are written.

A symbol is the same throughout an affine scope, such as a function. A dimension may also vary
with the affine loops in that scope.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from gpuopt.ir import (
    AFFINE_SCOPE,
    CONSTANT,
    DYNAMIC,
    ISOLATED,
    PURE,
    AffineMap,
    IntegerSet,
    MemRefType,
    Op,
    Parser,
    Printer,
    Region,
    Value,
    index,
)
from gpuopt.ir.verify.verifier import findings

_INDEX_OPS = "affine.apply", "affine.delinearize_index", "affine.linearize_index"
_DIVISIONS = frozenset([f"arith.{name}" for name in ("divsi", "divui", "ceildivsi", "ceildivui")])
_DIM_OPS = "memref.dim", "tensor.dim"
# The operands whose being valid makes a value valid; None if it is not.
Grounds = Sequence[Value] | None
# Earlier answers, for each question and scope, so that a chain of ops is followed once. The IR must not change.
Known = dict[object, dict[Value, bool]]
GroundsOf = Callable[[Value, Region | None, Known], Grounds]


def scope_of(op: Op) -> Region | None:
    """The nearest region around `op` that is an affine scope."""
    block = op.parent
    while block is not None and block.parent is not None and (owner := block.parent.parent) is not None:
        if owner.traits & AFFINE_SCOPE:
            return block.parent
        block = owner.parent
    return None


def loop_of(value: Value) -> Op | None:
    """The `affine.for` or `affine.parallel` of which `value` is an induction variable."""
    block = value.block
    if value.op is not None or block is None or (loop := block.parent_op) is None:
        return None
    is_counter = block.args[0] is value if loop.name == "affine.for" else loop.name == "affine.parallel"
    return loop if is_counter else None


def _is_top_level(value: Value) -> bool:
    block = value.block
    owner = block.parent_op if block else None
    return owner is not None and owner.traits & AFFINE_SCOPE != 0


def _is_in_or_above(value: Value, region: Region | None) -> bool:
    block = value.block
    home = block.parent if block else None
    while region is not None and region is not home:
        owner = region.parent
        region = owner.parent.parent if owner and owner.parent and not owner.traits & ISOLATED else None
    return region is not None


def _size_grounds(dim: Op) -> Grounds:
    if len(dim.operands) != 2:
        return None
    source, position = dim.operands[0], dim.operands[1].const
    if _is_top_level(source):
        return ()
    while source.op is not None and source.op.name == "memref.cast" and source.op.operands:
        source = source.op.operands[0]
    maker, type = source.op, source.type
    if maker is None or maker.name not in ("memref.alloc", "memref.view", "memref.subview"):
        return None
    if not isinstance(type, MemRefType) or position not in range(type.rank):
        return None
    if type.shape[position] != DYNAMIC:
        return ()
    number = type.shape[:position].count(DYNAMIC)
    sizes: Sequence[Value] = getattr(maker, "dynamic_sizes" if maker.name == "memref.alloc" else "sizes")
    return sizes[number : number + 1]


def _symbol_grounds(value: Value, scope: Region | None, known: Known) -> Grounds:
    op = value.op
    if _is_in_or_above(value, scope) or (op is not None and op.traits & CONSTANT):
        return ()
    if op is None:
        return None
    if op.name in _DIM_OPS:
        return _size_grounds(op)
    may_trap = op.name in _DIVISIONS and not (op.operands and op.operands[-1].const)
    return op.operands if op.traits & PURE and not may_trap else None


def _dim_grounds(value: Value, scope: Region | None, known: Known) -> Grounds:
    op = value.op
    if op is not None and op.name in _INDEX_OPS and not _is_in_or_above(value, scope):
        return op.operands
    return () if loop_of(value) or _holds(value, scope, _symbol_grounds, known) else None


def _holds(start: Value, scope: Region | None, grounds_of: GroundsOf, known: Known | None) -> bool:
    """Whether `start` is valid, and so are its grounds, and theirs in turn."""
    if start.type is not index:
        return False
    known = {} if known is None else known
    grounds = grounds_of(start, scope, known)
    if not grounds:  # it rests on no other value
        return grounds is not None
    verdicts = known.setdefault((grounds_of, scope), {})
    needed_by: dict[Value, Value | None] = {start: None}
    pending = [start]
    while pending:
        value = pending.pop()
        if value in verdicts:
            grounds = () if verdicts[value] else None
        else:
            grounds = grounds_of(value, scope, known) if value.type is index else None
        if grounds is None:
            invalid: Value | None = value
            while invalid is not None:
                verdicts[invalid] = False
                invalid = needed_by[invalid]
            return False
        for each in grounds:
            if each not in needed_by:
                needed_by[each] = value
                pending.append(each)
    verdicts.update(dict.fromkeys(needed_by, True))
    return True


def is_symbol(value: Value, scope: Region | None = None, known: Known | None = None) -> bool:
    """Whether it may be a symbol in `scope`, or by default where it is defined."""
    if value.type is not index:
        return False
    op = value.op
    if op is None:
        return _is_top_level(value) if scope is None else _is_in_or_above(value, scope)
    if op.traits & PURE and not op.operands:  # as a constant
        return True
    if scope is None and _is_top_level(value):
        return True
    return _holds(value, scope or scope_of(op), _symbol_grounds, known)


def is_dim(value: Value, scope: Region | None = None, known: Known | None = None) -> bool:
    """Whether it may be a dimension in `scope`, or by default where it is defined."""
    if value.op is None:
        return is_symbol(value, scope) or (value.type is index and loop_of(value) is not None)
    if value.type is not index:
        return False
    if scope is None and _is_top_level(value):
        return True
    return _holds(value, scope or scope_of(value.op), _dim_grounds, known)


def verify_map_operands(op: Op, values: Sequence[Value], num_dims: int) -> None:
    scope = scope_of(op)
    for value in values[:num_dims]:
        if not is_dim(value, scope, findings):
            raise op.error("operand cannot be used as a dimension id")
    for value in values[num_dims:]:
        if not is_symbol(value, scope, findings):
            raise op.error("operand cannot be used as a symbol")


def parse_map_operands(p: Parser) -> tuple[list[Value], list[Value]]:
    """`(%dims)[%symbols]`."""
    dims, symbols = p.operands("()"), p.operands("[]", optional=True)
    return p.resolve_all(dims, index), p.resolve_all(symbols, index)


def parse_operands_of(p: Parser, map: AffineMap | IntegerSet) -> list[Value]:
    """`(%dims)[%symbols]`, as many as `map` takes."""
    dims, symbols = parse_map_operands(p)
    if len(dims) != map.num_dims or len(symbols) != map.num_symbols:
        kind = "dim" if len(dims) != map.num_dims else "symbol"
        noun = "affine map" if isinstance(map, AffineMap) else "integer set"
        raise p.error(f"{kind} operand count and {noun} {kind} count must match", p.op_start)
    return dims + symbols


def applied_text(p: Printer, map: AffineMap | IntegerSet, values: Sequence[Value]) -> str:
    """`#map(%dims)[%symbols]`."""
    dims, symbols = values[: map.num_dims], values[map.num_dims :]
    return f"{map.text}({p.names(dims)})" + (f"[{p.names(symbols)}]" if symbols else "")


def subscripts_text(p: Printer, map: AffineMap, values: Sequence[Value]) -> str:
    """`%i + symbol(%n), 2`."""
    return p.affine_exprs(map.results, values[: map.num_dims], values[map.num_dims :])
