"""What the targets of nvvm, rocdl and xevm share."""

from __future__ import annotations

from gpuopt.ir import DialectAttr, parameter
from gpuopt.ir.declare.parameters import INTEGER, STRING


class DeviceTarget(DialectAttr):
    """How to compile a `gpu.module`."""

    opt_level: int = parameter(INTEGER, default=2, key="O")
    triple: str = parameter(STRING, default="")
    chip: str = parameter(STRING, default="")
    features: str = parameter(STRING, default="")

    def invalid_setting(self) -> str | None:
        """Why nothing can be compiled for it. mlir-opt reads such a target all the same, unless it is NVIDIA's."""
        if not 0 <= self.opt_level <= 3:
            return "The optimization level must be a number between 0 and 3."
        if not self.triple or not self.chip:
            return f"The target {'chip' if self.triple else 'triple'} cannot be empty."
        return None
