"""Flang's fir dialect, as far as Flang emits it. Other ops pass through in generic form.

Only what passes build or match is named here; importing the modules declares the rest.
"""

from gpuopt.dialects.fir import boxes, control, selects, symbols, values  # noqa: F401
from gpuopt.dialects.fir.memory import AddrOf, Alloca, Coordinate, Declare, Load, Store, Variable
from gpuopt.dialects.fir.records import RecordType
from gpuopt.dialects.fir.types import ReferenceType

__all__ = ["AddrOf", "Alloca", "Coordinate", "Declare", "Load", "RecordType", "ReferenceType", "Store", "Variable"]

PARTIAL = True
