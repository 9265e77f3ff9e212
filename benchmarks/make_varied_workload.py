#!/usr/bin/env python3
"""Print a module like make_workload.py's that repeats itself little.

usage: make_varied_workload.py KERNELS [SEED]

Each kernel computes on vectors of a width of its own, so no statement on data recurs in another
kernel, and within a kernel they differ in their constants and fast-math flags.
"""

import random
import re
import sys

from make_workload import kernel

FLAGS = ["nnan", "ninf", "nsz", "arcp", "contract"]


def varied(rng: random.Random, number: int) -> str:
    def with_flags(match: re.Match[str]) -> str:
        chosen = [flag for flag in FLAGS if rng.random() < 0.2]
        return match[1] + (f" fastmath<{','.join(chosen)}>" if chosen else "") + " :"

    text = re.sub(r"(arith.constant) ([\d.]+) : f", r"\1 dense<\2> : f", kernel(rng, number))
    text = re.sub(r"(arith\.(?:add|sub|mul|div)f %\w+, %\w+) :", with_flags, text)
    text = re.sub(r"math\.\w+", "arith.negf", text)  # or the lowering would be all calls, lane by lane
    text = re.sub(r"(arith.select .*) :", rf"\1 : vector<{number + 2}xi1>,", text)
    return re.sub(r"(?<=[x (])f(32|64)\b", rf"vector<{number + 2}xf\1>", text)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    generator = random.Random(int(sys.argv[2]) if len(sys.argv) > 2 else 0)
    sys.stdout.writelines(varied(generator, n) for n in range(int(sys.argv[1])))
