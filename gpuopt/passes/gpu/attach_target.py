"""Gives GPU modules the targets to compile them for."""

from __future__ import annotations

import itertools
import re
import shlex
from collections.abc import Sequence

from gpuopt.dialects import gpu, nvvm, rocdl
from gpuopt.ir import UNIT, ArrayAttr, Attribute, DictAttr, Op, StringAttr


def nvvm_attach_target(
    root: Op,
    *,
    module: str = "",
    triple: str = "nvptx64-nvidia-cuda",
    chip: str = "sm_50",
    features: str = "",
    O_: int = 2,
    fast: bool = False,
    ftz: bool = False,
    l_: Sequence[str] = (),
    ptxas_cmd_options: str = "",
) -> None:
    """Add an NVIDIA target to each gpu.module.

        gpu.module @kernels
        // becomes, with chip=sm_90
        gpu.module @kernels [#nvvm.target<chip = "sm_90">]

    module: a regular expression; only the modules in whose name it is found get the target.
    triple: the target triple.
    chip: the architecture.
    features: LLVM's target features, such as `+ptx80`.
    O: the optimization level, from 0 to 3.
    fast: allow fast, less exact math.
    ftz: flush denormal numbers to zero.
    l: bitcode libraries to link.
    ptxas-cmd-options: arguments for `ptxas`, quoted as in a shell.
    """
    try:
        arguments = _strings(shlex.split(ptxas_cmd_options))
    except ValueError as error:
        raise root.plain_error(f"cannot read option 'ptxas-cmd-options': {str(error).lower()}") from None
    flags = _flags({"fast": fast, "ftz": ftz, "ptxas-cmd-options": arguments})
    target = nvvm.TargetAttr(O_, triple, chip, features, flags=flags, link=_strings(l_))
    attach(root, target, module, target.invalid_setting())


def rocdl_attach_target(
    root: Op,
    *,
    module: str = "",
    triple: str = "amdgcn-amd-amdhsa",
    chip: str = "gfx900",
    features: str = "",
    abi: str = "600",
    O_: int = 2,
    wave64: bool = True,
    fast: bool = False,
    daz: bool = False,
    finite_only: bool = False,
    unsafe_math: bool = False,
    correct_sqrt: bool = True,
    l_: Sequence[str] = (),
) -> None:
    """Add an AMD target to each gpu.module.

        gpu.module @kernels
        // becomes, with chip=gfx90a
        gpu.module @kernels [#rocdl.target<chip = "gfx90a">]

    module: a regular expression; only the modules in whose name it is found get the target.
    triple: the target triple.
    chip: the architecture.
    features: LLVM's target features.
    abi: the version of the code object: 400, 500 or 600.
    O: the optimization level, from 0 to 3.
    wave64: wavefronts have 64 lanes, not 32.
    fast: allow fast, less exact math.
    daz: take denormal numbers for zero.
    finite-only: assume that there are no infinities or NaNs.
    unsafe-math: allow rewrites that change results.
    correct-sqrt: round square roots correctly.
    l: bitcode libraries to link.
    """
    math = {"fast": fast, "daz": daz, "finite_only": finite_only, "unsafe_math": unsafe_math}
    flags = _flags({**math, "no_wave64": not wave64, "unsafe_sqrt": not correct_sqrt})
    target = rocdl.TargetAttr(O_, triple, chip, features, abi=abi, flags=flags, link=_strings(l_))
    attach(root, target, module, target.invalid_setting())


def _strings(texts: Sequence[str]) -> ArrayAttr | None:
    return ArrayAttr(tuple(map(StringAttr, texts))) if texts else None


def _flags(given: dict[str, bool | Attribute | None]) -> DictAttr | None:
    entries = {name: value if isinstance(value, Attribute) else UNIT for name, value in given.items() if value}
    return DictAttr.of(entries) if entries else None


def attach(root: Op, target: Attribute, name_pattern: str, fault: str | None = None) -> None:
    """Add `target` to the matching modules directly in `root`, unless its options have a `fault`."""
    if fault:
        raise root.plain_error(fault)
    try:
        pattern = re.compile(name_pattern)
    except re.error as error:
        raise root.plain_error(f"option 'module' is not a regular expression: {error}") from None
    for op in root.children:
        if isinstance(op, gpu.Module) and pattern.search(op.sym_name):
            op.targets = [each for each, _ in itertools.groupby([*(op.targets or ()), target])]
