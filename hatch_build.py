"""Has `build_core.py` make the grammar's tables and the compiled core, and puts them in the wheel."""

import runpy
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class CoreHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root).resolve()
        built = runpy.run_path(str(root / "build_core.py"))["build"]()
        build_data["artifacts"] += [path.relative_to(root).as_posix() for path in built]
        if any(path.suffix in (".so", ".pyd") for path in built):
            build_data.update(pure_python=False, infer_tag=True)
