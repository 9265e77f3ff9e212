"""Ops that combine elements: products, contractions, reductions and scans."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.arith.attributes import FASTMATH, FASTMATH_SYNTAX
from gpuopt.dialects.vector.attributes import COMBINING_KIND, ITERATOR_TYPE
from gpuopt.dialects.vector.kinds import (
    RANKED_VECTOR,
    Dim,
    as_vector,
    can_combine,
    dims_of,
    mask_like,
    rank_of,
    require,
    require_same_element,
    vector_of,
    vector_or_scalar,
)
from gpuopt.dialects.vector.maps import is_projected_permutation, picked_dims
from gpuopt.dialects.vector.ops.masks import Maskable
from gpuopt.ir import (
    ELEMENTWISE,
    PURE,
    AffineMap,
    ArrayAttr,
    Attribute,
    DictAttr,
    IntegerType,
    Op,
    Parser,
    Printer,
    Result,
    StringAttr,
    Value,
    VectorType,
    element_of,
    i1,
    operand,
    optional_operand,
    prop,
    result,
    types_text,
)
from gpuopt.ir.builtin.attributes import entries_text
from gpuopt.ir.builtin.types import vector_shape
from gpuopt.ir.constraints import FLOAT, VECTOR, container_of
from gpuopt.ir.properties import AFFINE_MAP, BOOL, I64, I64_ARRAY, ArrayOf

_TRAITS = "indexing_maps", "iterator_types", "kind"


class FMA(Op, name="vector.fma", traits=PURE | ELEMENTWISE):
    """`a * b + c` for each element, rounded once."""

    lhs: Value = operand(container_of(VectorType, "vector", FLOAT))
    rhs: Value = operand(like="lhs")
    acc: Value = operand(like="lhs")
    out: Result = result(like="lhs")
    syntax = "$lhs `,` $rhs `,` $acc attr-dict `:` type($lhs)"


def _iterator_attr(p: Parser, given: Attribute) -> Attribute:
    """The custom form writes iterator types as strings."""
    if not isinstance(given, StringAttr):
        return given
    if given.value not in ITERATOR_TYPE.numbers:
        raise p.error(f"unexpected iterator_type ({given.value})", p.op_start)
    return ITERATOR_TYPE.encode(given.value)


class Contraction(Maskable, name="vector.contract", traits=PURE):
    """Sums products of `lhs` and `rhs` into `acc`. A map for each says which loops index it."""

    lhs: Value = operand(RANKED_VECTOR)
    rhs: Value = operand(RANKED_VECTOR)
    acc: Value = operand()
    indexing_maps: Sequence[AffineMap] = prop(ArrayOf(AFFINE_MAP, "array attribute"))
    iterator_types: Sequence[str] = prop(ArrayOf(ITERATOR_TYPE, "Iterator type should be an enum."))
    out: Result = result()
    kind: str = prop(COMBINING_KIND, default="add")

    @classmethod
    def parse(cls, p: Parser) -> Op:
        start, given = p.pos, p.attribute()
        if not isinstance(given, DictAttr):
            raise p.error("invalid kind of attribute specified", start)
        uses = p.operands()
        attrs = {**dict(given.items), **p.attr_dict()}
        p.expect(":")
        types = p.types()[:2]  # mlir-opt lets a third type pass
        p.expect("into")
        types.append(p.type())
        values = p.resolve_all(uses, types, start)
        iterators = attrs.get("iterator_types")
        if not isinstance(iterators, ArrayAttr):
            raise p.error('expected "iterator_types" array attribute', start)
        attrs["iterator_types"] = ArrayAttr(tuple([_iterator_attr(p, each) for each in iterators.items]))
        return cls.create(values, types[-1:], attrs)

    def print(self, p: Printer) -> None:
        iterators = ArrayAttr(tuple(map(StringAttr, self.iterator_types)))
        shown = {**dict(self.attrs.items), "iterator_types": iterators}
        p.write(f" {entries_text([(key, shown[key]) for key in _TRAITS])} {p.names(self.operands)}")
        p.attr_dict(self, _TRAITS)
        p.write(f" : {types_text(self.operand_types[:2])} into {self.out.type.text}")

    def loop_dims(self) -> dict[int, Dim]:
        """The extent of each loop that `lhs` or `rhs` has."""
        found: dict[int, Dim] = {}
        lhs_map, rhs_map = self.indexing_maps[:2]
        for value, map in (self.rhs, rhs_map), (self.lhs, lhs_map):
            found.update(zip(picked_dims(map), dims_of(value.type), strict=True))
        return found

    @property
    def has_uniform_loops(self) -> bool:
        """Whether the operands agree on which loops are scalable, which mlir-opt's verifier does not ask."""
        extents = self.loop_dims()
        pairs = zip(self.operands, self.indexing_maps, strict=True)
        return all(dims_of(value.type) == [extents[loop] for loop in picked_dims(map)] for value, map in pairs)

    def expected_mask_type(self) -> VectorType:
        return vector_of([dim for _, dim in sorted(self.loop_dims().items())], i1)

    def verify(self) -> None:
        element = element_of(self.lhs.type)
        require(self, element is element_of(self.rhs.type), "lhs and rhs have same element type")
        require_same_element(self, "third operand acc", 2)
        if isinstance(element, IntegerType) and element.sign:
            raise self.error("only supports signless integer types")
        self._verify_maps()
        self._verify_shapes()
        if not can_combine(self.kind, element_of(self.out.type)):
            raise self.error("unsupported contraction type")

    def _verify_maps(self) -> None:
        if len(self.indexing_maps) != 3:
            raise self.error("expected an indexing map for each vector operand")
        loops = len(self.iterator_types)
        for number, (map, value) in enumerate(zip(self.indexing_maps, self.operands, strict=True)):
            expected = f"expected indexing map {number} to"
            if map.num_symbols:
                raise self.error(f"{expected} have no symbols")
            if map.num_dims != loops:
                raise self.error(f"{expected} have {loops} number of inputs")
            if len(map.results) != rank_of(value.type):
                raise self.error(f"{expected} have {rank_of(value.type)} number of outputs")
            if not is_projected_permutation(map):
                raise self.error(f"{expected} be a projected permutation of its inputs")

    def _verify_shapes(self) -> None:
        lhs, rhs = (
            dict(zip(picked_dims(map), vector_shape(value.type), strict=True))
            for map, value in zip(self.indexing_maps, (self.lhs, self.rhs), strict=False)
        )
        shared, iterators = lhs.keys() & rhs.keys(), self.iterator_types
        contracted = {loop for loop in shared if iterators[loop] == "reduction"}
        if not contracted:
            raise self.error("expected at least one contracting dimension pair")
        for what, loops in (("contracting", contracted), ("batch", shared)):
            if any(lhs[loop] != rhs[loop] for loop in loops):
                raise self.error(f"invalid {what} dimension map")
        types = self.acc.type, self.out.type
        kept = (lhs.keys() | rhs.keys()) - contracted
        if any(isinstance(type, VectorType) != bool(kept) for type in types):
            raise self.error("invalid accumulator/result vector shape")
        dims = self.loop_dims()
        if len(dims) != len(iterators):
            raise self.error("expected all dimensions to be either a LHS or a RHS dimension")
        if kept:
            sizes = tuple([dims[loop][0] for loop in picked_dims(self.indexing_maps[2])])
            out = as_vector(self.out.type)
            wanted = VectorType(sizes, out.element, out.scalable if out.rank == len(sizes) else ())
            if types != (wanted, wanted):
                raise self.error(f"invalid accumulator/result vector shape, expected: '{wanted}'")


