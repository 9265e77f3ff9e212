"""The Winograd ops compute the convolution that they were made of: as they are, as loops, and as kernels."""

import numpy as np
import pytest
from simulated import lowered

from gpuopt.simulator import Program

DECOMPOSE = """%steps = transform.structured.match ops{["linalg.winograd_filter_transform",
      "linalg.winograd_input_transform", "linalg.winograd_output_transform"]} in %root : (!op) -> !op
    transform.structured.decompose_winograd_op %steps : (!op) -> !op"""


@pytest.mark.parametrize(("more", "passes"), [("", ""), (DECOMPOSE, ""), ("", ",convert-linalg-to-gpu")])
@pytest.mark.parametrize(("fmr", "height", "width"), [(0, 3, 3), (1, 3, 3), (2, 5, 5), (1, 1, 3), (2, 5, 1)])
def test_it_is_the_convolution(fmr, height, width, more, passes):
    shapes = (2, 4 + height, 3 + width, 3), (2, height, width, 3), (2, 5, 4, 2)
    image, filter, out = [f"tensor<{'x'.join(map(str, shape))}xf32>" for shape in shapes]
    payload = f"""func.func @f(%a: {image}, %b: {filter}, %c: {out}) -> {out} {{
      %r = linalg.conv_2d_nhwc_fhwc ins(%a, %b : {image}, {filter}) outs(%c : {out}) -> {out}
      return %r : {out}
    }}"""
    text = f"""!op = !transform.any_op
    module attributes {{transform.with_named_sequence}} {{ {payload}
      transform.named_sequence @__transform_main(%root: !op {{transform.readonly}}) {{
        %op = transform.structured.match ops{{["linalg.conv_2d_nhwc_fhwc"]}} in %root : (!op) -> !op
        transform.structured.winograd_conv2d %op {{fmr = {fmr} : i32}} : (!op) -> !op
        {more}
        transform.yield
      }}}}"""
    module = lowered(text, f"transform-interpreter,transform-drop-schedule{passes}")
    assert ("linalg.winograd" in str(module)) == (not more and not passes)
    arguments = [np.random.default_rng(0).standard_normal(shape).astype(np.float32) for shape in shapes]
    expected = Program(payload).call("f", *arguments)
    np.testing.assert_allclose(Program(module).call("f", *arguments), expected, atol=1e-3)
