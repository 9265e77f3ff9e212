"""The passes that work out the sizes of an op's results from its operands."""

from __future__ import annotations

from gpuopt.dialects import memref, tensor
from gpuopt.dialects.arith.ops.arithmetic import as_value
from gpuopt.dialects.tensor import ranked
from gpuopt.interfaces.destinations import DestinationStyle
from gpuopt.interfaces.flow import with_result_types
from gpuopt.interfaces.loops import LoopLike
from gpuopt.interfaces.shapes import result_sizes
from gpuopt.interfaces.views import statics_of, with_constants
from gpuopt.ir import Op, Rewriter, Rules, ShapedType, Value
from gpuopt.rewrite.greedy import apply_greedily

patterns = Rules()


@patterns.on(memref.Dim, tensor.Dim)
def dim_of_result(op: memref.Dim | tensor.Dim, rw: Rewriter) -> Value | None:
    type, dim = op.source.type, op.index.const
    if not isinstance(type, ShapedType) or dim is None or not 0 <= dim < type.rank:
        return None
    sizes = result_sizes(rw, op.source)
    return None if sizes is None else as_value(rw, sizes[dim])


@patterns.on(tensor.Dim)
def dim_of_shared_output(op: tensor.Dim, rw: Rewriter) -> bool | None:
    """A loop that only inserts into what it carries cannot change the sizes of that."""
    loop = op.source.block.parent_op if op.source.op is None and op.source.block else None
    if not isinstance(loop, LoopLike) or not isinstance(loop, DestinationStyle):
        return None
    op.source = loop.initial_values[loop.carried_args.index(op.source)]
    rw.changed(op)
    return True


def resolve_ranked_shaped_type_result_dims(root: Op, *, error_on_pattern_iteration_limit: bool = True) -> None:
    """Ask the operands of an op for the sizes of its results.

        %p = tensor.pad %t low[1] high[2] { ... } : tensor<?xf32> to tensor<?xf32>
        %n = tensor.dim %p, %c0 : tensor<?xf32>

    becomes

        %m = tensor.dim %t, %c0 : tensor<?xf32>
        %n = affine.apply affine_map<()[s0] -> (s0 + 3)>()[%m]

    error-on-pattern-iteration-limit: fail if the IR still changes after ten times over it.
    """
    if not apply_greedily(root, patterns) and error_on_pattern_iteration_limit:
        raise root.error("dim operation resolution hit pattern iteration limit")


def resolve_shaped_type_result_dims(root: Op, *, error_on_pattern_iteration_limit: bool = True) -> None:
    """Ask the operands of an op for the sizes of its results, as `-resolve-ranked-shaped-type-result-dims` does.

        %r = tensor.insert_slice %s into %t[0] [4] [1] : tensor<4xf32> into tensor<?xf32>
        %n = tensor.dim %r, %c0 : tensor<?xf32>

    becomes

        %n = tensor.dim %t, %c0 : tensor<?xf32>

    error-on-pattern-iteration-limit: fail if the IR still changes after ten times over it.
    """
    resolve_ranked_shaped_type_result_dims(root, error_on_pattern_iteration_limit=error_on_pattern_iteration_limit)


def reify_result_shapes(root: Op) -> None:
    """Give each `tensor.pad` and `tensor.concat` the static sizes that follow from its operands.

        %c = tensor.concat dim(0) %a, %b : (tensor<2xf32>, tensor<3xf32>) -> tensor<?xf32>

    becomes

        %0 = tensor.concat dim(0) %a, %b : (tensor<2xf32>, tensor<3xf32>) -> tensor<5xf32>
        %c = tensor.cast %0 : tensor<5xf32> to tensor<?xf32>
    """
    rw = Rewriter()
    for op in root.walk_post():
        if isinstance(op, (tensor.Pad, tensor.Concat)):
            rw.build_at(op)
            sizes = with_constants(result_sizes(rw, op.out) or (), at_least=0)
            type = ranked(op.out).replace(shape=statics_of(sizes))
            if type is not op.out.type:
                rw.replace(op, tensor.Cast(with_result_types(rw, op, [type]).out, op.out.type))
