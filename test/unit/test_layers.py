"""Each module has one job, and imports point one way: among packages and modules, counting those inside functions."""

import ast
import graphlib
from pathlib import Path

import gpuopt

PACKAGE = Path(gpuopt.__file__).parent
# A package may import those before it.
LAYERS = """
    stamp ir semantics interfaces parser printer bytecode dialects analysis rewrite targets legacy passes simulator
    driver api tools cli __main__
""".split()  # noqa: SIM905
MODULES = {
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__"): path
    for path in PACKAGE.rglob("*.py")
}
TREES = {module: ast.parse(path.read_text(encoding="utf-8")) for module, path in MODULES.items()}


def imports_of(module):
    found = set()
    for node in ast.walk(TREES[module]):
        if isinstance(node, ast.ImportFrom):
            assert not node.level and node.names[0].name != "*", module
            names = [f"{node.module}.{alias.name}" for alias in node.names]
            found |= {name if name in MODULES else node.module for name in names}
        elif isinstance(node, ast.Import):
            found |= {alias.name for alias in node.names}
    return found & MODULES.keys()


IMPORTS = {module: imports_of(module) for module in MODULES}


def layer(module):
    return LAYERS.index("api" if module == "gpuopt" else module.split(".")[1])


def test_no_package_imports_a_later_one():
    wrong = {(module, other) for module, others in IMPORTS.items() for other in others if layer(other) > layer(module)}
    assert wrong == set()


def test_no_modules_import_each_other_in_a_ring():
    assert len(list(graphlib.TopologicalSorter(IMPORTS).static_order())) == len(MODULES)


def test_each_module_is_named_for_its_job_and_opens_with_it():
    vague = {"util", "utils", "misc", "common", "helpers", "base", "bases", "rare", "others", "part2"}
    assert [module for module, path in MODULES.items() if vague & set(path.stem.split("_"))] == []
    assert [module for module in MODULES if not ast.get_docstring(TREES[module])] == []


def test_no_dialect_or_pass_has_a_long_module():
    lengths = {module: path.read_bytes().count(b"\n") for module, path in MODULES.items()}
    families = "gpuopt.dialects.", "gpuopt.passes."
    assert [module for module, length in lengths.items() if module.startswith(families) and length > 450] == []
