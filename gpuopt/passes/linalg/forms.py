"""Moves structured ops between their forms: named, `linalg.elementwise` and `linalg.generic`."""

from __future__ import annotations

from gpuopt.dialects import linalg
from gpuopt.dialects.linalg.attributes import ELEMENTWISE_KIND
from gpuopt.dialects.linalg.building import insert_whole
from gpuopt.dialects.linalg.indexing import is_identity
from gpuopt.ir import ArrayAttr, Decline, Op, Region, Rewriter, Rules
from gpuopt.passes.linalg.specializing import decompose_permutations, specialization
from gpuopt.rewrite.greedy import apply_greedily

generalization, categorization, transposes_into_elementwise = Rules(), Rules(), Rules()


def generalize(rw: Rewriter, op: linalg.Structured) -> linalg.Generic:
    """Replace an op by the `linalg.generic` that has its maps and body."""
    if isinstance(op, linalg.Generic):
        raise Decline("it is generic already")
    rw.build_at(op)
    new = insert_whole(
        rw, linalg.Generic.build(op.inputs, op.inits, op.indexing_maps, op.iterator_types, Region(op.body))
    )
    rw.replace(op, new)
    return new


@generalization.on(linalg.Structured)
def to_generic(op: linalg.Structured, rw: Rewriter) -> bool:
    return not isinstance(op, linalg.Generic) and bool(generalize(rw, op))


@categorization.on(*[kind for function, kind in linalg.POINTWISE.items() if not function.endswith("_signed")])
def to_elementwise(op: linalg.Pointwise, rw: Rewriter) -> Op:
    """mlir-opt leaves `linalg.max` and `linalg.min` as they are."""
    attrs = {"kind": ELEMENTWISE_KIND.encode(op.function), "indexing_maps": ArrayAttr(op.indexing_maps)}
    return insert_whole(rw, linalg.Elementwise.build(op.inputs, op.inits, attrs))


@transposes_into_elementwise.on(linalg.Elementwise)
def read_before_transposes(op: linalg.Elementwise, rw: Rewriter) -> Op | None:
    inputs, maps = list(op.inputs), list(op.indexing_maps)
    for number, value in enumerate(inputs):
        if isinstance(value.op, linalg.Transpose) and is_identity(maps[number]):
            inputs[number], maps[number] = value.op.input, value.op.indexing_maps[0]
    if inputs == op.inputs:
        return None
    attrs = {"kind": op.get_attr("kind"), "indexing_maps": ArrayAttr(tuple(maps))}
    return insert_whole(rw, linalg.Elementwise.build(inputs, op.inits, attrs))


def linalg_generalize_named_ops(root: Op) -> None:
    """Spell each structured op out as a `linalg.generic`.

        linalg.exp ins(%a : memref<8xf32>) outs(%b : memref<8xf32>)

    becomes

        linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel"]} ins(%a : ...) outs(%b : ...) {
        ^bb0(%in: f32, %out: f32):
          %0 = math.exp %in : f32
          linalg.yield %0 : f32
        }
    """
    apply_greedily(root, generalization)


def linalg_specialize_generic_ops(root: Op) -> None:
    """Give a name to each `linalg.generic` that has one, after taking transposes and broadcasts out of its maps.

        linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel"]} ins(%a : ...) outs(%b : ...) {
        ^bb0(%in: f32, %out: f32):
          linalg.yield %in : f32
        }

    becomes

        linalg.copy ins(%a : memref<8xf32>) outs(%b : memref<8xf32>)
    """
    apply_greedily(root, specialization + decompose_permutations)


def linalg_morph_ops(
    root: Op,
    *,
    category_to_generic: bool = False,
    generic_to_named: bool = False,
    named_to_category: bool = False,
    named_to_generic: bool = False,
) -> None:
    """Convert structured ops between their named, category and generic forms.

        linalg.exp ins(%a : memref<8xf32>) outs(%b : memref<8xf32>)

    becomes, with `named-to-category`,

        linalg.elementwise kind=#linalg.elementwise_kind<exp> ins(%a : memref<8xf32>) outs(%b : memref<8xf32>)

    category-to-generic: make `linalg.elementwise` and `linalg.contract` generic, and as in mlir-opt the named ops too.
    generic-to-named: give a name to each `linalg.generic` that has one.
    named-to-category: turn ops such as `linalg.add` into `linalg.elementwise`.
    named-to-generic: the same as `category-to-generic`.
    """
    if generic_to_named and (named_to_generic or category_to_generic):
        raise root.plain_error("-linalg-morph-ops cannot convert both to and from the generic form")
    rules = Rules()
    if named_to_category:
        rules.extend(categorization)
    if named_to_generic or category_to_generic:
        rules.extend(generalization)
    if generic_to_named:
        rules.extend(specialization)
    apply_greedily(root, rules)


def linalg_fold_into_elementwise(root: Op) -> None:
    """Let `linalg.elementwise` transpose its inputs through its own maps.

        %t = linalg.transpose ins(%a : ...) outs(%e : ...) permutation = [1, 0]
        %r = linalg.elementwise kind=#linalg.elementwise_kind<exp> ins(%t : ...) outs(%b : ...)

    becomes

        %r = linalg.elementwise kind=#linalg.elementwise_kind<exp> indexing_maps = [#swap, #id] ins(%a : ...) outs(...)
    """
    apply_greedily(root, transposes_into_elementwise)
