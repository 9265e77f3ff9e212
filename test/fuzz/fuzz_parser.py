"""Coverage-guided fuzzing of the compiled parser, verifier and printer: any input gives text or a `CompileError`.

In a clone of its own, with clang and atheris installed:

    CC=clang LDSHARED='clang -shared' CFLAGS='-O1 -g -fsanitize=address,fuzzer-no-link' python build_core.py
    LD_PRELOAD=$(python -c 'import atheris; print(atheris.path())')/asan_with_fuzzer.so \\
        ASAN_OPTIONS=detect_leaks=0 PYTHONMALLOC=malloc PYTHONPATH=. \\
        python test/fuzz/fuzz_parser.py NEW_CORPUS_FOLDER SEED_FOLDER... -max_total_time=600 -rss_limit_mb=8000
"""

import sys

import atheris

with atheris.instrument_imports(include=["gpuopt"]):
    import gpuopt.api
    from gpuopt.ir import CompileError
    from gpuopt.ir.diagnostics import handling_diagnostics
    from gpuopt.ir.registry import OUR_DIALECTS, op_names
    from gpuopt.ir.strings import from_bytes

    for dialect in OUR_DIALECTS:
        op_names(dialect)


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
