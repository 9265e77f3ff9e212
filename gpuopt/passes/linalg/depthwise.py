"""The pass that drops a channel multiplier of 1 from depthwise convolutions."""

from __future__ import annotations

from gpuopt.dialects import linalg, tensor
from gpuopt.dialects.linalg.attributes import MEMOIZED_MAPS
from gpuopt.dialects.linalg.ops.tabled import TABLED
from gpuopt.dialects.tensor.sizes import sizes_of
from gpuopt.interfaces.reshapes import shape_of
from gpuopt.ir import Op, Rewriter, Rules
from gpuopt.rewrite.greedy import apply_greedily

_SIMPLER = {
    "linalg.depthwise_conv_2d_nhwc_hwcm": "linalg.depthwise_conv_2d_nhwc_hwc",
    "linalg.depthwise_conv_2d_nhwc_hwcm_q": "linalg.depthwise_conv_2d_nhwc_hwc_q",
}
patterns = Rules()


@patterns.on(*[TABLED[name] for name in _SIMPLER])
def drop_multiplier(op: linalg.Convolution, rw: Rewriter) -> Op | None:
    images, filter, *zero_points = op.inputs
    if not op.results or shape_of(filter)[3] != 1:
        return None
    groups = [[0], [1], [2], [3, 4]]
    filter = rw(tensor.CollapseShape.of(filter, [[0], [1], [2, 3]]))
    init = rw(tensor.CollapseShape.of(op.inits[0], groups))
    attrs = {**dict(op.attrs.items), MEMOIZED_MAPS: None}
    sums = rw(TABLED[_SIMPLER[op.name]].build([images, filter, *zero_points], [init], attrs))
    return tensor.ExpandShape.of(sums, groups, [*sizes_of(rw, sums), 1], tensor.ranked(op.result))


def simplify_depthwise_conv(root: Op) -> None:
    """Turn each `linalg.depthwise_conv_2d_nhwc_hwcm` on tensors whose `m` is 1 into a `..._nhwc_hwc`.

        %r = linalg.depthwise_conv_2d_nhwc_hwcm ins(%image, %filter : ...) outs(%init : tensor<1x6x6x4x1xf32>) ...

    becomes, with the filter and the init collapsed,

        %0 = linalg.depthwise_conv_2d_nhwc_hwc ins(%image, %f : ...) outs(%i : tensor<1x6x6x4xf32>) ...
        %r = tensor.expand_shape %0 [[0], [1], [2], [3, 4]] ...
    """
    apply_greedily(root, patterns)
