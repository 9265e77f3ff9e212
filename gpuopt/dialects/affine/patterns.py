"""The affine dialect's canonical patterns."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import arith
from gpuopt.dialects.affine import Access, Apply, DelinearizeIndex, If, LinearizeIndex, MinMax
from gpuopt.dialects.affine.compose import Applied, Inputs, canonicalize, compose
from gpuopt.dialects.affine.counter_bounds import simplify_in_loops
from gpuopt.dialects.affine.ops.indices import MapOp
from gpuopt.interfaces.flow import inline_body
from gpuopt.interfaces.views import Index, known, with_constants
from gpuopt.ir import DYNAMIC, AffineConstant, AffineExpr, AffineMap, Op, Replacement, Rewriter, Rules, Value
from gpuopt.ir.builtin.flattening import ONE, ZERO, is_pure, linear_form
from gpuopt.ir.verify.dominance import Dominance

patterns = Rules()


def _simpler(map: AffineMap, values: list[Value]) -> Applied | None:
    new_map, new_values = compose(map, values)
    if new_map is not map or new_values != values:
        new_map, new_values = canonicalize(new_map, new_values)
    new_map = simplify_in_loops(new_map, new_values)
    return None if new_map is map and new_values == values else (new_map, new_values)


@patterns.on(Access)
def simplify_subscripts(op: Access, rw: Rewriter) -> Op | None:
    _, map, indices = op.parts
    found = _simpler(map, indices)
    if found is None:
        return None
    new_map, new_indices = found
    others = op.operands[: op.memref_position + 1]
    properties = {name: attr for name, attr in op.attrs.items if name in op.declaration.property_names}
    return op.create(others + new_indices, op.result_types, properties | {"map": new_map})


@patterns.on(MinMax)
def apply_only_result(op: MinMax, rw: Rewriter) -> Op | None:
    return Apply(op.map, op.operands) if len(op.map.results) == 1 else None


@patterns.on(MinMax)
def drop_repeated_results(op: MinMax, rw: Rewriter) -> Op | None:
    map = op.map.with_results(dict.fromkeys(op.map.results))
    return None if map is op.map else type(op)(map, op.operands)


@patterns.on(MinMax)
def merge_nested_extremes(op: MinMax, rw: Rewriter) -> Op | None:
    pairs = zip(op.map.inputs, op.operands, strict=True)
    nested = {each: value.op for each, value in pairs if isinstance(value.op, type(op))}
    if nested.keys().isdisjoint(op.map.results):
        return None
    inputs = Inputs(op.map, op.operands)
    results = [expr for expr in op.map.results if expr not in nested]
    for inner in [nested[expr] for expr in op.map.results if expr in nested]:
        results += inputs.adopt(inner.map, inner.operands)
    return type(op)(*inputs.applied(results))


@patterns.on(MapOp)
def simplify_map_and_operands(op: MapOp, rw: Rewriter) -> Op | None:
    found = _simpler(op.map, op.operands)
    return found and type(op)(*found)


@patterns.on(MinMax)
def sort_results(op: MinMax, rw: Rewriter) -> Op | None:
    """Order linear results by their factors, so that equal ops look alike."""
    terms, rows = (*op.map.inputs, ONE), []
    for expr in op.map.results:
        if not is_pure(expr) or (form := linear_form(expr)) is None:
            return None
        rows.append([form.get(term, 0) for term in terms])
    if rows == sorted(rows):
        return None
    results = [sum([term * factor for term, factor in zip(terms, row, strict=True)], ZERO) for row in sorted(rows)]
    return type(op)(op.map.with_results(results), op.operands)


@patterns.on(If)
def remove_dead_else(op: If, rw: Rewriter) -> bool:
    block = op.else_region.first
    if op.results or block is None or block.first is not block.last:
        return False
    rw.erase_block(block)
    rw.changed(op)
    return True


@patterns.on(If)
def take_certain_branch(op: If, rw: Rewriter) -> Replacement | None:
    """The set is `0 == 0` or `1 == 0`."""
    condition = op.condition
    if condition.equalities != (True,) or condition.constraints[0] not in (ZERO, ONE):
        return None
    region = op.then_region if condition.constraints[0] is ZERO else op.else_region
    return () if region.is_empty else inline_body(rw, region, op)


def _disjoint_source(op: DelinearizeIndex) -> LinearizeIndex | None:
    source = op.linear_index.op
    return source if isinstance(source, LinearizeIndex) and source.disjoint else None


def _leading_digits(rw: Rewriter, op: DelinearizeIndex, source: LinearizeIndex, ours: int, theirs: int) -> list[Value]:
    """The results of `op` but for its last `ours`, from the digits of `source` but for its last `theirs`."""
    linear = rw(LinearizeIndex.build(source.multi_index[:-theirs], source.basis[:-theirs], True))
    return list(rw.insert(DelinearizeIndex.build(linear, op.basis[:-ours])).results)


@patterns.on(DelinearizeIndex)
def reuse_last_digits(op: DelinearizeIndex, rw: Rewriter) -> Replacement | None:
    """Where the basis ends like that of the index's linearization, the digits are that one's."""
    source = _disjoint_source(op)
    if source is None:
        return None
    count = 0
    for ours, theirs in zip(reversed(op.basis), reversed(source.basis), strict=False):
        if ours is None or ours != theirs:
            break
        count += 1
    if not count:
        return None
    if op.basis == source.basis:
        return source.multi_index
    return [*_leading_digits(rw, op, source, count, count), *source.multi_index[-count:]]


@patterns.on(DelinearizeIndex)
def drop_unit_sizes(op: DelinearizeIndex, rw: Rewriter) -> Replacement | None:
    units = [size is not None and known(size) == 1 for size in op.basis]
    if not any(units):
        return None
    zero = rw(arith.index_constant(0))
    basis = [size for size, is_unit in zip(op.basis, units, strict=True) if not is_unit]
    digits = iter(rw.insert(DelinearizeIndex.build(op.linear_index, basis)).results if basis else ())
    return [zero if is_unit else next(digits) for is_unit in units]


@patterns.on(DelinearizeIndex)
def split_last_digit(op: DelinearizeIndex, rw: Rewriter) -> Replacement | None:
    """The last digit of the index's linearization holds several of these digits."""
    source = _disjoint_source(op)
    if source is None or not source.static_basis:
        return None
    last_size, product = source.static_basis[-1], 1
    for count, size in enumerate(reversed(op.static_basis), 1):
        if size == DYNAMIC:
            return None
        product *= size
        if product == last_size and count > 1:
            leading = _leading_digits(rw, op, source, count, 1)
            return [*leading, *rw.insert(DelinearizeIndex.build(source.multi_index[-1], op.basis[-count:])).results]
        if product >= last_size:
            return None
    return None


