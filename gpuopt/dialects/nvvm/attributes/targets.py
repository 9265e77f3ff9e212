"""`#nvvm.target`, and whether its chip has the ops of a module."""

from __future__ import annotations

import re
from collections.abc import Callable

from gpuopt.dialects.llvm.attributes.targets import DeviceTarget
from gpuopt.ir import ArrayAttr, DictAttr, Op, StringAttr, parameter
from gpuopt.ir.declare.parameters import BOOLEAN, attribute_of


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
        return self.invalid_setting()

    @property
    def sm_version(self) -> int:
        """90 for `sm_90a`, and 0 for what is no chip's name."""
        digits = re.match(r"...(\d{1,9})", self.chip)
        return int(digits[1]) if digits else 0

    def verify_module(self, module: Op) -> None:
        if self.verify_target and self.sm_version < 20:
            raise module.plain_error("Minimum NVVM target SM version is sm_20")


def _needs(is_enough: Callable[[TargetAttr], bool]) -> Callable[[Op], None]:
    def verify_context(op: Op) -> None:
        for module in op.ancestors():
            targets = module.get_attr("targets") if module.name == "gpu.module" else None
            for target in targets.items if isinstance(targets, ArrayAttr) else ():
                if isinstance(target, TargetAttr) and target.verify_target and not is_enough(target):
                    raise op.error(f"is not supported on {target.chip}")

    return verify_context


def needs_sm(minimum: int) -> Callable[[Op], None]:
    """The `verify_context` of an op that older chips lack."""
    return _needs(lambda target: target.sm_version >= minimum)


def needs_exactly_sm(*versions: int) -> Callable[[Op], None]:
    """The `verify_context` of an op that later chips lack too, so that the target must be such as `sm_90a`."""
    return _needs(lambda target: target.chip.endswith("a") and target.sm_version in versions)
