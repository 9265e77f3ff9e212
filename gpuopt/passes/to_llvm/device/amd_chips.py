"""AMD's GPUs: what a name says of one, and how they number their memories."""

from __future__ import annotations

import re
from typing import NamedTuple

from gpuopt.dialects import gpu
from gpuopt.ir import Attribute, CompileError, EnumAttr, Op
from gpuopt.passes.to_llvm.device.lowering import WordLowering

ADDRESS_SPACES = {"global": 1, "workgroup": 3, "private": 5}
BUFFER_SPACES = {"fat_raw_buffer": 7, "buffer_rsrc": 8, "fat_structured_buffer": 9}


class Chip(NamedTuple):
    """gfx90a is `(9, 0x0A)`. A later chip of a generation compares greater."""

    generation: int
    model: int

    @property
    def subgroup_size(self) -> int:
        return 32 if self.generation >= 10 else 64

    @property
    def can_swap_lanes(self) -> bool:
        return self.generation == 9 and self >= GFX950

    @property
    def byte_floats(self) -> dict[str, str]:
        """The floats of 8 bits that it computes with, and what its instructions call them."""
        if self == GFX942:
            return {"f8E4M3FNUZ": "fp8", "f8E5M2FNUZ": "bf8"}
        return {"f8E4M3FN": "fp8", "f8E5M2": "bf8"} if self.can_swap_lanes or self.generation >= 12 else {}


GFX908, GFX90A, GFX942, GFX950, GFX1250 = Chip(9, 0x08), Chip(9, 0x0A), Chip(9, 0x42), Chip(9, 0x50), Chip(12, 0x50)


def read_chipset(chipset: str, origin: Op) -> Chip:
    version = re.fullmatch(r"gfx([0-9]{1,8})([0-9a-fA-F]{2})", chipset)
    if version is None:
        error = CompileError(f"Invalid chipset name: {chipset}")
        raise error.hint(origin.loc, "name one of AMD's GPUs, as in chipset=gfx90a or chipset=gfx1100")
    return Chip(int(version[1]), int(version[2], 16))


def address_space(space: Attribute) -> int | None:
    if isinstance(space, EnumAttr) and space.enum.name == "amdgpu.address_space":
        return BUFFER_SPACES[space.value]
    return ADDRESS_SPACES.get(gpu.address_space_of(space) or "")


class ChipLowering(WordLowering):
    chip: Chip