class Reduction(Maskable, name="vector.reduction", traits=PURE):
    """Combines all elements of a row, and `acc` if there is one."""

    kind: str = prop(COMBINING_KIND)
    vector: Value = operand(VECTOR)
    acc: Value | None = optional_operand(like="out", checked=False)
    out: Result = result()
    fastmath: frozenset[str] = prop(FASTMATH, default="none")
    syntax = f"$kind `,` $vector (`,` $acc^)? {FASTMATH_SYNTAX} attr-dict `:` type($vector) `into` type($out)"

    def expected_mask_type(self) -> VectorType:
        return mask_like(self.vector.type)

    def verify(self) -> None:
        require_same_element(self, "source operand")
        require(self, self.acc is None or self.acc.type is self.out.type, "dest and acc have the same type")
        if (rank := rank_of(self.vector.type)) > 1:
            raise self.error(f"unsupported reduction rank: {rank}")
        if not can_combine(self.kind, self.out.type):
            raise self.error(f"unsupported reduction type ''{self.out.type}'' for kind '{self.kind}'")


class MultiDimReduction(Maskable, name="vector.multi_reduction", traits=PURE):
    """Combines the elements along some dimensions, and those with an accumulator."""

    kind: str = prop(COMBINING_KIND)
    source: Value = operand(RANKED_VECTOR)
    acc: Value = operand(like="out", says="all of {dest, acc} have same type")
    reduction_dims: Sequence[int] = prop(I64_ARRAY)
    out: Result = result()
    syntax = "$kind `,` $source `,` $acc attr-dict $reduction_dims `:` type($source) `to` type($out)"

    def expected_mask_type(self) -> VectorType:
        return mask_like(self.source.type)

    def verify(self) -> None:
        require_same_element(self, "source operand")
        source, out = self.source.type, self.out.type
        kept = [dim for position, dim in enumerate(dims_of(source)) if position not in self.reduction_dims]
        if out is not vector_or_scalar(kept, element_of(source)):
            raise self.error(f"destination type '{out}' is incompatible with source type '{source}'")


