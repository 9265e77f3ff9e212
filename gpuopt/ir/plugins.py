"""Loads plugins: Python files, and modules that installed packages name in the `gpuopt.plugins`
group of entry points. Importing a plugin is what declares its passes and dialects."""

from __future__ import annotations

import os
import sys
from functools import cache

from gpuopt.ir.diagnostics import CompileError
from gpuopt.ir.locations import UNKNOWN, FileLoc, Location

GROUP = "gpuopt.plugins"
loaded_plugins: list[str] = []


def _failure(plugin: str, error: BaseException) -> CompileError:
    import traceback

    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == plugin]
    line = error.lineno if isinstance(error, SyntaxError) and error.filename == plugin else next(reversed(lines), None)
    loc: Location = FileLoc(plugin, line, 1) if line else UNKNOWN
    return CompileError(f"cannot load plugin '{plugin}': {type(error).__name__}: {error}", loc)


def _module_name(path: str) -> str:
    """The file's own if Python would import it so, once its folder is on the path: then plugins can import others."""
    from importlib.util import find_spec

    folder, file = os.path.split(os.path.realpath(path))
    name = file.removesuffix(".py")
    if folder not in sys.path:
        sys.path.append(folder)
    if name in sys.modules:
        origin = getattr(sys.modules[name], "__file__", None)
    else:
        spec = find_spec(name) if name.isidentifier() else None
        origin = spec.origin if spec else None
    is_this_file = origin is not None and os.path.realpath(origin) == os.path.join(folder, file)
    return name if is_this_file else f"gpuopt_plugin_{len(sys.modules)}"


def load_plugin(path: str) -> None:
    from types import ModuleType

    name = _module_name(path)
    if name in sys.modules:
        return
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = path
    loaded_plugins.append(path)
    try:
        with open(path, "rb") as file:
            source = file.read()
    except OSError as error:
        raise CompileError(f"cannot open plugin '{path}': {error.strerror}") from None
    try:
        exec(compile(source, path, "exec", dont_inherit=True), module.__dict__)
    except (Exception, SystemExit) as error:
        raise _failure(path, error) from error


def _any_installed() -> bool:
    """A quick look, since importing `importlib.metadata` takes as long as a small run."""
    for folder in sys.path:
        for name in os.listdir(folder) if os.path.isdir(folder) and os.access(folder, os.R_OK) else ():
            if name.endswith((".dist-info", ".egg-info")):
                try:
                    with open(os.path.join(folder, name, "entry_points.txt"), "rb") as file:
                        if GROUP.encode() in file.read():
                            return True
                except OSError:
                    continue
    return False


@cache
def load_installed_plugins() -> bool:
    """Called only when a name turns up that gpuopt itself does not know. Says whether there are any."""
    if not _any_installed():
        return False
    from importlib.metadata import entry_points

    for entry in entry_points(group=GROUP):
        loaded_plugins.append(entry.name)
        try:
            entry.load()
        except (Exception, SystemExit) as error:
            raise _failure(entry.name, error) from error
    return True
