"""The GPUs that LLVM 22 compiles for, and the version of PTX that each of NVIDIA's gets."""

from __future__ import annotations

import re

from gpuopt.dialects import llvm, nvvm, rocdl
from gpuopt.ir import Op
from gpuopt.ir.diagnostics import did_you_mean

DEFAULT_NVIDIA, DEFAULT_AMD = "sm_75", "gfx90a"  # sm_75 is the oldest that CUDA 13 assembles for

_FIRST_KNOWN_TO = {
    32: "20 21 30 35",
    40: "32 50",
    41: "37 52",
    42: "53",
    50: "60 61 62",
    60: "70",
    61: "72",
    63: "75",
    70: "80",
    71: "86",
    74: "87",
    78: "89 90",
    80: "90a",
    86: "100 100a 101 101a",
    87: "120 120a",
    88: "100f 101f 103 103a 103f 120f 121 121a 121f",
    90: "88 110 110a 110f",
}
# For each chip, the first version of PTX that has it, times ten.
NVIDIA = {f"sm_{chip}": version for version, chips in _FIRST_KNOWN_TO.items() for chip in chips.split()}
_VERSIONS = {32, *range(40, 44), 50, *range(60, 66), *range(70, 79), *range(80, 89), 90}
_AMD = """600 601 602 700 701 702 703 704 705 801 802 803 805 810 900 902 904 906 908 909 90a 90c 942 950 1010 1011
    1012 1013 1030 1031 1032 1033 1034 1035 1036 1100 1101 1102 1103 1150 1151 1152 1153 1200 1201 1250 1251
    9-generic 9-4-generic 10-1-generic 10-3-generic 11-generic 12-generic"""
AMD = ["gfx" + chip for chip in _AMD.split()]


def ptx_version(chip: str) -> int:
    """The oldest that has all that a kernel may use: 7.3 brought `alloca`, and 8.0 most of what sm_90 added."""
    return max(NVIDIA[chip], 80 if chip == "sm_90" else 73)


def number_of(chip: str) -> int:
    """90 for `sm_90a`."""
    return int(chip.removeprefix("sm_").rstrip("af"))


def best_chip(major: int, minor: int) -> str:
    """The latest chip whose PTX runs on a GPU of this compute capability."""
    numbers = [number_of(chip) for chip in NVIDIA if not chip.endswith(("a", "f"))]
    return f"sm_{max([number for number in numbers if number <= 10 * major + minor], default=min(numbers))}"


def check_chip(chip: str, is_nvidia: bool, op: Op) -> None:
    known, maker, example = (NVIDIA, "NVIDIA", "sm_90") if is_nvidia else (AMD, "AMD", "gfx90a")
    if chip not in known:
        raise op.plain_error(f"'{chip}' is no chip of {maker}'s, such as {example}{did_you_mean(chip, known)}")


def checked_features(target: llvm.DeviceTarget, op: Op) -> str:
    """The features to give LLVM, which ends the process on a target that it does not like."""
    if problem := target.invalid_setting():
        raise op.plain_error(problem)
    is_nvidia = isinstance(target, nvvm.TargetAttr)
    architecture = "nvptx64" if is_nvidia else "amdgcn"
    if not re.fullmatch(architecture + r"(-[\w-]*)?", target.triple):
        raise op.plain_error(f"the triple '{target.triple}' is not one for {architecture}")
    check_chip(target.chip, is_nvidia, op)
    features = [each.strip() for each in target.features.split(",") if each.strip()]
    for feature in features:
        if not re.fullmatch(r"[+-][\w.-]+", feature):
            raise op.plain_error(f"'{feature}' is no feature: each is a name after a + or a -")
    implied = _implied_version(target.chip, features, op) if is_nvidia else _implied_wavefront_size(target)
    return ",".join(features + implied)


def _implied_wavefront_size(target: llvm.DeviceTarget) -> list[str]:
    """The chips from gfx10 on have two sizes, but for gfx125x."""
    if "wavefrontsize" in target.features or not re.match(r"gfx1(?!25)", target.chip):
        return []
    flags = target.flags if isinstance(target, rocdl.TargetAttr) else None
    return ["+wavefrontsize32" if flags and "no_wave64" in flags else "+wavefrontsize64"]


def _implied_version(chip: str, features: list[str], op: Op) -> list[str]:
    """The feature for the version of PTX, unless there is one among `features`, which must then suit the chip."""
    versions = [each.removeprefix("+ptx") for each in features if each.startswith("+ptx")]
    if not versions:
        return [f"+ptx{ptx_version(chip)}"]
    for version in versions:
        if version not in map(str, _VERSIONS):
            raise op.plain_error(f"'+ptx{version}' is no version of PTX; leave it out, and it follows from the chip")
    newest = max(map(int, versions))
    if newest < NVIDIA[chip]:
        cure = f"it needs +ptx{NVIDIA[chip]} or later; leave the feature out, and it follows from the chip"
        raise op.plain_error(f"'+ptx{newest}' is too old for {chip}: {cure}")
    return []
