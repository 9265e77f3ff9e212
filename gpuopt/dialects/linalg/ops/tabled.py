"""The named ops of fixed rank, as a table: products of vectors and matrices, convolutions and poolings.

A row has an op's name, a letter for each of its loops, and the indices of each operand; `.` is a scalar. The loops that
the last operand lacks are reductions. A capital is a sliding window: `H` is `h * stride + y * dilation`, and likewise
`D` of `d` and `z`, and `W` of `w` and `x`.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import ClassVar

from gpuopt.dialects.linalg.attributes import AFFINE_MAPS, MEMOIZED_MAPS
from gpuopt.dialects.linalg.dimensions import contraction_fault, convolution_fault
from gpuopt.dialects.linalg.indexing import Maps
from gpuopt.dialects.linalg.ops.named import AnyNamed, Named, declare
from gpuopt.ir import (
    AffineDim,
    AffineExpr,
    AffineMap,
    ArrayAttr,
    Attribute,
    DenseAttr,
    IntegerType,
    TensorType,
    i64,
    prop,
)
from gpuopt.ir.builtin.flattening import simplify_map
from gpuopt.ir.properties import PropKind

_PRODUCTS = """
    dot           k        k k .
    matvec        mk       mk k m
    vecmat        nk       k kn n
    batch_matvec  bmk      bmk bk bm
    batch_vecmat  bnk      bk bkn bn
    mmt4d         mnkijl   mkil nkjl mnij
    batch_mmt4d   bmnkijl  bmkil bnkjl bmnij
"""
_QUANTIZED_PRODUCTS = """
    quantized_matmul        mnk   mk kn . . mn
    quantized_batch_matmul  bmnk  bmk bkn . . bmn
"""
_PLAIN_CONVOLUTIONS = """
    conv_1d  wx      W x w
    conv_2d  hwyx    HW yx hw
    conv_3d  dhwzyx  DHW zyx dhw
"""
_CONVOLUTIONS = """
    conv_1d_nwc_wcf                nwfxc      nWc xcf nwf
    conv_1d_ncw_fcw                nfwcx      ncW fcx nfw
    conv_2d_nhwc_hwcf              nhwfyxc    nHWc yxcf nhwf
    conv_2d_nhwc_hwcf_q            nhwfyxc    nHWc yxcf . . nhwf
    conv_2d_nhwc_fhwc              nhwfyxc    nHWc fyxc nhwf
    conv_2d_nhwc_fhwc_q            nhwfyxc    nHWc fyxc . . nhwf
    conv_2d_nchw_fchw              nfhwcyx    ncHW fcyx nfhw
    conv_2d_nchw_fchw_q            nfhwcyx    ncHW fcyx . . nfhw
    conv_2d_ngchw_fgchw            ngfhwcyx   ngcHW fgcyx ngfhw
    conv_2d_ngchw_gfchw            ngfhwcyx   ngcHW gfcyx ngfhw
    conv_2d_ngchw_gfchw_q          ngfhwcyx   ngcHW gfcyx . . ngfhw
    conv_2d_nhwgc_gfhwc            nhwgfyxc   nHWgc gfyxc nhwgf
    conv_2d_nhwgc_gfhwc_q          nhwgfyxc   nHWgc gfyxc . . nhwgf
    conv_3d_ndhwc_dhwcf            ndhwfzyxc  nDHWc zyxcf ndhwf
    conv_3d_ndhwc_dhwcf_q          ndhwfzyxc  nDHWc zyxcf . . ndhwf
    conv_3d_ncdhw_fcdhw            nfdhwczyx  ncDHW fczyx nfdhw
    depthwise_conv_1d_nwc_wc       nwcx       nWc xc nwc
    depthwise_conv_1d_ncw_cw       nwcx       ncW cx ncw
    depthwise_conv_1d_nwc_wcm      nwcmx      nWc xcm nwcm
    depthwise_conv_2d_nhwc_hwc     nhwcyx     nHWc yxc nhwc
    depthwise_conv_2d_nhwc_hwc_q   nhwcyx     nHWc yxc . . nhwc
    depthwise_conv_2d_nchw_chw     nhwcyx     ncHW cyx nchw
    depthwise_conv_2d_nhwc_hwcm    nhwcmyx    nHWc yxcm nhwcm
    depthwise_conv_2d_nhwc_hwcm_q  nhwcmyx    nHWc yxcm . . nhwcm
    depthwise_conv_3d_ndhwc_dhwc   ndhwzyxc   nDHWc zyxc ndhwc
    depthwise_conv_3d_ncdhw_cdhw   ndhwzyxc   ncDHW czyx ncdhw
    depthwise_conv_3d_ndhwc_dhwcm  ndhwmzyxc  nDHWc zyxcm ndhwcm
