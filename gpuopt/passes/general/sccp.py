"""Sparse conditional constant propagation."""

from __future__ import annotations

from gpuopt.analysis.constants import VARYING, ConstantPropagation
from gpuopt.interfaces.effects import is_dead_if_unused
from gpuopt.ir import ISOLATED, UNREGISTERED, Op, Region, Value
from gpuopt.ir.folding import materialize_constant


def sccp(root: Op) -> None:
    """Replace each value that is a constant on all paths that can run, even across branches, loops and calls.

        %r = scf.if %true -> i32 { scf.yield %c1 : i32 } else { scf.yield %x : i32 }
        %s = arith.addi %r, %c1 : i32

    becomes

        %s = arith.constant 2 : i32

    Code that cannot run is left as it is, for -canonicalize to remove.
    """
    constants = ConstantPropagation(root)
    constants.keep_shortcuts()
    replacer = _Replacer(constants)
    pending = [(block, region) for region in root.regions for block in reversed(region.blocks)]
    while pending:
        block, home = pending.pop()
        for op in block.ops:
            if op.results and all([replacer.replace(value, home) for value in op.results]) and is_dead_if_unused(op):
                op.erase()
                continue
            for region in op.regions:
                inner_home = region if op.traits & (ISOLATED | UNREGISTERED) else home
                pending += [(inner, inner_home) for inner in reversed(region.blocks)]
        for arg in block.args:
            replacer.replace(arg, home)


class _Replacer:
    def __init__(self, constants: ConstantPropagation) -> None:
        self.facts = constants.facts
        self.made: dict[tuple[object, ...], Value] = {}

    def replace(self, value: Value, home: Region) -> bool:
        """Make the users of a value that is constant use a constant at the top of `home`."""
        attr, dialect = self.facts.get(value, VARYING)
        if attr is None:
            return False
        key = home, dialect, attr, value.type
        if key not in self.made:
            op = materialize_constant(dialect, attr, value.type)
            if op is None:
                return False
            # Many dialects make their constants with the op of another.
            self.made[key] = self.made.setdefault((home, op.dialect, attr, value.type), op.result)
            if self.made[key] is op.result:
                home.entry.insert(op, home.entry.first)
        value.replace_uses(self.made[key])
        return True
