"""Passes keep what generated programs print, in the simulator and on mlir-runner."""

import pytest
from generator import native
from generator.checks import Campaign

BATCH = 25


@pytest.mark.parametrize("first", range(0, 100, BATCH))
def test_passes_keep_what_a_program_prints(first):
    campaign = Campaign()
    assert [str(finding) for seed in range(first, first + BATCH) for finding in campaign.check(seed)] == []
    assert len(+campaign.changed) > 40
    assert campaign.for_the_host
    if native.RUNNER:
        assert native.differing(campaign.for_the_host) == []
