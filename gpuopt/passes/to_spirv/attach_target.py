"""Gives GPU modules a SPIR-V target."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from gpuopt.dialects import spirv
from gpuopt.dialects.spirv.attributes.enums import CLIENT_API, DEVICE_TYPE, VENDOR, VERSION
from gpuopt.dialects.spirv.features import CAPABILITIES, EXTENSIONS
from gpuopt.ir import Op, hint
from gpuopt.ir.diagnostics import did_you_mean
from gpuopt.passes.gpu.attach_target import attach


def spirv_attach_target(
    root: Op,
    *,
    module: str = "",
    ver: str = "v1.0",
    caps: Sequence[str] = (),
    exts: Sequence[str] = (),
    client_api: str = "Unknown",
    vendor: str = "Unknown",
    device_type: str = "Unknown",
    device_id: int | None = None,
) -> None:
    """Add a SPIR-V target to gpu.modules.

        gpu.module @m  =>  gpu.module @m [#spirv.target_env<#spirv.vce<v1.3, [Shader], []>, ...>]

    module: a regular expression; only modules whose names it matches get the target.
    ver: the SPIR-V version, from v1.0 to v1.6.
    caps: the capabilities.
    exts: the extensions.
    client_api: Metal, OpenCL, Vulkan or WebGPU.
    vendor: the device's vendor.
    device_type: CPU, DiscreteGPU, IntegratedGPU or Other.
    device_id: the device's number.
    """
    for what, given, enum in (
        ("version", ver, VERSION),
        ("client API", client_api, CLIENT_API),
        ("vendor", vendor, VENDOR),
        ("device type", device_type, DEVICE_TYPE),
    ):
        if given not in enum.numbers:
            raise root.plain_error(f"unknown SPIR-V {what} '{given}'; it must be one of {', '.join(enum.numbers)}")
    triple = spirv.VCE(ver, _known(root, caps, CAPABILITIES, "capability"), _known(root, exts, EXTENSIONS, "extension"))
    number = None if device_id is None else device_id % 2**32
    target = spirv.TargetEnv(triple, spirv.ResourceLimits(), client_api, vendor, device_type, number)
    attach(root, target, module)


def _known(root: Op, names: Sequence[str], known: Collection[str], noun: str) -> tuple[str, ...]:
    for name in names:
        if name not in known:
            hint(root.loc, f"'{name}' was left out, as it is no SPIR-V {noun}{did_you_mean(name, known)}")
    return tuple([name for name in names if name in known])