class OuterProduct(Maskable, name="vector.outerproduct", traits=PURE):
    """Each element of `lhs` times `rhs`, which is a row or a scalar, combined with `acc`."""

    lhs: Value = operand(RANKED_VECTOR)
    rhs: Value = operand()
    acc: Value | None = optional_operand(RANKED_VECTOR)
    out: Result = result(RANKED_VECTOR)
    kind: str = prop(COMBINING_KIND, default="add")

    @classmethod
    def parse(cls, p: Parser) -> Op:
        uses, attrs = p.operands(), p.attr_dict()
        lhs = p.colon_type()
        p.expect(",")
        rhs = p.type()
        if len(uses) < 2:
            raise p.error("expected at least 2 operands", p.op_start)
        if not isinstance(lhs, VectorType):
            raise p.error("expected vector type for operand #1", p.op_start)
        out = vector_of(dims_of(lhs)[:1] + dims_of(rhs)[:1], lhs.element)
        return cls.create(p.resolve_all(uses, [lhs, rhs, out][: len(uses)]), [out], attrs)

    def print(self, p: Printer) -> None:
        p.write(" " + p.names(self.operands))
        if self.acc:
            p.attr_dict(self)
        p.write(f" : {types_text(self.operand_types[:2])}")

    def expected_mask_type(self) -> VectorType:
        return mask_like(self.out.type)

    def verify(self) -> None:
        require_same_element(self, "lhs operand")
        require_same_element(self, "rhs operand", 1)
        lhs, rhs, out = as_vector(self.lhs.type), self.rhs.type, as_vector(self.out.type)
        rows = [lhs, rhs] if isinstance(rhs, VectorType) else [lhs]
        for number, row in enumerate(rows, 1):
            if row.rank != 1:
                raise self.error(f"expected 1-d vector for operand #{number}")
        if out.rank != len(rows):
            raise self.error(f"expected {len(rows)}-d vector result")
        for number, (row, size) in enumerate(zip(rows, out.shape, strict=True), 1):
            if row.shape[0] != size:
                raise self.error(f"expected #{number} operand dim to match result dim #{number}")
        if lhs.is_scalable and not rows[-1].is_scalable:
            raise self.error("expected either both or only #2 operand dim to be scalable")
        if self.acc and self.acc.type is not out:
            raise self.error("expected operand #3 of same type as result type")
        if not can_combine(self.kind, out.element):
            raise self.error("unsupported outerproduct type")


class Scan(Op, name="vector.scan", traits=PURE):
    """Running totals along one dimension, and the last of them."""

    kind: str = prop(COMBINING_KIND)
    source: Value = operand(RANKED_VECTOR)
    initial_value: Value = operand(VECTOR)
    reduction_dim: int = prop(I64)
    inclusive: bool = prop(BOOL)
    dest: Result = result(like="source", hint="dest")
    accumulated_value: Result = result(like="initial_value", hint="accumulated_value")
    syntax = "$kind `,` $source `,` $initial_value attr-dict `:` type($source) `,` type($initial_value)"

    def verify(self) -> None:
        source = as_vector(self.source.type)
        initial = as_vector(self.initial_value.type)
        dim = self.reduction_dim
        if not 0 <= dim < source.rank:
            raise self.error(f"reduction dimension {dim} has to be less than {source.rank}")
        if initial.rank != source.rank - 1:
            raise self.error(f"initial value rank {initial.rank} has to be equal to {source.rank - 1}")
        if initial.shape != source.shape[:dim] + source.shape[dim + 1 :]:
            raise self.error("incompatible input/initial value shapes")
        if not can_combine(self.kind, source.element):
            raise self.error(f"unsupported reduction type '{source.element}' for kind '{self.kind}'")
