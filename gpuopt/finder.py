"""A shorter way to gpuopt's own bytecode, for the `gpuopt` command.

A small run imports a hundred modules, and Python's search for each takes half as long as running it.
This finder reads the same `.pyc` files and checks them in the same way, but knows where they are.
If one is missing or stale, Python goes on as usual.
"""

from __future__ import annotations

import marshal
import os
import sys
from collections.abc import Sequence
from types import CodeType, ModuleType

from gpuopt.typed import TYPE_CHECKING

if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec, SourceFileLoader
    from importlib.util import MAGIC_NUMBER
else:  # where importlib, which is slow to import, has them from
    from _frozen_importlib import ModuleSpec
    from _frozen_importlib_external import MAGIC_NUMBER, SourceFileLoader


class _Loader(SourceFileLoader):
    code: CodeType

    def exec_module(self, module: ModuleType) -> None:
        exec(self.code, module.__dict__)


class _Finder:
    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if not path or not name.startswith("gpuopt."):
            return None
        folder, leaf = path[0] + os.sep, name.rpartition(".")[2]
        source, cached = f"{folder}{leaf}.py", f"{folder}__pycache__{os.sep}{leaf}.{sys.implementation.cache_tag}.pyc"
        try:
            status = os.stat(source)
            with open(cached, "rb", buffering=0) as file:
                data = file.read()
        except OSError:
            return None
        stamp = int(status.st_mtime) << 32 | status.st_size << 64  # after four bytes of flags (PEP 552)
        if stamp < 0 or data[:16] != MAGIC_NUMBER + stamp.to_bytes(12, "little"):
            return None
        loader = _Loader(name, source)
        loader.code = marshal.loads(data[16:])
        spec = ModuleSpec(name, loader, origin=source)
        spec.has_location, spec.cached = True, cached
        return spec


def install() -> None:
    if not sys.flags.optimize and not sys.pycache_prefix:  # which put the files elsewhere
        sys.meta_path.insert(0, _Finder)
