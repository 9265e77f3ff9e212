"""Builds, in place, what gpuopt needs besides its source: the grammar's tables and the compiled core.

Each module that has a `.pxd` file beside it is compiled by Cython. Only what has changed is built again.
Without a C compiler there are only the tables, and the same modules run as Python.
"""

import os
import re
import runpy
import subprocess
import sys
import sysconfig
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent
PACKAGE = ROOT / "gpuopt"
SCRATCH = ROOT / "build" / "core"
PARSER = PACKAGE / "parser"
TABLES = PARSER / "mlir.tables"
TABLE_SOURCES = [PARSER / "mlir.lark", PARSER / "table_builder.py", PARSER / "terminals.py"]
STAMPS = runpy.run_path(str(PACKAGE / "stamp.py"))

# Annotations are for mypy; the C types are in the .pxd files. Every check that keeps Python safe stays on.
# With `binding`, a method would not check the class of its `self`.
DIRECTIVES = "annotation_typing=False,nonecheck=True,binding=False,auto_pickle=False"
DIRECTIVES += ",embedsignature=True,embedsignature.format=clinic"
C_FLAGS = [] if os.name == "nt" else ["-O2", "-g0", "-w", *os.environ.get("CFLAGS", "").split()]
# A small run is mostly the loading of these modules, which plain strings and fewer segments make quicker.
MACROS = [("CYTHON_COMPRESS_STRINGS", "0")]
LINUX_FLAGS = ["-fno-plt", "-Wl,-z,noseparate-code"] if sys.platform == "linux" else []


def extension_of(module: Path) -> Path:
    return module.with_suffix(sysconfig.get_config_var("EXT_SUFFIX"))


def sources_of(module: Path) -> set[Path]:
    """The module, its declarations, and all that they `cimport`."""
    found, pending = {module}, [module.with_suffix(".pxd")]
    for declarations in pending:
        if declarations not in found:
            found.add(declarations)
            names = re.findall(r"^from (gpuopt[\w.]*) cimport", declarations.read_text(encoding="utf-8"), re.MULTILINE)
            pending += [ROOT.joinpath(*name.split(".")).with_suffix(".pxd") for name in names]
    return found


def build_tables() -> None:
    grammar, builder, terminals = TABLE_SOURCES
    kinds = runpy.run_path(str(terminals))["KINDS"]
    TABLES.write_bytes(runpy.run_path(str(builder))["build_tables"](grammar.read_text(encoding="utf-8"), kinds))


def compile_c(name: str, source: Path, scratch: Path) -> Path:
    """Returns the extension module."""
    from setuptools import Distribution, Extension

    extension = Extension(
        name, [str(source)], define_macros=MACROS, extra_compile_args=C_FLAGS + LINUX_FLAGS, extra_link_args=LINUX_FLAGS
    )
    command = Distribution({"ext_modules": [extension]}).get_command_obj("build_ext")
    command.build_lib, command.build_temp, command.force = str(scratch), str(scratch), True
    command.ensure_finalized()
    command.run()
    return Path(command.get_ext_fullpath(name))


def has_compiler() -> bool:
    from setuptools.errors import BaseError, CCompilerError

    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch, "probe.c")
        source.write_text("#include <Python.h>\nPyMODINIT_FUNC PyInit_probe(void) { return NULL; }\n")
        try:
            compile_c("probe", source, Path(scratch))
        except (BaseError, CCompilerError) as error:
            print(
                f"gpuopt: no C compiler with Python's headers, so the core stays uncompiled: {error}", file=sys.stderr
            )
            return False
    return True


def compile_module(module: Path) -> None:
    name = ".".join(module.relative_to(ROOT).with_suffix("").parts)
    source = SCRATCH / f"{name}.c"
    print(f"compiling {name}", flush=True)
    command = [sys.executable, "-m", "cython", "-3", "-X", DIRECTIVES, "-o", source, module.relative_to(ROOT)]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(done.stderr)
    compile_c(name, source, SCRATCH).replace(extension_of(module))


def build() -> list[Path]:
    """Returns all the files that it has made, now or before: first the stamp."""
    modules = [declarations.with_suffix(".py") for declarations in sorted(PACKAGE.rglob("*.pxd"))]
    stamp, unchanged = Path(STAMPS["STAMP"]), {PACKAGE / name for name in STAMPS["fresh_sources"]()}
    if not TABLES.exists() or not unchanged.issuperset(TABLE_SOURCES):
        build_tables()
    stale = [each for each in modules if not extension_of(each).exists() or not unchanged >= sources_of(each)]
    if stale and not has_compiler():
        stale = modules = []
    # What is out of date goes first, so that a build that fails half way is taken up where it stopped.
    current = {extension_of(module) for module in modules if module not in stale}
    for extension in set(PACKAGE.rglob(f"*{sysconfig.get_config_var('EXT_SUFFIX')}")) - current:
        extension.unlink()
    sources = sorted({*TABLE_SOURCES, *[source for module in modules for source in sources_of(module)]})
    names = [source.relative_to(PACKAGE).as_posix() for source in sources]
    STAMPS["write_stamp"](names, is_complete=False)
    SCRATCH.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(compile_module, sorted(stale, key=lambda module: -module.stat().st_size)))
    STAMPS["write_stamp"](names, is_complete=True)
    return [stamp, TABLES, *map(extension_of, modules)]


if __name__ == "__main__":
    build()
