"""Models of the usual layers give NumPy's answer, as they are and as kernels, and their data moves once."""

import numpy as np
import pytest
from exported_layers import BATCH, Export
from passes.test_linalg_to_gpu import hints

from gpuopt.dialects import gpu
from gpuopt.simulator import Program


def mobile_net(e):
    x = e.relu(e.batch_norm(e.conv(e.input(BATCH, 3, 8, 8), 8, stride=2)))
    inner = e.conv(x, 8, groups=8)
    inner = e.binary("mulf", inner, e.sigmoid(e.conv(e.mean(inner, 2, 3), 8, side=1)))
    x = e.pool(e.binary("addf", x, e.conv(inner, 8, groups=2)), "sum", 2, 2)
    scores = e.softmax(e.linear(e.collapse(x, [[0], [1, 2, 3]]), 10))
    return scores, e.max(scores, 1)[1]


def u_net(e):
    skipped = e.relu(e.conv(e.input(BATCH, 2, 8, 8), 4))
    x = e.conv(e.pool(e.pad(skipped, 1, -np.inf), "max", 3, 2), 4)
    x = e.conv(e.cat(1, e.upsample(x), skipped), 3)
    return e.view(x, BATCH, 3, 64), e.max(x, 1)[1]


def language_model(e):
    x = e.binary("addf", e.embedding(e.input(BATCH, 8, below=50), 50, 16), e.weight(8, 16))
    x = e.binary("addf", x, e.attention(e.layer_norm(x), heads=2))
    x = e.binary("addf", x, e.linear(e.gelu(e.linear(x, 32)), 16))
    scores = e.linear(e.collapse(e.slice(x, 1, 7, 8), [[0], [1, 2]]), 50)
    return scores, e.max(scores, 1)[1]


def recurrent(e):
    steps, state, outputs = e.input(BATCH, 2, 6), e.input(BATCH, 8), []
    for step in range(2):
        gates = e.linear(
            e.cat(1, e.collapse(e.slice(steps, 1, step, step + 1), [[0], [1, 2]]), e.slice(state, 1, 0, 6)), 16
        )
        kept = e.binary("mulf", e.sigmoid(e.slice(gates, 1, 0, 16, 2)), state)
        state = e.binary("addf", kept, e.tanh(e.slice(gates, 1, 1, 16, 2)))
        outputs.append(e.expand(state, [[0], [1, 2]], BATCH, 1, 8))
    return e.cat(1, *outputs), state


def check(module, arguments, expected):
    """A warning would fail the test."""
    for ours, theirs in zip(Program(module, leaks=True).call("f", *arguments), expected, strict=True):
        np.testing.assert_allclose(ours, theirs, rtol=1e-4, atol=1e-4, strict=True)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("is_dynamic", [False, True], ids=["static", "dynamic"])
@pytest.mark.parametrize("model", [mobile_net, u_net, language_model, recurrent])
def test_model(model, is_dynamic):
    export = Export(is_dynamic)
    text, arguments, expected = export.case(*model(export))
    check(text, arguments, expected)
    module, said = hints(text)
    assert not said
    check(module, arguments, expected)
    crossing = [copy for copy in module.find(gpu.Memcpy) if not all(isinstance(x.op, gpu.Alloc) for x in copy.operands)]
    assert len(crossing) == len(arguments) + len(export.resources) + len(expected)
