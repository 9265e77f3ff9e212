"""Moves the layouts of memrefs into the subscripts that access them."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator

from gpuopt.dialects import arith, memref
from gpuopt.dialects.affine.compose import apply_each
from gpuopt.dialects.arith.ops.arithmetic import as_value
from gpuopt.dialects.memref.ops.allocation import ranked
from gpuopt.interfaces.calls import CallLike
from gpuopt.interfaces.functions import Function
from gpuopt.interfaces.normalization import NORMALIZABLE, Normalizable
from gpuopt.interfaces.views import mixed
from gpuopt.ir import DYNAMIC, RETURN_LIKE, AffineMap, Builder, MemRefType, Op, Type, Value, hint, symbols
from gpuopt.passes.memref.layouts import dynamic_size, layout_map, normalized_type


def normalize_memrefs(module: Op) -> None:
    """Give memrefs the identity layout, and apply their old layouts in each load and store.

        %a = memref.alloc() : memref<16xf32, affine_map<(d0) -> (d0 floordiv 4, d0 mod 4)>>
        %0 = affine.load %a[%i]

    becomes

        %a = memref.alloc() : memref<4x4xf32>
        %0 = affine.load %a[%i floordiv 4, %i mod 4]

    Signatures and calls change too. A memref that any other op uses keeps its layout, with a hint.
    """
    survey = _Survey(module)
    for value in survey.values:
        if type := survey.new_type(value, value.type):
            _normalize(value, type)
    for function in survey.functions:
        old = function.function_type
        inputs = [survey.new_type((function, "in", at), type) or type for at, type in enumerate(old.inputs)]
        results = [survey.new_type((function, "out", at), type) or type for at, type in enumerate(old.results)]
        function.set_signature(inputs, results)


def _model(op: Op | None) -> Normalizable[Op] | None:
    kind = NORMALIZABLE.of(op) if op else None
    return kind(op) if kind else None


def _has_layout(type: Type) -> bool:
    return isinstance(type, MemRefType) and not type.has_identity_layout


class _Groups:
    """Disjoint sets, of which some are marked."""

    def __init__(self) -> None:
        self.parents: dict[Hashable, Hashable] = {}
        self.marks: set[Hashable] = set()

    def _leader(self, member: Hashable) -> Hashable:
        while (parent := self.parents.get(member, member)) != member:
            grandparent = self.parents.get(parent, parent)
            self.parents[member] = grandparent  # which halves the path for the next time
            member = grandparent
        return member

    def join(self, first: Hashable, second: Hashable) -> None:
        first, second = self._leader(first), self._leader(second)
        self.parents[first] = second
        if first in self.marks:
            self.marks.add(second)

    def mark(self, member: Hashable) -> None:
        self.marks.add(self._leader(member))

    def is_marked(self, member: Hashable) -> bool:
        return self._leader(member) in self.marks


class _Survey:
    """Finds the memrefs that must keep their layouts.

    Those that must have one type are a group: values, and places in signatures, as `(function, "in", 0)`.
    Functions that call each other are `linked`. As in mlir-opt, an op with no model keeps the layouts in all of them.
    """

    def __init__(self, module: Op) -> None:
        self.functions = [function for function in module.find(Function) if _model(function)]
        self.values: list[Value] = []
        self.kept, self.linked = _Groups(), _Groups()
        self.owners: dict[Hashable, Function] = {}
        for function in self.functions:
            self._visit(function)
        for user, symbol in symbols.symbol_uses(module):
            named = symbols.lookup(user, symbol)
            if isinstance(named, Function) and not (isinstance(user, CallLike) and _model(user)):
                self._keep_signature(named)
        for member, function in self.owners.items():
            if self.linked.is_marked(function):
                self.kept.mark(member)

    def new_type(self, member: Hashable, type: Type) -> MemRefType | None:
        return None if self.kept.is_marked(member) else normalized_type(type)

    def _keep_signature(self, function: Function) -> None:
        for side, types in ("in", function.function_type.inputs), ("out", function.function_type.results):
            for at in range(len(types)):
                self.kept.mark((function, side, at))

    def _tie(self, values: Iterable[Value], owner: Op, side: str) -> None:
        for at, value in enumerate(values):
            if _has_layout(value.type):
                self.kept.join(value, (owner, side, at))

    def _visit(self, function: Function) -> None:
        if function.is_declaration:
            return
        self._tie(function.body.args, function, "in")
        for op in function.body.walk():
            if not _model(op):
                continue
            if isinstance(op, CallLike) and (callee := op.resolve()):
                self.linked.join(function, callee)
                self._tie(op.call_arguments, callee, "in")
                self._tie(op.results, callee, "out")
            elif op.regions:
                self._tie(op.results, op, "out")
            elif op.traits & RETURN_LIKE and op.parent_op:
                self._tie(op.operands, op.parent_op, "out")
        for value in _values_in(function):
            if _has_layout(value.type):
                self.values.append(value)
                self.owners[value] = function
                self._check(value, function)

    def _check(self, value: Value, function: Function) -> None:
        maker = _model(value.op)
        is_parameter = value.op is None and value.block is function.body.entry
        if not is_parameter and not (maker and maker.can_retype(value)):
            self.kept.mark(value)
        is_new_here = is_parameter or (maker is not None and isinstance(value.op, (memref.AllocLike, CallLike)))
        for user in value.users:
            model = _model(user)
            if model and model.can_follow(value):
                continue
            self.kept.mark(value)
            if is_new_here and not model:
                self.linked.mark(function)
            if normalized_type(value.type):
                hint(user.loc, f"'{value.type}' keeps its layout, because '{user.name}' depends on it")


def _values_in(function: Op) -> Iterator[Value]:
    for op in function.walk():
        yield from op.results
        for region in op.regions:
            for block in region.blocks:
                yield from block.args


def _normalize(value: Value, type: MemRefType) -> None:
    old, maker = ranked(value), value.op
    layout = layout_map(old)
    assert layout
    for user in value.users:
        if model := _model(user):
            model.follow(layout)
    if isinstance(maker, memref.ReinterpretCast):
        b = Builder(maker.loc).move_before(maker)
        for size in old.shape:  # mlir-opt leaves the greatest indices behind
            b(arith.index_constant(size - 1))
        strides, _ = type.strides_and_offset or ((), 0)
        value.replace_uses(b(memref.ReinterpretCast.of(maker.source, 0, type.shape, strides, type)))
        maker.erase()
        return
    if isinstance(maker, memref.AllocLike):
        maker.symbol_operands, maker.dynamic_sizes = [], _new_sizes(maker, layout, type)
    value.type = type


def _new_sizes(op: memref.AllocLike, layout: AffineMap, type: MemRefType) -> list[Value]:
    if type.is_static:
        return []
    b = Builder(op.loc).move_before(op)
    sizes = [as_value(b, size) for size in mixed(op.dynamic_sizes, ranked(op.out).shape)]
    counts = [dynamic_size(expr) for expr, size in zip(layout.results, type.shape, strict=True) if size == DYNAMIC]
    return apply_each(b, layout.with_results([count for count in counts if count is not None]), sizes)
