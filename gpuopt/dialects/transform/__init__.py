"""The transform dialect: scripts that say how to transform a program. `gpuopt.passes.transform` runs them."""

from gpuopt.ir import Dialect

DIALECT = Dialect(
    "transform",
    __name__,
    ops=[
        "ops.sequences",
        "ops.handles",
        "ops.applying",
        "ops.tiling",
        "ops.pattern_sets",
        "ops.structured",
        "ops.control",
        "ops.loops",
        "ops.buffers",
        "ops.functions",
        "ops.packing",
        "ops.devices",
        "ops.matchers",
        "ops.tuning",
        "ops.extensions",
        "ops.xegpu",
    ],
    types=["types"],
    attributes=["attributes"],
    folds=["folds"],
    verify_attribute="checks.verify_attribute",
)

__getattr__ = DIALECT.member
