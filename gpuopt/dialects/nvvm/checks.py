"""The checks on discardable attributes that are called `nvvm.x`."""

from __future__ import annotations

from gpuopt.dialects import llvm
from gpuopt.ir import Attribute, DenseArrayAttr, IntegerAttr, Op, i32


def verify_attribute(op: Op, name: str, attr: Attribute) -> None:
    if name == "nvvm.kernel" and not isinstance(op, llvm.Func):
        raise op.plain_error(f"'{name}' attribute attached to unexpected op")
    if name in ("nvvm.maxntid", "nvvm.reqntid", "nvvm.cluster_dim"):
        if not isinstance(attr, DenseArrayAttr) or attr.element is not i32 or not 1 <= len(attr.values) <= 3:
            raise op.plain_error(f"'\"{name}\"' attribute must be integer array with maximum 3 index")
    elif name in ("nvvm.minctasm", "nvvm.maxnreg", "nvvm.cluster_max_blocks") and not isinstance(attr, IntegerAttr):
        raise op.plain_error(f"'\"{name}\"' attribute must be integer constant")
    if name == "nvvm.blocksareclusters" and not ("nvvm.reqntid" in op.attrs and "nvvm.cluster_dim" in op.attrs):
        raise op.plain_error(f"'\"{name}\"' attribute must be used along with 'nvvm.reqntid' and 'nvvm.cluster_dim'")
