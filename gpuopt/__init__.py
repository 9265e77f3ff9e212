"""gpuopt: mlir-opt for the GPU pipeline, in Python. `docs/python.md` describes the API."""

from typing import TYPE_CHECKING, Any

from gpuopt.stamp import refuse_stale_build

refuse_stale_build()

__version__ = "0.1.0"
__all__ = [
    "Converter",
    "convert",
    "parse",
    "parse_attribute",
    "parse_type",
    "register_pass",
    "rewrite_greedily",
    "run_pipeline",
    "to_text",
    "tracing_rules",
    "translate",
    "verify",
]

if TYPE_CHECKING:
    from gpuopt.api import (
        Converter,
        convert,
        parse,
        parse_attribute,
        parse_type,
        register_pass,
        rewrite_greedily,
        run_pipeline,
        to_text,
        tracing_rules,
        translate,
        verify,
    )
else:

    def __getattr__(name: str) -> Any:
        """The API is imported on first use, since the commands need only parts of it."""
        if name not in __all__:
            raise AttributeError(f"module 'gpuopt' has no attribute '{name}'")
        from gpuopt import api

        return getattr(api, name)

    def __dir__() -> list[str]:
        return [*globals(), *__all__]
