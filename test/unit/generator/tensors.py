"""Statements on tensors, which they make themselves, and of which they share only numbers."""

from generator.values import listed, typed
from generator.writer import braced, statement

_SIZE, _PART_SIZE = 6, 2
_WHOLE, _PART, _VECTOR = f"tensor<{_SIZE}xi32>", f"tensor<{_PART_SIZE}xi32>", f"vector<{_PART_SIZE}xi32>"


def _element(w, tensor, index):
    return w.op(f"tensor.extract {tensor}[{index}] : {tensor.type}", "i32")


def _update_slice(w, tensor, offset, term):
    place = f"[{offset}] [{_PART_SIZE}] [1]"
    part, index = w.op(f"tensor.extract_slice {tensor}{place} : {_WHOLE} to {_PART}", _PART), w.below(_PART_SIZE)
    new = w.apply("arith.addi", w.apply("arith.muli", _element(w, part, index), 3), term)
    part = w.op(f"tensor.insert {new} into {part}[{index}] : {_PART}", _PART)
    return w.op(f"tensor.insert_slice {part} into {tensor}{place} : {_PART} into {_WHOLE}", _WHOLE)


def _update_vector(w, tensor, offset, term):
    place, padding = f"{tensor}[{w.index(offset) if isinstance(offset, int) else offset}]", w.constant("i32")
    old = w.op(f"vector.transfer_read {place}, {padding} {{in_bounds = [true]}} : {_WHOLE}, {_VECTOR}", _VECTOR)
    new = w.apply("arith.addi", w.apply("arith.muli", old, 3), w.convert("vector.broadcast", term, _VECTOR))
    return w.op(f"vector.transfer_write {new}, {place} {{in_bounds = [true]}} : {_VECTOR}, {_WHOLE}", _WHOLE)


@statement()
def updates_in_a_loop(w):
    """Each iteration changes a part or two of a tensor. They may overlap, and may move with the iteration."""
    start = w.op(f"tensor.from_elements {listed(w.value('i32') for _ in range(_SIZE))} : {_WHOLE}", _WHOLE)
    last_offset = _SIZE - _PART_SIZE
    variable, carried = w.fresh("index", last_offset), w.fresh(_WHOLE)
    offsets = [*range(last_offset + 1), w.below(last_offset + 1), variable]
    with w.scope() as lines:
        tensor = carried
        for _ in range(w.between(1, 2)):
            update = w.pick([_update_slice, _update_slice, _update_vector])
            tensor = update(w, tensor, w.pick(offsets), w.resized(variable, "i32"))
        w.op(f"scf.yield {typed([tensor])}")
    header = f"scf.for {variable} = {w.index(0)} to {w.below(last_offset + 1)} step {w.index(1)}"
    result = w.op(f"{header} iter_args({carried} = {start}) -> {_WHOLE} {braced(lines)}", _WHOLE)
    return [_element(w, result, w.index(position)) for position in range(_SIZE)]