"""
# For each layout: its loops, its operands, and the poolings that it has.
_POOLINGS = {
    "nwc": ("nwcx", "nWc x nwc", "sum max min max_unsigned min_unsigned"),
    "ncw": ("ncwx", "ncW x ncw", "sum max"),
    "nhwc": ("nhwcyx", "nHWc yx nhwc", "sum max min max_unsigned min_unsigned"),
    "nchw": ("nchwyx", "ncHW yx nchw", "sum max"),
    "ndhwc": ("ndhwczyx", "nDHWc zyx ndhwc", "sum max min"),
}
_POOLED_BY = {"sum": "add", "max": "max_signed", "min": "min_signed"}
_DOES = {
    "multiply_add": "Adds up products",
    "quantized": "Adds up products, after taking each factor's zero point from it",
    "random": "Fills with pseudo-random numbers, given their least, their greatest and a seed",
}
_WINDOWS = {"D": ("d", "z"), "H": ("h", "y"), "W": ("w", "x")}


def _windows_in(indices: str) -> list[str]:
    return [letter for letter in indices if letter in _WINDOWS]


@cache
def maps_of(loops: str, indices: str, strides: tuple[int, ...] = (), dilations: tuple[int, ...] = ()) -> ArrayAttr:
    """The maps that a row stands for."""
    exprs: dict[str, AffineExpr] = {letter: AffineDim(position) for position, letter in enumerate(loops)}
    windows = _windows_in(indices)
    ones = (1,) * len(windows)
    for window, stride, dilation in zip(windows, strides or ones, dilations or ones, strict=True):
        outer, inner = _WINDOWS[window]
        exprs[window] = exprs[outer] * stride + exprs[inner] * dilation
    results = [tuple([exprs[letter] for letter in each.strip(".")]) for each in indices.split()]
    return ArrayAttr(tuple([simplify_map(AffineMap(len(loops), 0, each)) for each in results]))


@cache
def iterators_of(loops: str, indices: str) -> tuple[str, ...]:
    written = indices.split()[-1]
    return tuple(["parallel" if loop in written else "reduction" for loop in loops])


class Tabled(Named):
    """A named op whose `loops` and `indices` are a row of the table."""

    loops: ClassVar[str]
    indices: ClassVar[str]

    @property
    def iterator_types(self) -> tuple[str, ...]:
        return iterators_of(self.loops, self.indices)

    def implied_maps(self) -> ArrayAttr:
        return maps_of(self.loops, self.indices)

    @property
    def indexing_maps(self) -> Maps:
        maps: Maps = AFFINE_MAPS.decode(self._memoized())
        return maps

    def complete(self) -> None:
        super().complete()
        self._memoized()

    def _memoized(self) -> Attribute:
        """As in mlir-opt, an op that was read in generic form gets the attribute when it is first asked for."""
        maps = self.get_attr(MEMOIZED_MAPS)
        if maps is None:
            maps = self.implied_maps()
            self.set_attr(MEMOIZED_MAPS, maps)
        return maps

    def verify(self) -> None:
        super().verify()
        if not AFFINE_MAPS.members[self._memoized()]:
            raise self.error(f"attribute '{MEMOIZED_MAPS}' failed to satisfy constraint: {AFFINE_MAPS.words}")


class Product(Tabled):
    """Adds to its init the products of its two inputs."""

    def verify_regions(self) -> None:
        super().verify_regions()
        if fault := contraction_fault(self):
            raise self.plain_error(fault)


class Convolution(Tabled):
    """Slides a window over its first input. The second is the filter, or for a pooling only has the window's shape."""

    @classmethod
    def window_rank(cls) -> int:
        return len(_windows_in(cls.indices))

    def _steps(self, key: str) -> tuple[int, ...]:
        given = self.get_attr(key) if key in self.declaration.slots else None
        return _numbers(given) if isinstance(given, DenseAttr) else (1,) * self.window_rank()

    @property
    def strides(self) -> tuple[int, ...]:
        return self._steps("strides")

    @property
    def dilations(self) -> tuple[int, ...]:
        return self._steps("dilations")

    def implied_maps(self) -> ArrayAttr:
        return maps_of(self.loops, self.indices, self.strides, self.dilations)

    def verify(self) -> None:
        super().verify()
        if fault := convolution_fault(self.indexing_maps, self.iterator_types):
            raise self.plain_error(fault)


