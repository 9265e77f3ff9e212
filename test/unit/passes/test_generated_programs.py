"""Passes keep what generated programs print, in the simulator and on mlir-runner."""

import pytest
from generator import calls, memory, native, scalars, tensors
from generator.checks import Campaign, output_of, try_step
from generator.programs import generate

import gpuopt

BATCH = 25


@pytest.mark.parametrize("first", range(0, 100, BATCH))
def test_passes_keep_what_a_program_prints(first):
    campaign = Campaign()
    assert [str(finding) for seed in range(first, first + BATCH) for finding in campaign.check(seed)] == []
    assert len(+campaign.changed) > 40
    assert campaign.for_the_host
    if native.RUNNER:
        assert native.differing(campaign.for_the_host) == []


@pytest.mark.parametrize(
    ("name", "family"),
    [
        ("buffer-hoisting", memory),
        ("loop-invariant-subset-hoisting", tensors),
        ("strip-debuginfo", scalars),
        ("symbol-dce", calls),
        ("topological-sort", scalars),
    ],
)
def test_a_pass_that_seldom_applies_has_work(name, family):
    def is_changed(seed):
        module = gpuopt.parse(generate(seed, [scalars, family]).text)
        tried = try_step(module, gpuopt.to_text(module), name, output_of(module), 32)
        assert tried.problem is None
        return tried.has_changed

    assert any(map(is_changed, range(20)))
