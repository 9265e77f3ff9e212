"""Imports point one way."""

import ast
from pathlib import Path

import gpuopt

PACKAGE = Path(gpuopt.__file__).parent
# Each layer may import those below it, and itself.
LEVELS = {
    **{"typed": -1, "__version__": -1},
    **{"ir": 0, "dialects": 1, "parser": 1, "printer": 1, "rewrite": 2, "targets": 2},
    **{"passes": 3, "simulator": 3, "legacy": 3},
}


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}".split(".") for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)


def test_no_layer_imports_one_above_or_beside_it():
    wrong = {
        f"{path.relative_to(PACKAGE)} imports {name[1]}"
        for layer, level in LEVELS.items()
        for path in (PACKAGE / layer).rglob("*.py")
        for name in imports_of(path)
        if name[0] == "gpuopt" and name[1:2] not in ([], [layer]) and LEVELS.get(name[1], 4) >= level
    }
    assert wrong == set()
