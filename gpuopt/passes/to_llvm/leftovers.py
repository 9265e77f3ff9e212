"""Finds the ops that a lowering to the LLVM dialect has left, and says what would lower them."""

from __future__ import annotations

from collections.abc import Iterable

from gpuopt.ir import Diagnostic, Op, hint

_FINAL_DIALECTS = "llvm", "nvvm", "rocdl", "builtin", "transform"  # a script is no part of the program
_FINAL_OPS = "gpu.module", "gpu.binary", "gpu.launch_func"
# By an op's name, or else by its dialect.
_CURES = {
    "scf": "-convert-scf-to-cf",
    "affine": "-lower-affine",
    "memref.subview": "-expand-strided-metadata",
    "memref.expand_shape": "-expand-strided-metadata",
    "memref.collapse_shape": "-expand-strided-metadata",
    "memref": "-finalize-memref-to-llvm",
    "vector.transfer_read": "-convert-vector-to-scf and -convert-vector-to-llvm",
    "vector.transfer_write": "-convert-vector-to-scf and -convert-vector-to-llvm",
    "complex": "-convert-complex-to-standard and -convert-complex-to-llvm",
    **{name: f"-convert-{name}-to-llvm" for name in ("arith", "cf", "func", "index", "math", "ub", "vector")},
}


class NotLowered(Diagnostic):
    """The hint for an op that a lowering has left."""

    def __init__(self, op: Op, reason: str) -> None:
        super().__init__("warning", op.loc, f"'{op.name}' was not lowered: {reason}", is_hint=True)
        self.op_name = op.name


def kinds_in(root: Op) -> set[type[Op]]:
    return set(map(type, root.walk()))


def has_dialect(kinds: set[type[Op]], dialect: str) -> bool:
    return dialect in [kind.dialect for kind in kinds]


def is_final(kind: type[Op]) -> bool:
    """Whether such ops can be translated to LLVM IR, or are the casts around those that cannot."""
    return kind.dialect in _FINAL_DIALECTS or kind.name in _FINAL_OPS


def first_of_each_kind(ops: Iterable[Op]) -> list[Op]:
    firsts: dict[str, Op] = {}
    for op in ops:
        firsts.setdefault(op.name, op)
    return list(firsts.values())


def explain_casts(casts: Iterable[Op]) -> None:
    """Name the ops in lowered functions that keep these casts alive, with the pass that is missing."""
    holders: list[Op] = []
    for cast in casts:
        if any(op.name == "llvm.func" for op in cast.ancestors()):
            sources = [value.op or (value.block and value.block.parent_op) for value in cast.operands]
            holders += [op for op in (*sources, *[user for value in cast.results for user in value.users]) if op]
    for op in first_of_each_kind(holders):
        cure = _CURES.get(op.name) or _CURES.get(op.dialect)
        if cure:
            hint(op.loc, f"'{op.name}' is still here, so the casts around it remain; {cure} must run first")
