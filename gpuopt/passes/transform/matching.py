"""The meanings of `transform.match.structured`, and of the predicates in it."""

from __future__ import annotations

from collections.abc import Iterable

from gpuopt.dialects import linalg
from gpuopt.dialects.linalg.dimensions import contraction_dims, convolution_dims, is_contraction_body
from gpuopt.dialects.linalg.indexing import is_permutation
from gpuopt.dialects.transform.ops import matchers
from gpuopt.dialects.transform.types import sort_of
from gpuopt.dialects.vector.maps import is_projected_permutation
from gpuopt.interfaces.effects import is_effect_free
from gpuopt.ir import IntegerAttr, element_of, i64
from gpuopt.passes.transform.failures import Silenceable
from gpuopt.passes.transform.meanings import Outcome, State, failure, meaning
from gpuopt.passes.transform.navigation import chosen_positions
from gpuopt.passes.transform.parameters import op_to_match


def _numbers(numbers: Iterable[int]) -> list[IntegerAttr]:
    return [IntegerAttr(number, i64) for number in numbers]


def _matched(op: matchers.Predicate | matchers.MatchStructured, state: State) -> linalg.Structured:
    target = op_to_match(op, op.handle, state)
    if not isinstance(target, linalg.Structured):
        raise failure(op, "expected a Linalg op")
    return target


@meaning(matchers.MatchStructured)
def match_structured(op: matchers.MatchStructured, state: State) -> Outcome:
    try:
        return state.run_block(op.body.entry, [[_matched(op, state)]])
    except Silenceable:
        if op.failures != "suppress":
            raise
        return None


def _is_reduction(target: linalg.Structured, number: int) -> bool:
    """Whether just one op stands between the element of that init and its new value."""
    if not 0 <= number < len(target.inits):
        return False
    carried, total = target.body.args[len(target.inputs) + number], target.yielded[number]
    is_single = carried.use_count == total.use_count == 1
    return is_single and total.op is not None and carried in total.op.operands and is_effect_free(total.op)


def _is_elementwise(target: linalg.Structured) -> bool:
    maps = target.indexing_maps
    is_plain = all(map(is_projected_permutation, maps)) and all(map(is_permutation, maps[len(target.inputs) :]))
    return target.is_all_parallel and is_plain and all(map(is_effect_free, target.body.ops[:-1]))


@meaning(matchers.MatchBody)
def match_body(op: matchers.MatchBody, state: State) -> None:
    target, names = _matched(op, state), op.contraction
    if op.reduction_position is not None and not _is_reduction(target, op.reduction_position):
        raise failure(op, "could not match reduction")
    if op.passthrough and [*target.yielded] != target.body.args[: len(target.inputs)]:
        raise failure(op, "not a passthrough")
    if op.elementwise and not _is_elementwise(target):
        raise failure(op, "not elementwise")
    if names and not is_contraction_body(target.body, lambda *ops: [each.name for each in ops] == [*names]):
        raise failure(op, f"contraction: expected '{names[1]}' of the init and '{names[0]}' of the inputs")


@meaning(matchers.ClassifyContractionDims, matchers.ClassifyConvolutionDims)
def classify(op: matchers.Predicate, state: State) -> Outcome:
    is_contraction = isinstance(op, matchers.ClassifyContractionDims)
    dims = (contraction_dims if is_contraction else convolution_dims)(_matched(op, state))
    if dims is None:
        raise failure(op, f"could not infer {'contraction' if is_contraction else 'convolution'} dimensions")
    return list(map(_numbers, dims))


@meaning(matchers.MatchDim)
def match_dim(op: matchers.MatchDim, state: State) -> Outcome:
    target = _matched(op, state)
    loops = chosen_positions(op, len(target.iterator_types), target)
    wanted = "parallel" if op.parallel else "reduction"
    for loop in loops:
        if (op.parallel or op.reduction) and target.iterator_types[loop] != wanted:
            raise failure(op, f"expects dimension #{loop} to be {wanted}")
    return _numbers([target.static_loop_ranges[loop] for loop in loops])


@meaning(matchers.MatchInput, matchers.MatchInit)
def match_operand(op: matchers.MatchOperand, state: State) -> Outcome:
    target = _matched(op, state)
    if isinstance(op, matchers.MatchInput):
        noun, span = "input", range(len(target.inputs))
    else:
        noun, span = "output(init)", target.init_span()
    sort = sort_of(op.out.type) if op.out else "values"
    found: list[Outcome] = []
    for position in chosen_positions(op, len(span), target):
        value, map = target.operands[span[position]], target.indexing_maps[span[position]]
        if op.permutation and not is_permutation(map):
            raise failure(op, f"the indexing map for {noun} #{position} is not a permutation")
        if op.projected_permutation and not is_projected_permutation(map):
            raise failure(op, f"the indexing map for {noun} #{position} is not a projected permutation")
        if sort != "ops":
            found.append(map if sort == "params" else value)
        elif value.op is None:
            raise failure(op, f"{noun} #{position} is not produced by an operation")
        else:
            found.append(value.op)
    return found


@meaning(matchers.NumInputs, matchers.NumInits, matchers.Rank)
def count(op: matchers.Count, state: State) -> Outcome:
    target = _matched(op, state)
    counted = {matchers.NumInputs: target.inputs, matchers.NumInits: target.inits, matchers.Rank: target.iterator_types}
    return _numbers([len(counted[type(op)])])


@meaning(matchers.MatchResult)
def match_result(op: matchers.MatchResult, state: State) -> Outcome:
    results = _matched(op, state).results
    if not -len(results) <= op.position < len(results):
        raise failure(op, f"position {op.position} overflows the number of results(ints) of the payload operation")
    value = results[op.position]
    if not op.any_user and not op.single_user:
        return value
    if not value.is_used:
        raise failure(op, f"no users of the result #{op.position}")
    if op.single_user and value.use_count > 1:
        raise failure(op, "more than one result user with single user requested")
    return value.users[0]


@meaning(matchers.ElementalBitwidth)
def elemental_bitwidth(op: matchers.ElementalBitwidth, state: State) -> Outcome:
    values = state.values(op.handle)
    if len(values) != 1:
        raise op.plain_error("SingleValueMatchOpTrait requires the value handle to point to a single payload value")
    width = getattr(element_of(values[0].type), "width", None)
    if width is None:
        raise failure(op, f"unsupported type for bitwidth extraction: '{values[0].type}'")
    return _numbers([width])
