"""Rules that rid a `linalg.generic` of operands: constant, filled, repeated and unused ones."""

from __future__ import annotations

from collections.abc import Collection, Mapping

from gpuopt.dialects import arith, linalg, tensor
from gpuopt.dialects.arith.ops.arithmetic import as_value
from gpuopt.dialects.linalg.indexing import operand_shape, sizes_all_loops
from gpuopt.dialects.tensor.sizes import sizes_of
from gpuopt.interfaces.effects import is_effect_free
from gpuopt.interfaces.slices import without
from gpuopt.ir import (
    DYNAMIC,
    AffineConstant,
    AffineDim,
    DenseAttr,
    FloatAttr,
    FloatType,
    IntegerAttr,
    IntegerType,
    Op,
    Region,
    Rewriter,
    Rules,
    TensorType,
    Value,
)
from gpuopt.rewrite.greedy import apply_greedily

constant_operands, unused_operands, unused_inputs, scalar_operands = Rules(), Rules(), Rules(), Rules()


def can_drop(op: linalg.Structured, numbers: Collection[int]) -> bool:
    """Whether the other operands still give each loop its size."""
    return sizes_all_loops(without(op.indexing_maps, numbers), len(op.iterator_types))


def overwrites(op: linalg.Structured, number: int) -> bool:
    """Whether it is sure to write each element of the init of that number."""
    ranges, shape = op.static_loop_ranges, operand_shape(op.operands[number].type)
    loops = [AffineConstant(0) if size == 1 else AffineDim(loop) for loop, size in enumerate(ranges)]
    written = []
    for expr, size in zip(op.indexing_maps[number].results, shape, strict=True):
        position = expr.substitute(loops)
        if isinstance(position, AffineDim) and (expr is position or size == ranges[position.position] != DYNAMIC):
            written.append(position.position)
        elif not isinstance(expr, AffineDim) and (position is not AffineConstant(0) or size != 1):
            return False
    others_run = all([size > 0 for loop, size in enumerate(ranges) if loop not in written])
    return len(set(written)) == len(written) and others_run


def without_operands(rw: Rewriter, op: linalg.Generic, dropped: Mapping[int, Value | None]) -> linalg.Generic:
    """A new op that takes over the body. `dropped` has what stands for the argument of each operand that it lacks."""
    body, start = op.body, op.num_inputs
    assert body.last is not None
    unyielded = [op.yielded[number - start].op for number in dropped if number >= start]
    body.last.set_operands(without(op.yielded, [number - start for number in dropped]))
    for number, value in dropped.items():
        if value is not None:
            rw.replace_uses(body.args[number], value)
    body.args = list(without(body.args, dropped))
    inputs = without(op.inputs, dropped)
    inits = without(op.inits, [number - start for number in dropped])
    maps = without(op.indexing_maps, dropped)
    new = rw.insert(linalg.Generic.build(inputs, inits, maps, op.iterator_types, Region(body)))
    for maybe_dead in filter(None, unyielded):
        rw.changed(maybe_dead)
    return new


@constant_operands.on(linalg.Generic)
def use_filled_values(op: linalg.Generic, rw: Rewriter) -> bool:
    changed = False
    for number, value in enumerate(op.inputs):
        if isinstance(value.op, linalg.Fill) and op.reads(number):
            rw.replace_uses(op.body.args[number], value.op.value)
            changed = True
    return changed


@constant_operands.on(linalg.Generic)
def inline_splat(op: linalg.Generic, rw: Rewriter) -> Op | None:
    for number, value in enumerate(op.inputs):
        attr = value.const_attr
        if attr is None:
            continue
        if isinstance(attr, DenseAttr) and attr.is_splat and isinstance(attr.type.element, (IntegerType, FloatType)):
            attr = attr.splat
        if isinstance(attr, (IntegerAttr, FloatAttr)) and attr.type is op.body.args[number].type and op.is_on_tensors:
            if not can_drop(op, [number]):
                return None
            return without_operands(rw, op, {number: rw(arith.Constant(attr))})
    return None


@constant_operands.on(linalg.Generic)
def write_into_empty(op: linalg.Generic, rw: Rewriter) -> bool:
    """An init that is only overwritten need not be computed first."""
    changed = False
    for number in op.init_span():
        init = op.operands[number]
        if isinstance(init.op, tensor.Empty) or op.reads(number) or not isinstance(init.type, TensorType):
            continue
        if getattr(init.type.encoding, "dialect", "") != "sparse_tensor" and overwrites(op, number):
            op.set_operand(number, rw(tensor.Empty.of(sizes_of(rw, init), init.type.element, init.type.encoding)))
            changed = True
    if changed:
        rw.changed(op)
    return changed


