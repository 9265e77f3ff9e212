"""Which buffer a memref is a view of."""

from gpuopt.ir import Value

VIEWS = frozenset(
    f"memref.{name}"
    for name in (
        "assume_alignment", "cast", "collapse_shape", "expand_shape", "extract_strided_metadata", "memory_space_cast",
        "reinterpret_cast", "reshape", "subview", "transpose", "view",
    )
)  # fmt: skip


def buffer_of(value: Value) -> Value:
    """The memref that `value` is a view of."""
    while value.op is not None and value.op.name in VIEWS:
        value = value.op.operands[0]
    return value
