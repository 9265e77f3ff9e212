"""The rocdl dialect's attributes."""

from __future__ import annotations

from gpuopt.dialects.llvm.attributes.targets import DeviceTarget
from gpuopt.ir import ArrayAttr, DictAttr, parameter
from gpuopt.ir.declare.parameters import STRING, attribute_of


class TargetAttr(DeviceTarget, name="rocdl.target"):
    triple: str = "amdgcn-amd-amdhsa"
    chip: str = "gfx900"
    abi: str = parameter(STRING, default="600")
    flags: DictAttr | None = parameter(attribute_of(DictAttr), default=None)
    link: ArrayAttr | None = parameter(attribute_of(ArrayAttr), default=None)
    syntax = "(`<` struct($opt_level, $triple, $chip, $features, $abi, $flags, $link)^ `>`)?"

    def invalid_setting(self) -> str | None:
        if fault := super().invalid_setting():
            return fault
        if self.abi not in ("400", "500", "600"):
            return "Invalid ABI version, it must be `400`, `500` or '600'."
        return None
