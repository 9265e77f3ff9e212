"""The nvvm dialect's attributes, and whether the chip of a target has the ops of a module."""

from __future__ import annotations

import re
from collections.abc import Callable

from gpuopt.dialects.llvm.attributes.targets import DeviceTarget
from gpuopt.ir import ArrayAttr, DialectAttr, DictAttr, Enum, Op, StringAttr, parameter
from gpuopt.ir.declare.parameters import BOOLEAN, INTEGER, attribute_of


class TargetAttr(DeviceTarget, name="nvvm.target"):
    triple: str = "nvptx64-nvidia-cuda"
    chip: str = "sm_50"
    flags: DictAttr | None = parameter(attribute_of(DictAttr), default=None)
    link: ArrayAttr | None = parameter(attribute_of(ArrayAttr), default=None)
    verify_target: bool = parameter(BOOLEAN, default=True, key="verifyTarget")
    syntax = "(`<` struct($opt_level, $triple, $chip, $features, $flags, $link, $verify_target)^ `>`)?"

    def fault(self) -> str | None:
        if self.link and not all(isinstance(item, StringAttr) for item in self.link.items):
            return "All the elements in the `link` array must be strings."
        return super().fault()

    @property
    def sm_version(self) -> int:
        """90 for `sm_90a`, and 0 for what is no chip's name."""
        digits = re.match(r"...(\d{1,9})", self.chip)
        return int(digits[1]) if digits else 0

    def verify_module(self, module: Op) -> None:
        if self.verify_target and self.sm_version < 20:
            raise module.plain_error("Minimum NVVM target SM version is sm_20")


def needs_sm(minimum: int) -> Callable[[Op], None]:
    """The `verify_context` of an op that older chips lack."""

    def verify_context(op: Op) -> None:
        for module in op.ancestors():
            targets = module.get_attr("targets") if module.name == "gpu.module" else None
            for target in targets.items if isinstance(targets, ArrayAttr) else ():
                if isinstance(target, TargetAttr) and target.verify_target and target.sm_version < minimum:
                    raise op.error(f"is not supported on {target.chip}")

    return verify_context


SHFL_KIND = Enum("bfly up down idx", name="nvvm.shfl_kind", bracketed=False, words="NVVM shuffle kind")
VOTE_KIND = Enum("any all ballot uni", name="nvvm.vote_sync_kind", bracketed=False, words="NVVM vote sync kind")
REDUX_KIND = Enum(
    "add and max min or umax umin xor fmin fmax", name="nvvm.redux_kind", bracketed=False, words="NVVM redux kind"
)
MEMORY_SPACE = Enum(
    {"generic": 0, "global": 1, "shared": 3, "constant": 4, "local": 5, "tensor": 6, "shared_cluster": 7},
    name="nvvm.memory_space",
)

MEM_SCOPE = Enum("cta cluster gpu sys", name="nvvm.mem_scope", words="NVVM Memory Scope kind")
REDUCTION = Enum("popc and or", name="nvvm.reduction", words="NVVM barrier reduction operation")
MATCH_KIND = Enum("any all", name="nvvm.match_sync_kind", bracketed=False, words="NVVM match sync kind")
PROXY = Enum("alias async async.global async.shared tensormap generic", name="nvvm.proxy_kind", words="Proxy kind")
SHARED_SPACE = Enum("cta cluster", name="nvvm.shared_space", words="Shared memory space")

MMA_LAYOUT = Enum("row col", name="nvvm.mma_layout", words="NVVM MMA layout")
MMA_FRAG = Enum("a b c", name="nvvm.mma_frag", words="NVVM MMA frag type")
MMA_TYPE = Enum(
    "f16 f32 tf32 u8 s8 s32 b1 u4 s4 bf16 f64 e4m3 e5m2 e3m2 e2m3 e2m1", name="nvvm.mma_type", words="NVVM MMA types"
)


class MMAShapeAttr(DialectAttr, name="nvvm.shape"):
    """The product of an m by k matrix and a k by n one."""

    m: int = parameter(INTEGER)
    n: int = parameter(INTEGER)
    k: int = parameter(INTEGER)
    syntax = "`<` struct($m, $n, $k) `>`"
