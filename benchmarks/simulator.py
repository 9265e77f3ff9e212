#!/usr/bin/env python3
"""Multiply-adds per second of gpuopt-run, checks on, and of Numba's CUDA simulator, on one tiled matmul.

usage: simulator.py [--numba-python PYTHON] [--gpuopt-run CMD] [--numba-size N] [--runs N]

Both are timed in CPU seconds, which other load on the machine changes little. gpuopt-run is timed as
a whole process and Numba for its launch alone. Exits 1 if gpuopt-run is under 100 times as fast, needs
1 GiB or more, or prints the wrong result.
"""

import argparse
import os
import shlex
import statistics
import subprocess
import sys
from pathlib import Path

PROGRAM, SIZE = Path(__file__).resolve().with_name("matmul256.mlir"), 256

NUMBA = """
import sys, time
import numpy as np
from numba import cuda, float32

@cuda.jit
def multiply(a, b, c):
    tile_a = cuda.shared.array((16, 16), float32)
    tile_b = cuda.shared.array((16, 16), float32)
    x, y = cuda.threadIdx.x, cuda.threadIdx.y
    column, row = cuda.grid(2)
    total = np.float32(0)
    for start in range(0, a.shape[1], 16):
        tile_a[y, x], tile_b[y, x] = a[row, start + x], b[start + y, column]
        cuda.syncthreads()
        for k in range(16):
            total += tile_a[y, k] * tile_b[k, x]
        cuda.syncthreads()
    c[row, column] = total

n = int(sys.argv[1])
i, j = np.indices((n, n))
a, b, c = (np.float32(each) for each in ((i * 3 + j * 5) % 7, (i * 2 + j * 7) % 11, i * 0))
start = time.process_time()
multiply[(n // 16, n // 16), (16, 16)](a, b, c)
print(time.process_time() - start)
assert (c == a @ b).all()
"""


def time_gpuopt(command):
    """CPU seconds and peak MiB."""
    process = subprocess.Popen([*shlex.split(command), PROGRAM], stdout=subprocess.PIPE, text=True)
    output = process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    if status or output != PROGRAM.with_suffix(".out").read_text():
        sys.exit(f"{command} failed or printed the wrong result: {output!r}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def time_numba(python, size):
    env = {**os.environ, "NUMBA_ENABLE_CUDASIM": "1"}
    return float(subprocess.check_output([python, "-c", NUMBA, str(size)], env=env))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--numba-python", default=sys.executable, help="a Python that has numba")
    parser.add_argument("--gpuopt-run", default="gpuopt-run")
    parser.add_argument("--numba-size", type=int, default=64, help="a multiple of 16")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    runs = [
        (*time_gpuopt(options.gpuopt_run), time_numba(options.numba_python, options.numba_size))
        for _ in range(options.runs)
    ]
    ours, mebibytes, theirs = map(statistics.median, zip(*runs, strict=True))
    rates = SIZE**3 / ours, options.numba_size**3 / theirs
    print(f"gpuopt-run  {SIZE:4}x{SIZE:<4} {ours:6.2f} s  {rates[0]:12,.0f} multiply-adds/s  {mebibytes:.0f} MiB")
    print(
        f"Numba       {options.numba_size:4}x{options.numba_size:<4} {theirs:6.2f} s  {rates[1]:12,.0f} multiply-adds/s"
    )
    print(f"ratio       {rates[0] / rates[1]:.0f}")
    sys.exit(rates[0] < 100 * rates[1] or mebibytes >= 1024)


if __name__ == "__main__":
    main()