def _product(rw: Rewriter, sizes: Sequence[Index | None]) -> Index | None:
    """None if one of the sizes is left out."""
    given = [size for size in sizes if size is not None]
    if len(given) < len(sizes):
        return None
    inputs = Inputs()
    product: AffineExpr = ONE
    for size in with_constants(given):
        product *= inputs.add(size, as_symbol=True) if isinstance(size, Value) else size
    return product.value if isinstance(product, AffineConstant) else rw(Apply(*inputs.applied([product])))


def _run_length(op: LinearizeIndex, start: int, source: DelinearizeIndex) -> int:
    """How many digits from `start` on are consecutive results of `source`, with the same sizes."""
    first = op.multi_index[start].index
    ours, theirs = op.basis[start:], source.basis[first:]
    # The outermost size may differ if it cannot matter, or if `disjoint` vouches for it.
    may_differ = first == 0 and (start == 0 or (op.disjoint and theirs[0] is None))
    if ours[0] != theirs[0] and not may_differ:
        return 0
    if isinstance(ours[0], Value) and not Dominance().dominates(ours[0], source):
        return 0
    length = 1
    while length < min(len(ours), len(theirs)):
        if op.multi_index[start + length] is not source.results[first + length] or ours[length] != theirs[length]:
            break
        length += 1
    return length


@patterns.on(LinearizeIndex)
def rejoin_digits(op: LinearizeIndex, rw: Rewriter) -> bool:
    """Digits that were split only to be joined again become one."""
    digits: list[Value] = []
    basis: list[Index | None] = []
    resplit: dict[DelinearizeIndex, list[Value]] = {}
    start = 0
    while start < len(op.multi_index):
        digit, size = op.multi_index[start], op.basis[start]
        source = digit.op
        length = _run_length(op, start, source) if isinstance(source, DelinearizeIndex) and source not in resplit else 0
        if isinstance(source, DelinearizeIndex) and length > 1:
            sizes, first = op.basis[start : start + length], digit.index
            size = _product(rw.move_before(source), sizes)
            digit, resplit[source] = source.linear_index, []
            if length < len(source.results):
                coarse = [*source.basis[:first], size, *source.basis[first + length :]]
                parts = rw.insert(DelinearizeIndex.build(source.linear_index, coarse)).results
                digit = parts[first]
                fine = rw.insert(DelinearizeIndex.build(digit, sizes)).results
                resplit[source] = [*parts[:first], *fine, *parts[first + 1 :]]
        digits.append(digit)
        basis.append(size)
        start += max(length, 1)
    if resplit:
        rw.move_before(op).replace(op, LinearizeIndex.build(digits, basis, op.disjoint))
    for source, values in resplit.items():
        if values:
            rw.replace(source, values)
    return bool(resplit)


@patterns.on(LinearizeIndex)
def drop_leading_zero(op: LinearizeIndex, rw: Rewriter) -> Replacement | None:
    if not op.multi_index or op.multi_index[0].const != 0:
        return None
    return LinearizeIndex.build(op.multi_index[1:], op.basis[1:], op.disjoint)


@patterns.on(LinearizeIndex)
def drop_unit_digits(op: LinearizeIndex, rw: Rewriter) -> Replacement | None:
    """A digit of size one is zero, if it is known to be in range."""
    digits, basis = [], []
    for digit, size in zip(op.multi_index, op.basis, strict=True):
        is_unit = size is not None and known(size) == 1
        is_in_range = op.disjoint or digit.const == 0
        if not (is_unit and is_in_range):
            digits.append(digit)
            basis.append(size)
    return LinearizeIndex.build(digits, basis, op.disjoint) if len(digits) < len(op.multi_index) else None
