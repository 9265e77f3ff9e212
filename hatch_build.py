"""Builds the parser's tables into the wheel, so that an installed gpuopt never has to import Lark."""

import runpy
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class TablesHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        parser = Path(self.root, "gpuopt", "parser")
        build_tables = runpy.run_path(str(parser / "table_builder.py"))["build_tables"]
        (parser / "mlir.tables").write_bytes(build_tables((parser / "mlir.lark").read_text(encoding="utf-8")))
        build_data["artifacts"].append("gpuopt/parser/mlir.tables")
