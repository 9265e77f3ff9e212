"""The cuf dialect's attributes."""

from __future__ import annotations

from typing import ClassVar

from gpuopt.dialects.fir.attributes import CUDA_DATA
from gpuopt.ir import Attribute, DialectAttr, DictAttr, Enum, IntegerAttr, Parser

DECLARED = [CUDA_DATA]  # it is defined beside the variables of fir, which have it as a property

PROCEDURE_KEY = "cuf.proc_attr"
PROCEDURE = Enum(
    "host device host_device global grid_global", name="cuf.cuda_proc", words="CUDA Fortran procedure attributes"
)
TRANSFER = Enum(
    "device_host host_device device_device", name="cuf.cuda_transfer", words="CUDA Fortran data transfer kind"
)


class _Sizes(DialectAttr):
    """`<x = 2 : i64, y = 1 : i64>`, read in any order and printed in that of `keys`."""

    sizes: DictAttr
    keys: ClassVar[tuple[str, ...]]
    required: ClassVar[int]

    @classmethod
    def parse(cls, p: Parser) -> Attribute:
        def entry() -> tuple[str, Attribute]:
            if p.token not in cls.keys:
                raise p.error(f"expected one of: {', '.join(cls.keys)}")
            key = p.advance()
            p.expect("=")
            start, size = p.pos, p.attribute()
            if not isinstance(size, IntegerAttr):
                raise p.error("invalid kind of attribute specified", start)
            return key, size

        start, sizes = p.pos, dict(p.delimited("<", entry, ">"))
        for key in cls.keys[: cls.required]:
            if key not in sizes:
                raise p.error(f"struct is missing required parameter: {key}", start)
        return cls(DictAttr.of(sizes))

    def body(self) -> str:
        return f"<{', '.join([f'{key} = {size.text}' for key in self.keys if (size := self.sizes.get(key))])}>"


class ClusterDims(_Sizes, name="cuf.cluster_dims"):
    keys, required = ("x", "y", "z"), 3


class LaunchBounds(_Sizes, name="cuf.launch_bounds"):
    keys, required = ("maxTPB", "minBPM", "upperBoundClusterSize"), 2
