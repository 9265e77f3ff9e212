"""Coverage-guided fuzzing of the parser, verifier and printer: any input gives text or a `CompileError`.

pip install atheris
python test/fuzz/fuzz_parser.py NEW_CORPUS_FOLDER SEED_FOLDER... -max_total_time=600
"""

import sys

import atheris

with atheris.instrument_imports(include=["gpuopt"]):
    import gpuopt.api
    from gpuopt.ir import CompileError
    from gpuopt.ir.diagnostics import handling_diagnostics
    from gpuopt.ir.registry import UPSTREAM_DIALECTS, dialect_module
    from gpuopt.ir.strings import from_bytes
    from gpuopt.parser import operations, replay  # noqa: F401 (so that it is instrumented)

    operations._WORTH_REPLAYING = 0
    for dialect in UPSTREAM_DIALECTS:
        dialect_module(dialect)


def check(data):
    try:
        with handling_diagnostics(lambda diagnostic: None):
            module = gpuopt.api.parse(from_bytes(data), allow_unregistered=True)
    except CompileError as error:
        str(error)
    else:
        gpuopt.api.to_text(module)
        gpuopt.api.to_text(module, generic=True, debug_info=True)


if __name__ == "__main__":
    atheris.Setup(sys.argv, check)
    atheris.Fuzz()
