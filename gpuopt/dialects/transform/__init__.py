"""The transform dialect: scripts that say how to transform a program. `gpuopt.passes.transform` runs them."""

from gpuopt.ir import Dialect

_FAMILIES = """sequences handles applying tiling pattern_sets structured control loops buffers functions packing devices
    matchers tuning extensions xegpu"""

DIALECT = Dialect(
    "transform",
    __name__,
    ops=[f"ops.{family}" for family in _FAMILIES.split()],
    types=["types"],
    attributes=["attributes"],
    folds=["folds"],
    verify_attribute="checks.verify_attribute",
)

__getattr__ = DIALECT.member
