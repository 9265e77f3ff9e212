"""The math functions of C, of NVIDIA's libdevice and of AMD's OCML."""

from __future__ import annotations

from gpuopt.simulator import pointers
from gpuopt.simulator.arithmetic import ROWS, sine_and_cosine
from gpuopt.simulator.library.table import Call, library
from gpuopt.simulator.threads import Threads
from gpuopt.simulator.values import Array

_UNARY = "acos acosh asin asinh atan atanh cbrt ceil cos cosh erf erfc exp exp10 exp2 expm1 floor log log10 log1p log2"
_UNARY += " round roundeven rsqrt sin sinh sqrt tan tanh trunc"
# By signature, the functions and their rows.
_FUNCTIONS = {
    "f:f": {name: name for name in _UNARY.split()} | {"fabs": "absf", "rint": "roundeven", "nearbyint": "roundeven"},
    "ff:f": {
        "atan2": "atan2",
        "copysign": "copysign",
        "pow": "powf",
        "fmod": "remf",
        "fmax": "maxnumf",
        "fmin": "minnumf",
    },
    "fi:f": {"powi": "fpowi", "pown": "fpowi"},
    "fff:f": {"fma": "fma"},
    "f:i": {"isinf": "isinf", "isnan": "isnan", "isfinite": "isfinite", "finite": "isfinite"},
    "i:i": {"abs": "absi", "llabs": "absi"},
}
_ROWS = {name: row for rows in _FUNCTIONS.values() for name, row in rows.items()}


def _spellings(names: str) -> str:
    return f"(?:__nv_|__nv_fast_|__ocml_|)({names})(?:f|d|_f16|_f32|_f64|)"


def _compute(call: Call, t: Threads, *arguments: Array) -> Array:
    return ROWS[_ROWS[call.name[1]]](call.types[0])(*arguments)


for _signature, _rows in _FUNCTIONS.items():
    library.of(_spellings("|".join(_rows)), _signature, poison="elementwise", is_for_host=False)(_compute)


@library.of(_spellings("sincos"), "fpp:", is_for_host=False)
def _sincos(call: Call, t: Threads, angle: Array, *targets: Array) -> None:
    for value, target in zip(sine_and_cosine(call.types[0])(angle), targets, strict=True):
        pointers.store(t, call.op, value, target, call.types[0])
