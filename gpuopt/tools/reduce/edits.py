"""The ways to make a module smaller.

Each lists the edits that it could make, users before what they use. Any run of neighbours in that list may be made
together, so an edit does nothing if an earlier one has erased its op. An edit may leave invalid IR: the search checks.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TypeVar

from gpuopt.api import run_pipeline
from gpuopt.dialects import gpu
from gpuopt.interfaces.calls import CallLike, parameters_of, returns_of
from gpuopt.interfaces.functions import Function, attrs_list
from gpuopt.ir import TERMINATOR, Block, BlockArgument, Op, Region, Rewriter, Value, find_op
from gpuopt.ir.symbols import lookup, references_in
from gpuopt.rewrite.regions import erase_unreachable_blocks
from gpuopt.tools.reduce.stand_ins import StandIn, constant, neighbour, parameter

T = TypeVar("T")
Edit = Callable[[], object]
Way = Callable[[Op], list[Edit]]
Referrers = dict[Op | None, list[Op]]  # the ops that name each symbol

_ZERO, _ONE = partial(constant, 0), partial(constant, 1)
_JUMPS = {"llvm": "llvm.br", "spirv": "spirv.Branch"}  # `cf.br` serves any other dialect
_CLEANUPS = "inline", "canonicalize", "cse"


def _referrers(root: Op) -> Referrers:
    found: Referrers = defaultdict(list)
    for op in root.walk():
        for reference in references_in(op.attrs):
            found[lookup(op, reference)].append(op)
    return found


def _ends_block(op: Op) -> bool:
    return bool(op.traits & TERMINATOR or op.successors)


def _inner_ops(root: Op) -> list[Op]:
    """Last first."""
    return root.walk()[:0:-1]


def _level(root: Op, depth: int) -> list[Op]:
    """The ops that are nested so deep, last first."""
    ops = [root]
    for _ in range(depth):
        ops = [inner for op in ops for inner in op.children]
    return ops[::-1]


def _replace(value: Value, at: Op, stand_ins: Sequence[StandIn]) -> list[Op]:
    """Returns the users that are left, for want of a stand-in."""
    for stand_in in stand_ins if value.is_used else ():
        if new := stand_in(at, value.type):
            value.replace_uses(new)
            break
    return value.users


def _erase(ops: Sequence[Op], stand_ins: Sequence[StandIn], referrers: Referrers) -> None:
    """And with them all that cannot do without: a value that has no stand-in, or a symbol."""
    pending = list(ops)
    while pending:
        op = pending.pop()
        if op.is_erased or op.parent is None:
            continue
        pending += [user for value in op.results for user in _replace(value, op, stand_ins)]
        pending += [user for inner in op.walk() for user in referrers.get(inner, ())]
        op.erase()


def erasing(depth: int, root: Op) -> list[Edit]:
    referrers = _referrers(root)
    ops = [op for op in _level(root, depth) if not _ends_block(op)]
    return [partial(_erase, [op], (neighbour, _ONE), referrers) for op in ops]


def replacing(stand_ins: Sequence[StandIn], root: Op) -> list[Edit]:
    """For an op whose results are needed, and for which a neighbour will not do."""
    ops = [op for op in _inner_ops(root) if not op.is_unused and not _ends_block(op)]
    return [partial(_erase, [op], stand_ins, {}) for op in ops]


def _unwrap(op: Op, body: Block) -> None:
    if op.is_erased or op.parent is None:
        return
    stand_ins = neighbour, _ZERO
    orphans = [user for arg in body.args for user in _replace(arg, op, stand_ins)]
    if body.last is not None and _ends_block(end := body.last):
        if end.operand_types == op.result_types:
            op.replace_uses(end.operands)
        end.erase()
    op.parent.take_ops(body, op)
    _erase([*orphans, op], stand_ins, {})


def unwrapping(root: Op) -> list[Edit]:
    """A loop, a conditional or a launch gives way to the ops in one of its regions."""
    ops = [op for op in _inner_ops(root) if not isinstance(op, Function) and not _ends_block(op)]
    return [partial(_unwrap, op, region.entry) for op in ops for region in op.regions if region.has_one_block]


def _jump(op: Op, index: int, region: Region) -> None:
    span, kind = op.successor_operands(index), find_op(_JUMPS.get(op.dialect, "cf.br"))
    if op.parent is None or span is None or kind is None:
        return
    op.parent.insert(kind.create(op.operands[span.start : span.stop], successors=[op.successors[index]], loc=op.loc))
    op.erase()
    erase_unreachable_blocks(region, Rewriter())


def jumping(root: Op) -> list[Edit]:
    """A branch always goes to one of its successors."""
    branches = [(op, op.parent.parent) for op in _inner_ops(root) if len(op.successors) > 1 and op.parent]
    return [partial(_jump, op, at, region) for op, region in branches if region for at in range(len(op.successors))]


def _merge(block: Block) -> None:
    (branch,) = block.users
    span, before = branch.successor_operands(0), branch.parent
    if len(branch.successors) == 1 and span is not None and before is not None and before is not block:
        branch.erase()
        Rewriter().inline_block(block, before, None, branch.operands[span.start : span.stop])


def merging(root: Op) -> list[Edit]:
    """A block joins the only one that leads to it."""
    blocks = [block for op in _inner_ops(root) for region in op.regions for block in reversed(region.blocks)]
    return [partial(_merge, block) for block in blocks if block.use_count == 1]


def _without(items: Sequence[T], position: int) -> list[T]:
    return [*items[:position], *items[position + 1 :]]


def _drop_parameter(function: Function, arg: BlockArgument, referrers: list[Op]) -> None:
    position, signature = arg.index, function.function_type
    function.set_signature(_without(signature.inputs, position), signature.results)
    function.set_attr("arg_attrs", attrs_list(_without(function.arg_attrs or (), position)))
    arg.block.args = _without(arg.block.args, position)
    for op in referrers:
        if isinstance(op, CallLike):
            op.set_arguments(_without(op.call_arguments, position))
        elif isinstance(op, gpu.LaunchFunc):
            op.kernel_operands = _without(op.kernel_operands, position)


def dropping_parameters(root: Op) -> list[Edit]:
    referrers = _referrers(root)
    return [
        partial(_drop_parameter, function, arg, referrers[function])
        for function in root.find(Function)
        for arg in parameters_of(function)
        if isinstance(arg, BlockArgument) and not arg.is_used
    ]


def _drop_result(function: Function, position: int, referrers: list[Op]) -> None:
    for end in returns_of(function) or ():
        end.set_operands(_without(end.operands, position))
    function.set_signature(function.function_type.inputs, _without(function.function_type.results, position))
    function.set_attr("res_attrs", attrs_list(_without(function.res_attrs or (), position)))
    for number, call in enumerate(referrers):
        if isinstance(call, CallLike) and call.parent:
            kept = _without(call.results, position)
            new = referrers[number] = call.create(call.operands, [v.type for v in kept], call.attrs, loc=call.loc)
            call.parent.insert(new, call)
            for old, value in zip(kept, new.results, strict=True):
                old.replace_uses(value)
            _erase([call], (neighbour, _ONE), {})


def dropping_results(root: Op) -> list[Edit]:
    referrers = _referrers(root)
    return [
        partial(_drop_result, function, position, referrers[function])
        for function in root.find(Function)
        for position in reversed(range(len(function.function_type.results)))
    ]


def dropping_attributes(root: Op) -> list[Edit]:
    return [partial(op.set_attr, name, None) for op in root.walk() for name in op.discardable_attrs]


def cleaning_up(name: str, root: Op) -> list[Edit]:
    """A pass knows what no general edit does, such as how to drop a value that a loop carries."""
    return [partial(run_pipeline, root, f"any({name})")]


def ways_for(current: Callable[[], Op]) -> Iterator[Way]:
    """One round, from the ways that take most away. `current` gives the module as it has become meanwhile."""
    depth = 1
    while _level(current(), depth):
        yield partial(erasing, depth)
        depth += 1
    yield from (jumping, merging, unwrapping, dropping_results, dropping_parameters, dropping_attributes)
    yield from (partial(cleaning_up, name) for name in _CLEANUPS)
    yield from (partial(replacing, [stand_in]) for stand_in in (_ZERO, _ONE, parameter))
