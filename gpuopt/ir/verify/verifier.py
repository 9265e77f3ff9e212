"""The verifier. IR that it accepts holds to these invariants:

1. Each op has the fields that it declares, and passes its own checks.
2. A block ends in a terminator, unless its op needs none; only there do branches stand.
3. No branch goes to an entry block or to another region, and each passes the right arguments.
4. A value's definition dominates its uses, except in graph regions and unreachable blocks.
5. No value is used across the boundary of an isolated op.
6. The symbols of a table have distinct names, and each op accepts the symbols that it names.

It is one walk. The local checks of an op without regions are a function of its class, attributes
and types, so they run once for each combination of those, or less where the two are independent.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache

from gpuopt.ir.blocks import Block, Region
from gpuopt.ir.builtin.attributes import DictAttr
from gpuopt.ir.lazy import Memo
from gpuopt.ir.operation import Op
from gpuopt.ir.registry import loaded_dialect
from gpuopt.ir.symbols import lookup
from gpuopt.ir.traits import ISOLATED, NO_TERMINATOR, SYMBOL, SYMBOL_TABLE, TERMINATOR, UNREGISTERED
from gpuopt.ir.values import Value
from gpuopt.ir.verify import invariants
from gpuopt.ir.verify.dominance import Dominance

Check = Callable[["_Verifier", Op], None]
# By class and attributes that have passed: the types that have passed, and the checks that each op still needs.
_passed: Memo[type[Op], dict[DictAttr, tuple[set[tuple[object, ...]], tuple[Check, ...]]]] = Memo(lambda kind: {})
_passed_compounds: dict[tuple[object, ...], tuple[Check, ...]] = {}
_NOTHING_PASSED: tuple[set[tuple[object, ...]], tuple[Check, ...]] = set(), ()
# The values that are in scope, in order of definition, so that leaving a scope is popping.
Scope = dict[Value, None]


def verify(op: Op) -> None:
    """Raise a `CompileError` at the first fault in `op` or in anything that it holds."""
    verifier = _Verifier(op)
    _check_locally(op, bool(op.regions or op.successors))
    for check in _other_checks(op):
        check(verifier, op)
    verifier.check_suspects(0)


def _check_locally(op: Op, is_compound: bool, attributes_passed: bool = False, types_passed: bool = False) -> None:
    """The checks that need only the op's class, attributes and types."""
    if op.traits & UNREGISTERED:
        return
    if not types_passed:
        invariants.check_counts(op)
    if op.parents and op.parent:
        invariants.check_parent(op)
    if op.regions:
        invariants.check_region_shapes(op)
    if not attributes_passed:
        invariants.check_properties(op)
    if types_passed:
        return
    invariants.check_types(op)
    if not is_compound:
        op.verify_types()
    invariants.check_traits(op)
    if not is_compound:
        op.verify()


def _first_of_its_kind(op: Op, types: tuple[object, ...]) -> tuple[Check, ...]:
    """Check an op without regions or successors, and note that it passed. Returns the checks that remain."""
    by_attrs = _passed[type(op)]
    known = by_attrs.get(op.attrs)
    good_types = known[0] if known else invariants.good_types(type(op))
    _check_locally(op, False, known is not None, types in good_types)
    good_types.add(types)
    if known is None:
        known = by_attrs[op.attrs] = good_types, _other_checks(op)
    return known[1]


def _checks_of_compound(op: Op, types: tuple[object, ...]) -> tuple[Check, ...]:
    key = type(op), op.attrs, types, len(op.regions), len(op.successors)
    checks = _passed_compounds.get(key)
    if checks is None:
        _check_locally(op, True)
        checks = _passed_compounds[key] = _other_checks(op)
    return checks


def _other_checks(op: Op) -> tuple[Check, ...]:
    has_dialect_attributes = False
    for name, _ in op.attrs.items:
        has_dialect_attributes |= "." in name
    return _checks_for(type(op), has_dialect_attributes, bool(op.regions), bool(op.successors))


def _check_compound(verifier: _Verifier, op: Op) -> None:
    if op.successors and op.next is not None:
        raise op.plain_error("operation with block successors must terminate its parent block")
    if op.regions:
        invariants.check_region_shapes(op)
        invariants.check_block_counts(op)
    op.verify_types()
    op.verify()
    if op.successors:
        invariants.check_branch(op)


def _check_position(verifier: _Verifier, op: Op) -> None:
    if op.next is not None:
        raise op.error("must be the last operation in the parent block")


def _check_symbol_parent(verifier: _Verifier, op: Op) -> None:
    parent = op.parent_op
    if parent and op.symbol_name is not None and not parent.traits & (SYMBOL_TABLE | UNREGISTERED):
        raise op.error("symbol's parent must have the SymbolTable trait")


def _check_dialect_attributes(verifier: _Verifier, op: Op) -> None:
    for name, attr in op.attrs.items:
        if "." in name and (check := getattr(loaded_dialect(name.partition(".")[0]), "verify_attribute", None)):
            check(op, name, attr)


@cache
def _checks_for(
    kind: type[Op], has_dialect_attributes: bool, has_regions: bool, has_successors: bool
) -> tuple[Check, ...]:
    checks: list[tuple[object, Check]] = [
        (has_regions or has_successors, _check_compound),
        (has_dialect_attributes, _check_dialect_attributes),
        (kind.parents, lambda verifier, op: invariants.check_parent(op) if op.parent else None),
        (kind.traits & TERMINATOR, _check_position),
        (kind.traits & SYMBOL, _check_symbol_parent),
        (kind.verify_context is not Op.verify_context, lambda verifier, op: op.verify_context()),
        (kind.verify_symbols is not Op.verify_symbols, lambda verifier, op: verifier.symbol_users.append(op)),
        (has_regions, _Verifier.regions),
    ]
    return tuple([check for needed, check in checks if needed])


