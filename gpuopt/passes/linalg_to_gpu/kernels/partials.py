"""The reductions that several threads can share: what each keeps of its terms, and how those parts are combined."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence

from gpuopt.dialects import arith
from gpuopt.dialects.linalg.reductions import KINDS, Fold, neutral_number
from gpuopt.interfaces.views import Index
from gpuopt.ir import FloatType, IntegerType, Op, Type, Value, bf16, f16, f32, f64
from gpuopt.passes.linalg_to_gpu.kernels.code import Code
from gpuopt.passes.linalg_to_gpu.kernels.nest import Nest, Point

Part = Sequence[Value]

_MOST_INITS = 16  # of 8 bytes for each thread, which then fit any GPU's shared memory

# By the first two letters of the predicate that says that a key beats the best so far.
_FLOAT_EXTREMES = {"og": arith.MaximumF, "ug": arith.MaximumF, "ol": arith.MinimumF, "ul": arith.MinimumF}
_INTEGER_EXTREMES = {"sg": arith.MaxSI, "ug": arith.MaxUI, "sl": arith.MinSI, "ul": arith.MinUI}


def _neutral(joining: type[Op], element: Type) -> arith.Constant:
    """A sum of floats starts at -0, which leaves even a total of -0 as it is."""
    return arith.constant(-0.0 if joining is arith.AddF else neutral_number(KINDS[joining], element), element)


def _is_plain(type: Type) -> bool:
    return type in (f16, bf16, f32, f64) or (isinstance(type, IntegerType) and type.width <= 64)


class Partials(ABC):
    """`point` has the parallel loops, and a term is a number that counts through `loops`."""

    def __init__(self, nest: Nest) -> None:
        self.nest = nest

    def loops(self, in_memory: list[int]) -> list[int]:
        """The ordered loops, given the order that suits the input."""
        return in_memory

    @abstractmethod
    def empty(self, code: Code, terms: Index) -> Part: ...

    @abstractmethod
    def add(self, code: Code, part: Part, point: Point, term: Index) -> Part:
        """Here `point` has all loops."""

    @abstractmethod
    def combined(self, code: Code, first: Part, second: Part) -> Part: ...

    @abstractmethod
    def results(self, code: Code, whole: Part, point: Point, terms: Index) -> Sequence[Value]: ...


class Totals(Partials):
    """Sums, products, extremes and bitwise reductions."""

    def empty(self, code: Code, terms: Index) -> Part:
        return [code(_neutral(type(op), term.type)) for op, term in self.nest.folds]

    def add(self, code: Code, part: Part, point: Point, term: Index) -> Part:
        return self.nest.accumulate(code, point, part)

    def combined(self, code: Code, first: Part, second: Part) -> Part:
        parts = zip(self.nest.folds, first, second, strict=True)
        return [code(fold.op.create([a, b], [a.type], fold.op.attrs)) for fold, a, b in parts]

    def results(self, code: Code, whole: Part, point: Point, terms: Index) -> Sequence[Value]:
        return self.combined(code, self.nest.load_inits(code, point), whole)


class Search(Partials):
    """An argmax or its kin: one init has the best key, and the others what went with that.

    A part is a key and its term. The body then runs for the term that wins, or for all in turn if there is a NaN.
    """

    def __init__(self, nest: Nest, best: int, key: Value, predicate: str, extreme: type[Op]) -> None:
        super().__init__(nest)
        self.best, self.key, self.extreme = best, key, extreme
        self.is_float = isinstance(key.type, FloatType)
        self.beats, self.takes_first = f"{predicate[:2]}t", predicate.endswith("t")

    def loops(self, in_memory: list[int]) -> list[int]:
        return self.nest.ordered  # which decide a tie

    def empty(self, code: Code, terms: Index) -> Part:
        return code(_neutral(self.extreme, self.key.type)), code.value(terms if self.takes_first else 0)

    def add(self, code: Code, part: Part, point: Point, term: Index) -> Part:
        return self.combined(code, part, (self.nest.evaluate(code, point, self.key), code.value(term)))

    def _extreme(self, code: Code, a: Value, b: Value) -> Value:
        return code(self.extreme.create([a, b], [a.type]))

    def combined(self, code: Code, first: Part, second: Part) -> Part:
        (a, at_a), (b, at_b) = first, second
        compare = arith.CmpF if self.is_float else arith.CmpI
        term = code(arith.MinUI(at_a, at_b) if self.takes_first else arith.MaxUI(at_a, at_b))
        term = code(arith.Select(code(compare(self.beats, a, b)), at_a, term))
        term = code(arith.Select(code(compare(self.beats, b, a)), at_b, term))
        return self._extreme(code, a, b), term

    def results(self, code: Code, whole: Part, point: Point, terms: Index) -> Sequence[Value]:
        def lap(term: Index, totals: Sequence[Value]) -> Sequence[Value]:
            return nest.accumulate(code, {**point, **nest.point(code, nest.ordered, term)}, totals)

        nest, (key, start) = self.nest, whole
        inits = nest.load_inits(code, point)
        stop = code.value(code.least(code.add(start, 1), terms))
        if self.is_float:
            has_nan = code(arith.CmpF("uno", key, inits[self.best]))
            start = code(arith.Select(has_nan, code.value(0), start))
            stop = code(arith.Select(has_nan, code.value(terms), stop))
        found = list(code.repeat((start, stop, 1), inits, lap))
        if self.is_float and isinstance(nest.op.yielded[self.best].op, self.extreme):
            found[self.best] = self._extreme(code, found[self.best], key)  # it tells apart zeros that tie
        return found


def _search_by(nest: Nest, test: arith.CmpF | arith.CmpI) -> Search | None:
    """If nothing but this comparison decides whether each init keeps its element or takes a new one."""
    olds, news = list(nest.op.body.args[nest.inits.start :]), nest.op.yielded
    key, old_best = test.operands
    predicate = test.predicate
    if key in olds:
        key, old_best, predicate = old_best, key, predicate.translate(str.maketrans("gl", "lg"))
    choices = [user for user in test.result.users if isinstance(user, arith.Select)]
    keeps_if_true = any(choice.true_value in olds for choice in choices)
    if keeps_if_true:
        predicate = predicate[:1] + predicate[1:].translate(str.maketrans("glte", "lget"))  # its opposite, but for NaNs
    extreme = (_FLOAT_EXTREMES if isinstance(test, arith.CmpF) else _INTEGER_EXTREMES).get(predicate[:2])
    if not extreme or key in olds or old_best not in olds or not _is_plain(key.type):
        return None
    selects = 0
    for old, new in zip(olds, news, strict=True):
        maker, is_best = new.op, old is old_best
        if maker is None or new.use_count != 1 or old.use_count != (2 if is_best else 1):
            return None
        if isinstance(maker, arith.Select):
            taken, kept = maker.true_value, maker.false_value
            if keeps_if_true:
                taken, kept = kept, taken
            if maker.condition is not test.result or kept is not old or (is_best and taken is not key):
                return None
            selects += 1
        elif not (is_best and isinstance(maker, extreme) and set(maker.operands) == {key, old}):
            return None
    return Search(nest, olds.index(old_best), key, predicate, extreme) if test.result.use_count == selects else None


def _may_regroup(fold: Fold) -> bool:
    """A promise that nothing overflows holds only for the terms in their order."""
    return type(fold.op) in KINDS and not getattr(fold.op, "overflow_flags", None) and _is_plain(fold.term.type)


def partials_of(nest: Nest) -> Partials | None:
    """None unless it is a reduction whose terms may be taken in any order."""
    if 0 < len(nest.folds) <= _MOST_INITS and all(map(_may_regroup, nest.folds)):
        return Totals(nest)
    if not (nest.ordered and nest.accumulates):
        return None
    searches = (_search_by(nest, op) for op in nest.op.body.ops if isinstance(op, (arith.CmpF, arith.CmpI)))
    return next(filter(None, searches), None)
