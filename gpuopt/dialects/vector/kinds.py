"""The type constraints that vector ops share, and arithmetic on vector types."""

from __future__ import annotations

from collections.abc import Iterable

from gpuopt.ir import FloatType, IndexType, IntegerType, Op, Type, VectorType, element_of, i1
from gpuopt.ir.constraints import VECTOR, Constraint, container_of

POISON_INDEX = -1  # a position or a shuffle index that yields poison


def ranked(vectors: Constraint) -> Constraint:
    """Those of `vectors` that have a dimension."""
    return Constraint(vectors.words, lambda t: rank_of(t) and vectors.holds(t)).among(VectorType)


def fixed(vectors: Constraint) -> Constraint:
    """Those of `vectors` that are not scalable."""

    def holds(type: Type) -> object:
        return isinstance(type, VectorType) and not type.is_scalable and vectors.holds(type)

    return Constraint("fixed-length " + vectors.words, holds).among(VectorType)


RANKED_VECTOR = ranked(VECTOR)
ANY_MASK = container_of(VectorType, "vector", i1)
MASK = ranked(ANY_MASK)

Dim = tuple[int, bool]  # a size, and whether it is scalable
UNIT_DIM: Dim = (1, False)


def as_vector(type: Type) -> VectorType:
    """A type that the verifier has found to be a vector."""
    assert isinstance(type, VectorType), type
    return type


def dims_of(type: Type) -> list[Dim]:
    """A scalar has none."""
    return list(zip(type.shape, type.scalable, strict=True)) if isinstance(type, VectorType) else []


def rank_of(type: Type) -> int:
    return len(type.shape) if isinstance(type, VectorType) else 0


def vector_of(dims: Iterable[Dim], element: Type) -> VectorType:
    dims = list(dims)
    return VectorType(tuple([size for size, _ in dims]), element, tuple([scalable for _, scalable in dims]))


def vector_or_scalar(dims: list[Dim], element: Type) -> Type:
    return vector_of(dims, element) if dims else element


def inner_type(type: Type, depth: int = 1) -> Type:
    """What is left of a vector when `depth` dimensions have been indexed."""
    return vector_or_scalar(dims_of(type)[depth:], element_of(type))


def mask_like(type: Type) -> VectorType:
    return vector_of(dims_of(type), i1)


def can_combine(kind: str, element: Type) -> bool:
    if kind in ("add", "mul"):
        return isinstance(element, (IntegerType, IndexType, FloatType))
    return isinstance(element, FloatType if kind.endswith("f") else IntegerType | IndexType)


def require(op: Op, holds: object, claim: str) -> None:
    if not holds:
        raise op.error(f"failed to verify that {claim}")


def require_same_element(op: Op, subject: str, position: int = 0) -> None:
    """The operand at `position` and the result have one element type."""
    same = element_of(op.operands[position].type) is element_of(op.results[0].type)
    require(op, same, f"{subject} and result have same element type")