def _is_dead_init(arg: Value, yielded: Value, result: Value) -> bool:
    """Whether its result is unused, and the body at most hands its elements back."""
    return not result.is_used and (not arg.is_used or (arg.use_count == 1 and yielded is arg))


def _needless_operands(op: linalg.Generic, inits_too: bool) -> dict[int, int | None]:
    """By their numbers, each with that of the operand which it repeats, if it does."""
    needless: dict[int, int | None] = {}
    seen: dict[tuple[object, ...], int] = {}
    start, args, maps = op.num_inputs, op.body.args, op.indexing_maps
    for number, value in enumerate(op.operands if op.results and inits_too else op.inputs):
        arg, is_input = args[number], number < start
        yielded = None if is_input else op.yielded[number - start]
        is_dead = not arg.is_used if yielded is None else _is_dead_init(arg, yielded, op.results[number - start])
        key = value, maps[number], yielded
        if is_dead and can_drop(op, [*needless, number]):
            needless[number] = None
        elif key in seen and (is_input or not arg.is_used):
            needless[number] = seen[key]
        else:
            seen[key] = number
    return needless


@unused_operands.on(linalg.Generic)
def drop_needless_operands(op: linalg.Generic, rw: Rewriter, inits_too: bool = True) -> bool:
    needless = _needless_operands(op, inits_too)
    if not needless:
        return False
    args, span = op.body.args, op.init_span()
    new = without_operands(rw, op, {number: twin if twin is None else args[twin] for number, twin in needless.items()})
    new.set_attrs(op.annotations)
    kept = dict(zip([number for number in span if number not in needless], new.results, strict=False))
    for number, result in zip(span, op.results, strict=False):
        if (source := needless.get(number, number)) is not None:
            rw.replace_uses(result, kept[source])
    rw.erase(op)
    return True


@unused_inputs.on(linalg.Generic)
def drop_needless_inputs(op: linalg.Generic, rw: Rewriter) -> bool:
    return drop_needless_operands(op, rw, inits_too=False)


@unused_inputs.on(linalg.Generic)
def read_last_of_equals(op: linalg.Generic, rw: Rewriter) -> bool:
    """Of the operands that are one value under one map."""
    keys, args = list(zip(op.operands, op.indexing_maps, strict=True)), op.body.args
    last = {key: args[number] for number, key in enumerate(keys)}
    # An init has other elements than the input once an iteration has written to it.
    considered = keys[: op.num_inputs] if op.is_all_parallel else ()
    repeated = [
        (arg, last[key]) for arg, key in zip(args, considered, strict=False) if arg.is_used and last[key] is not arg
    ]
    for old, new in repeated:
        rw.replace_uses(old, new)
    if repeated:
        rw.changed(op)
    return bool(repeated)


@unused_operands.on(linalg.Generic)
def drop_unused_accumulation(op: linalg.Generic, rw: Rewriter) -> bool:
    """An op that only feeds an unused result with that result's own last value."""
    changed = False
    for result in op.results:
        if result.is_used:
            continue
        arg, step = op.body.args[op.tied_operand(result)], op.yielded[result.index].op
        if arg.use_count != 1 or step is None or arg.users != [step]:
            continue
        if len(step.results) == 1 and step.result.use_count == 1 and is_effect_free(step):
            rw.replace(step, arg)
            changed = True
    return changed


@scalar_operands.on(linalg.Generic)
def extract_constant_elements(op: linalg.Generic, rw: Rewriter) -> Op | None:
    """For the inputs of which each iteration reads the same element."""
    if not op.is_on_tensors:
        return None
    elements: dict[int, Value | None] = {}
    with rw.excursion():
        rw.move_to_start(op.body)
        for number in reversed(range(op.num_inputs)):
            value, exprs = op.operands[number], op.indexing_maps[number].results
            position = [expr.value for expr in exprs if isinstance(expr, AffineConstant)]
            if len(position) < len(exprs):
                continue
            if isinstance(value.type, TensorType):
                value = rw(tensor.Extract(value, [as_value(rw, each) for each in position]))
            elements[number] = value
    return without_operands(rw, op, elements) if elements else None


def linalg_inline_scalar_operands(root: Op) -> None:
    """Let the body of a `linalg.generic` on tensors fetch those inputs that are the same in all iterations.

        %r = linalg.generic {indexing_maps = [affine_map<(i) -> ()>, #id], ...} ins(%s : tensor<f32>) outs(%e : ...) {
        ^bb0(%in: f32, %out: f32):

    becomes

        %r = linalg.generic {indexing_maps = [#id], ...} outs(%e : ...) {
        ^bb0(%out: f32):
          %in = tensor.extract %s[] : tensor<f32>
    """
    apply_greedily(root, scalar_operands)
