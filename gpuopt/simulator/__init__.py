"""Runs GPU programs on the CPU, and finds their bugs. `docs/simulator.md` describes it."""

from gpuopt.simulator.faults import Fault, Unsupported
from gpuopt.simulator.program import Program

__all__ = ["Fault", "Program", "Unsupported"]