@cache
def _numbers(steps: DenseAttr) -> tuple[int, ...]:
    return tuple(steps.values())


def steps_attr(steps: Sequence[int]) -> DenseAttr:
    """Strides or dilations, as a convolution holds them."""
    return DenseAttr.of(TensorType((len(steps),), i64), steps)


class _Steps(PropKind):
    def __init__(self, rank: int) -> None:
        words = f"64-bit signless int elements attribute of shape [{rank}]"
        super().__init__(DenseAttr, words, lambda attr: attr.type.element is i64 and attr.type.shape == (rank,))

    def stores(self, attr: object) -> bool:
        return isinstance(attr, DenseAttr) and isinstance(attr.type.element, IntegerType)


@cache
def _strided(rank: int) -> type[Convolution]:
    """The base of the convolutions that take strides and dilations, for a window of this rank."""
    fields = {f"given_{key}": prop(_Steps(rank), key, optional=True) for key in ("strides", "dilations")}
    return type(f"_Strided{rank}D", (Convolution,), {"__module__": __name__, **fields})


def _rows(table: str) -> list[list[str]]:
    return [line.split(maxsplit=2) for line in table.strip().splitlines()]


def _of_row(base: type[AnyNamed], name: str, loops: str, indices: str, computes: str) -> type[AnyNamed]:
    *inputs, init = [f"[{', '.join(each.strip('.'))}]" for each in indices.split()]
    what = _DOES.get(computes) or f"Combines each window by `{computes.removeprefix('pool_')}`"
    windows = "" if indices.islower() else " A capital is a place in a sliding window."
    doc = f"{what}. The inputs are indexed {' and '.join(inputs)}, and the init {init}.{windows}"
    return declare(base, name, doc, loops=loops, indices=indices, computes=computes)


def _convolution(name: str, loops: str, indices: str, computes: str) -> type[Convolution]:
    base = _strided(len(_windows_in(indices)))
    return _of_row(base, name, loops, indices, computes)


CONVOLUTIONS = [
    *[
        _of_row(Convolution, name, loops, indices, "multiply_add")
        for name, loops, indices in _rows(_PLAIN_CONVOLUTIONS)
    ],
    *[
        _convolution(name, loops, indices, "quantized" if name.endswith("_q") else "multiply_add")
        for name, loops, indices in _rows(_CONVOLUTIONS)
    ],
    *[
        _convolution(f"pooling_{layout}_{kind}", loops, indices, f"pool_{_POOLED_BY.get(kind, kind)}")
        for layout, (loops, indices, kinds) in _POOLINGS.items()
        for kind in kinds.split()
    ],
]
DECLARED = [
    *CONVOLUTIONS,
    *[_of_row(Product, name, loops, indices, "multiply_add") for name, loops, indices in _rows(_PRODUCTS)],
    *[_of_row(Tabled, name, loops, indices, "quantized") for name, loops, indices in _rows(_QUANTIZED_PRODUCTS)],
    _of_row(Tabled, "fill_rng_2d", "mn", ". . . mn", "random"),
]
TABLED = {kind.name: kind for kind in DECLARED}