class _Verifier:
    def __init__(self, root: Op) -> None:
        self.root = root
        self.scope: Scope = {}
        self.dominance = Dominance()
        # Uses of values that were not in scope. Most are faults, but only a closer look tells.
        self.suspects: list[tuple[Op, Value]] = []
        self.symbol_users: list[Op] = []

    def block(self, block: Block) -> None:
        scope, passed = self.scope, _passed
        for arg in block.args:
            scope[arg] = None
        op = block.first
        while op is not None:
            operands, results = op.operands, op.results
            outputs: object = results[0].type if len(results) == 1 else results and op.result_types
            types: tuple[object, ...]
            if len(operands) == 2 and operands[0] in scope and operands[1] in scope:  # spelled out for speed
                types = outputs, operands[0].type, operands[1].type
            else:
                inputs = [outputs]
                for value in operands:
                    inputs.append(value.type)
                    if value not in scope:
                        self.suspects.append((op, value))
                types = tuple(inputs)
            if op.regions or op.successors:
                checks = _checks_of_compound(op, types)
            else:
                good_types, checks = passed[type(op)].get(op.attrs, _NOTHING_PASSED)
                if types not in good_types:
                    checks = _first_of_its_kind(op, types)
            if checks:
                for check in checks:
                    check(self, op)
            for value in results:
                scope[value] = None
            op = op.next
        if block.last is None or not block.last.traits & (TERMINATOR | UNREGISTERED):
            self.open_end(block)

    def open_end(self, block: Block) -> None:
        last, region = block.last, block.parent
        assert region and region.parent
        if region.has_one_block and region.parent.traits & (NO_TERMINATOR | UNREGISTERED):
            return
        if last is None:
            raise region.parent.plain_error("empty block: expect at least a terminator")
        text = str(last)  # one of several lines starts on a line of its own
        raise last.plain_error("block with no terminator, has " + "\n" * ("\n" in text) + text)

    def regions(self, op: Op) -> None:
        suspects, symbol_users, outer = len(self.suspects), len(self.symbol_users), self.scope
        flags, size = op.traits, len(outer)
        for region in op.regions:
            if (entry := region.first) is None:
                continue
            if entry.uses:
                raise op.plain_error("entry block of region may not have predecessors")
            if flags & ISOLATED:
                self.scope = {}
            if entry is region.last:
                self.block(entry)
            else:
                self.blocks(region)
            for _ in range(len(outer) - size):
                outer.popitem()
        self.scope = outer
        if flags & ISOLATED and len(self.suspects) > suspects:
            self.check_isolation(op, suspects)
        if op.implicit_terminator:
            invariants.check_implicit_terminators(op)
        if flags & SYMBOL_TABLE:
            _check_distinct_symbols(op)
        if flags & SYMBOL_TABLE or op is self.root:
            for user in self.symbol_users[symbol_users:]:
                user.verify_symbols()
            del self.symbol_users[symbol_users:]
        op.verify_regions()
        if flags & ISOLATED and len(self.suspects) > suspects:
            self.check_suspects(suspects)

    def blocks(self, region: Region) -> None:
        tree, scope = self.dominance.tree(region), self.scope
        unreachable = [(block, 0) for block in region.blocks if block not in tree.children]
        sizes = [len(scope)]  # of the scope, at each depth of the dominator tree
        for block, depth in tree.preorder + unreachable:
            for _ in range(len(scope) - sizes[depth]):
                scope.popitem()
            self.block(block)
            sizes[depth + 1 :] = [len(scope)]

    def check_isolation(self, op: Op, start: int) -> None:
        for user, value in self.suspects[start:]:
            if value.block is None:
                raise user.error("uses a value whose definition was erased")
            if not any(region.contains(value.block) for region in op.regions):
                error = user.error("using value defined outside the region")
                raise error.note(op.loc, "required by region isolation constraints")

    def check_suspects(self, start: int) -> None:
        for user, value in self.suspects[start:]:
            assert user.parent and user.parent.parent
            region = user.parent.parent
            reachable = region.has_one_block or user.parent in self.dominance.tree(region).children
            if reachable and not self.dominance.dominates(value, user):
                error = user.plain_error(f"operand #{user.operands.index(value)} does not dominate this use")
                raise error.note(value.loc, _where_defined(value, user.parent))
        del self.suspects[start:]


def _where_defined(value: Value, use: Block) -> str:
    home = value.block
    if home is None or home.parent is None or use.parent is None:
        return "operand defined by an op that is in no block"
    if home is use or home.parent is use.parent:
        place = "in the same block" if home is use else "in the same region"
    elif home.parent.contains(use) or use.parent.contains(home):
        place = "in a parent region" if home.parent.contains(use) else "in a child region"
    else:
        place = (
            "is neither in a parent nor in a child region" if value.op else "neither in a parent nor in a child region"
        )
    if value.op:
        return f"operand defined here (op {place})"
    return f"operand defined as a block argument (block #{home.parent.blocks.index(home)} {place})"


def _check_distinct_symbols(table: Op) -> None:
    if len(table.regions) != 1 or not table.regions[0].has_one_block:
        raise table.error("Operations with a 'SymbolTable' must have exactly one block")
    table.regions[0].entry.symbols = None
    for op in table.regions[0].entry.ops:
        name = op.symbol_name
        if name is not None and (first := lookup(table, name)) and first is not op:
            error = op.plain_error(f"redefinition of symbol named '{name}'")
            raise error.note(first.loc, "see existing symbol definition here")
