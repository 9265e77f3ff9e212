"""The rule for how properties are stored gives, for each op of ours, what MLIR's installed headers say."""

import re
from pathlib import Path

import pytest

from gpuopt.bytecode import properties
from gpuopt.ir.registry import OUR_DIALECTS, op_names

HEADERS = Path("/usr/lib/llvm-22/include")
STEP = re.compile(r"read(Optional)?Attribute\(prop\.(\w+)\)|propStorage = prop\.(\w+);")


def upstream_ops():
    """For each op's name, the function that reads its properties; empty if it has none."""
    readers = {}
    for path in [*HEADERS.glob("mlir/**/*.cpp.inc"), *HEADERS.glob("flang/Optimizer/**/*.cpp.inc")]:
        header = path.with_name(path.name.replace(".cpp.", ".h."))
        declared = header.read_text("utf-8") if header.exists() else ""
        names = re.findall(
            r'^class (\w+) : public ::mlir::Op<.*?Name\(\) \{\s+return [^"]*"(.*?)"', declared, re.M | re.S
        )
        if any(name.partition(".")[0] in OUR_DIALECTS for _, name in names):
            bodies = dict(
                re.findall(
                    r"(\w+)::readProperties\((.*?)^  return ::mlir::success", path.read_text("utf-8"), re.M | re.S
                )
            )
            readers |= {name: bodies.get(kind, "") for kind, name in names}
    return readers


def theirs(body, version):
    steps = []
    for optional, attribute, native in STEP.findall(body):
        is_segments, is_again = native.endswith("SegmentSizes"), any(key == native for key, _ in steps)
        if attribute:
            steps.append((attribute, "optional" if optional else "required"))
        elif not is_segments:
            steps.append((native, "native"))
        else:  # the function has it twice: as version 5 does, and then as version 6 does
            steps.append((native, "native" if is_again else "required"))
    return [(key, how) for key, how in steps if not key.endswith("SegmentSizes") or (how == "native") == (version == 6)]


def ours(name, version):
    hows = {properties.REQUIRED: "required", properties.OPTIONAL: "optional"}
    return [(each.key, hows.get(each.how, "native")) for each in properties.stored_properties(name, version)]


@pytest.mark.skipif(not (HEADERS / "mlir").is_dir(), reason="MLIR's headers are not installed")
def test_each_op_stores_its_properties_as_mlir_does():
    readers = upstream_ops()
    names = [name for dialect in sorted(OUR_DIALECTS) for name in op_names(dialect) if name in readers]
    assert len(names) > 1000
    wrong = {
        name: (ours(name, version), theirs(readers[name], version))
        for name in names
        for version in (5, 6)
        if ours(name, version) != theirs(readers[name], version)
    }
    assert wrong == {}
