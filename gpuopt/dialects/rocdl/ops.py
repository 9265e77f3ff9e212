"""The rocdl dialect's ops."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import llvm
from gpuopt.ir import (
    PURE,
    SAME_TYPE,
    DictAttr,
    Directive,
    Op,
    Parser,
    Result,
    Type,
    Value,
    i1,
    i32,
    operand,
    prop,
    result,
)
from gpuopt.ir.properties import DICTIONARIES

_BINARY = "$a `,` $b attr-dict `:` `(` type($a) `,` type($b) `)` `->` type($out)"


# fmt: off
class ThreadIdX(llvm.RegisterRead, name="rocdl.workitem.id.x"): ...
class ThreadIdY(llvm.RegisterRead, name="rocdl.workitem.id.y"): ...
class ThreadIdZ(llvm.RegisterRead, name="rocdl.workitem.id.z"): ...
class BlockIdX(llvm.RegisterRead, name="rocdl.workgroup.id.x"): ...
class BlockIdY(llvm.RegisterRead, name="rocdl.workgroup.id.y"): ...
class BlockIdZ(llvm.RegisterRead, name="rocdl.workgroup.id.z"): ...
class BlockDimX(llvm.RegisterRead, name="rocdl.workgroup.dim.x"): ...
class BlockDimY(llvm.RegisterRead, name="rocdl.workgroup.dim.y"): ...
class BlockDimZ(llvm.RegisterRead, name="rocdl.workgroup.dim.z"): ...
class GridDimX(llvm.RegisterRead, name="rocdl.grid.dim.x"): ...
class GridDimY(llvm.RegisterRead, name="rocdl.grid.dim.y"): ...
class GridDimZ(llvm.RegisterRead, name="rocdl.grid.dim.z"): ...
class ClusterIdX(llvm.RegisterRead, name="rocdl.cluster.id.x"): ...
class ClusterIdY(llvm.RegisterRead, name="rocdl.cluster.id.y"): ...
class ClusterIdZ(llvm.RegisterRead, name="rocdl.cluster.id.z"): ...
class WavefrontSize(llvm.RegisterRead, name="rocdl.wavefrontsize"): ...
class Barrier(llvm.Nullary, name="rocdl.barrier"): ...
class SBarrier(llvm.Nullary, name="rocdl.s.barrier"): ...
# fmt: on


class WordBinary(Op):
    a: Value = operand(i32)
    b: Value = operand(i32)
    out: Result = result(i32)
    syntax = _BINARY


class DsBpermute(WordBinary, name="rocdl.ds_bpermute"):
    """`b` of the lane whose byte address is `a`."""


class DsSwizzle(WordBinary, name="rocdl.ds_swizzle"):
    """`a` of the lane that the pattern `b` picks."""


class MaskedBitCount(WordBinary, traits=PURE):
    """`b` plus the number of bits of `a` that belong to lower lanes, in one half of the wavefront."""

    arg_attrs: Sequence[DictAttr] | None = prop(DICTIONARIES, optional=True)
    res_attrs: Sequence[DictAttr] | None = prop(DICTIONARIES, optional=True)


class MbcntLo(MaskedBitCount, name="rocdl.mbcnt.lo"): ...


class MbcntHi(MaskedBitCount, name="rocdl.mbcnt.hi"): ...


class Ballot(Op, name="rocdl.ballot"):
    pred: Value = operand(i1)
    out: Result = result(llvm.VALUE)
    syntax = "$pred attr-dict `:` type($out)"


class Readfirstlane(Op, name="rocdl.readfirstlane"):
    src: Value = operand(llvm.VALUE)
    out: Result = result(like="src")
    syntax = "$src attr-dict `:` type($out)"


class Readlane(Op, name="rocdl.readlane"):
    """`a` of lane `b`."""

    a: Value = operand(llvm.VALUE)
    b: Value = operand(i32)
    out: Result = result(like="a")
    syntax = _BINARY


class FMed3(Op, name="rocdl.fmed3", traits=PURE | SAME_TYPE):
    """The median."""

    a: Value = operand(llvm.FLOATS)
    b: Value = operand(like="a")
    c: Value = operand(like="a")
    out: Result = result(like="a")
    syntax = "$a `,` $b `,` $c attr-dict `:` type($out)"


def _read_pair_type(p: Parser) -> Type:
    return llvm.StructType.parse(p) if p.token == "<" else p.type()


_PAIR = llvm.StructType((i32, i32))
_PAIR_TYPE = Directive(_read_pair_type, lambda p, op, type: p.write(type.body()))


class PermlaneSwap(Op):
    """Swaps the odd rows of lanes of `old` with the even rows of `src`, and yields both."""

    old: Value = operand(i32)
    src: Value = operand(i32)
    fi: bool = prop(llvm.I1)
    bound_control: bool = prop(llvm.I1, "boundControl")
    out: Result = result(_PAIR)
    syntax = (
        "attr-dict $old `,` $src `,` $fi `,` $bound_control `:` `(` type($old) `,` type($src) `)` "
        f"`->` {_PAIR_TYPE}(type($out))"
    )


class Permlane16Swap(PermlaneSwap, name="rocdl.permlane16.swap"): ...


class Permlane32Swap(PermlaneSwap, name="rocdl.permlane32.swap"): ...
