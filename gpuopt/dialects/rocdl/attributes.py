"""The rocdl dialect's attributes."""

from __future__ import annotations

from gpuopt.dialects import llvm
from gpuopt.ir import ArrayAttr, DictAttr


class TargetAttr(llvm.DeviceTarget, name="rocdl.target"):
    triple: str = "amdgcn-amd-amdhsa"
    chip: str = "gfx900"
    abi: str = "600"
    flags: DictAttr | None = None
    link: ArrayAttr | None = None
    keys = llvm.DeviceTarget.common_keys | {"abi": llvm.STRING_PARAMETER} | llvm.DeviceTarget.link_keys

    def fault(self) -> str | None:
        wrong_abi = self.abi not in ("400", "500", "600")
        return super().fault() or ("Invalid ABI version, it must be `400`, `500` or '600'." if wrong_abi else None)
