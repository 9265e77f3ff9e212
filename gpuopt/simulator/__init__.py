"""Runs GPU programs on the CPU, and finds their bugs. `docs/simulator.md` describes it."""

from gpuopt.simulator.faults import Fault, Miscompile, Stop, Unchecked, Unsupported
from gpuopt.simulator.plugins import Lanes, meaning
from gpuopt.simulator.program import Program

__all__ = ["Fault", "Lanes", "Miscompile", "Program", "Stop", "Unchecked", "Unsupported", "meaning"]
