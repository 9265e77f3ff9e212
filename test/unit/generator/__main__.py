"""The command for a long run."""

import argparse
import sys
from pathlib import Path

from generator import native
from generator.checks import Campaign
from generator.shrinking import gist, shrink

parser = argparse.ArgumentParser(description="Check passes on random programs.")
parser.add_argument("count", type=int)
parser.add_argument("--first", type=int, default=0, help="the first seed")
parser.add_argument("--every", action="store_true", help="run every pass that applies, each on the program as it is")
parser.add_argument("--findings", type=Path, help="a folder for a shrunk program of each kind of finding")
arguments = parser.parse_args()

campaign, kinds = Campaign(arguments.every), set()
for seed in range(arguments.first, arguments.first + arguments.count):
    for finding in campaign.check(seed):
        print(finding, flush=True)
        kind = finding.step.partition("{")[0], gist(finding.problem)
        if arguments.findings and finding.step and kind not in kinds:
            kinds.add(kind)
            arguments.findings.mkdir(exist_ok=True)
            (arguments.findings / f"{seed}-{kind[0]}.mlir").write_text(f"// {finding.step}\n{shrink(finding)}")
differing = native.differing(campaign.for_the_host) if native.RUNNER else []
for seed, output in differing:
    print(f"seed {seed} prints something else on mlir-runner: {output[:200]!r}")
for name, count in sorted(campaign.met.items()):
    print(f"{name}: met {count} programs, changed {campaign.changed[name]}")
print(f"{len(campaign.for_the_host) if native.RUNNER else 0} programs also ran on mlir-runner")
sys.exit(bool(campaign.findings or differing))
