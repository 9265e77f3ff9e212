"""Coverage-guided fuzzing of the bytecode reader: any bytes give a `CompileError`, or IR that prints and is written.

It is built and run as `fuzz_parser.py` is. The seeds are files that `--emit-bytecode` wrote, of each version.
"""

import contextlib
import sys

import atheris

with atheris.instrument_imports(include=["gpuopt"]):
    import gpuopt.api
    import gpuopt.bytecode.reader
    from gpuopt.bytecode import MAGIC
    from gpuopt.bytecode.writer import write_bytecode
    from gpuopt.ir import CompileError
    from gpuopt.ir.diagnostics import handling_diagnostics
    from gpuopt.ir.registry import OUR_DIALECTS, op_names

    for dialect in OUR_DIALECTS:
        op_names(dialect)


def check(data):
    try:
        with handling_diagnostics(lambda diagnostic: None):
            module = gpuopt.api.parse(MAGIC + data[len(MAGIC) :], allow_unregistered=True)
    except CompileError as error:
        str(error)
    else:
        gpuopt.api.to_text(module)
        gpuopt.api.to_text(module, generic=True, debug_info=True)
        with contextlib.suppress(CompileError):
            write_bytecode(module)


if __name__ == "__main__":
    atheris.Setup(sys.argv, check)
    atheris.Fuzz()
