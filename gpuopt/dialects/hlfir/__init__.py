"""Flang's hlfir dialect: Fortran's variables, array expressions and assignments, before they become loops.

Only what passes match is named here; importing the modules declares the rest.
"""

from gpuopt.dialects.hlfir import assignments, expressions  # noqa: F401
from gpuopt.dialects.hlfir.variables import Declare, Designate

__all__ = ["Declare", "Designate"]

PARTIAL = True
