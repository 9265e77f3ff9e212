"""Has `build_core.py` make the grammar's tables and the compiled core, and puts them in the wheel."""

import re
import runpy
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class CoreHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root).resolve()
        stamp, *built = runpy.run_path(str(root / "build_core.py"))["build"]()
        if version != "editable":  # a wheel has no .pxd files, so its stamp has no lines for them
            short = root / "build" / stamp.name
            short.write_text(re.sub(r".*\.pxd\n", "", stamp.read_text(encoding="utf-8")), encoding="utf-8")
            build_data["force_include"][str(short)] = stamp.relative_to(root).as_posix()
        build_data["artifacts"] += [path.relative_to(root).as_posix() for path in built]
        if any(path.suffix in (".so", ".pyd") for path in built):
            build_data.update(pure_python=False, infer_tag=True)
