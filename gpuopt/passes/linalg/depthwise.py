"""The pass that drops a channel multiplier of 1 from depthwise convolutions."""

from __future__ import annotations

from gpuopt.dialects import linalg, tensor
from gpuopt.dialects.tensor.sizes import sizes_of
from gpuopt.interfaces.reshapes import shape_of
from gpuopt.ir import Op, Rewriter, Rules, find_op
from gpuopt.rewrite.greedy import apply_greedily

_SIMPLER = {f"linalg.depthwise_conv_2d_nhwc_hwcm{q}": f"linalg.depthwise_conv_2d_nhwc_hwc{q}" for q in ("", "_q")}


def _drop_multiplier(op: linalg.Named, rw: Rewriter) -> Op | None:
    kind = find_op(_SIMPLER[op.name]) if op.name in _SIMPLER else None
    if not kind or not issubclass(kind, linalg.Named) or not op.results or shape_of(op.inputs[1])[3] != 1:
        return None
    images, kernel, *zero_points = op.inputs
    groups = [[0], [1], [2], [3, 4]]
    kernel = rw(tensor.CollapseShape.of(kernel, [[0], [1], [2, 3]]))
    init = rw(tensor.CollapseShape.of(op.inits[0], groups))
    attrs = {
        key: attr for key, attr in op.attrs.items if key not in ("operandSegmentSizes", "linalg.memoized_indexing_maps")
    }
    sums = rw(kind.build([images, kernel, *zero_points], [init], attrs))
    return tensor.ExpandShape.of(sums, groups, [*sizes_of(rw, sums), 1], tensor.ranked(op.result))


def simplify_depthwise_conv(root: Op) -> None:
    """Turn each `linalg.depthwise_conv_2d_nhwc_hwcm` on tensors whose `m` is 1 into a `..._nhwc_hwc`."""
    rules = Rules()
    rules.add(linalg.Named, _drop_multiplier)
    apply_greedily(root, rules)
