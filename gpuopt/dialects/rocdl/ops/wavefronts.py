"""A thread's place in the grid, barriers, and the ops by which the lanes of a wavefront exchange values."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import llvm
from gpuopt.dialects.llvm.registers import RegisterRead
from gpuopt.dialects.rocdl.intrinsics import Intrinsic
from gpuopt.ir import PURE, SAME_TYPE, DictAttr, Op, Result, Value, i1, i32, operand, prop, result
from gpuopt.ir.constraints import exactly
from gpuopt.ir.declare.attributes import without_name
from gpuopt.ir.properties import DICTIONARIES, I32

_BINARY = "$a `,` $b attr-dict `:` `(` type($a) `,` type($b) `)` `->` type($out)"


class Register(RegisterRead, Intrinsic):
    """Reads an id or a size, whose values `range` may bound."""


class Size(RegisterRead):
    """A size of the workgroup or the grid. No register holds it: AMD's device library reads it from the dispatch."""


# fmt: off
class ThreadIdX(Register, name="rocdl.workitem.id.x"): ...
class ThreadIdY(Register, name="rocdl.workitem.id.y"): ...
class ThreadIdZ(Register, name="rocdl.workitem.id.z"): ...
class BlockIdX(Register, name="rocdl.workgroup.id.x"): ...
class BlockIdY(Register, name="rocdl.workgroup.id.y"): ...
class BlockIdZ(Register, name="rocdl.workgroup.id.z"): ...
class BlockDimX(Size, name="rocdl.workgroup.dim.x"): ...
class BlockDimY(Size, name="rocdl.workgroup.dim.y"): ...
class BlockDimZ(Size, name="rocdl.workgroup.dim.z"): ...
class GridDimX(Size, name="rocdl.grid.dim.x"): ...
class GridDimY(Size, name="rocdl.grid.dim.y"): ...
class GridDimZ(Size, name="rocdl.grid.dim.z"): ...
class ClusterIdX(Register, name="rocdl.cluster.id.x"): ...
class ClusterIdY(Register, name="rocdl.cluster.id.y"): ...
class ClusterIdZ(Register, name="rocdl.cluster.id.z"): ...
class WavefrontSize(Register, name="rocdl.wavefrontsize"): ...
# fmt: on


class Barrier(Op, name="rocdl.barrier"):
    """Waits for the whole workgroup, and makes what it has written visible."""

    syntax = "attr-dict"


class SBarrier(Intrinsic, name="rocdl.s.barrier"):
    """Waits for the whole workgroup, and orders no memory."""

    syntax = "attr-dict"


class WordBinary(Intrinsic):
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


class Ballot(Intrinsic, name="rocdl.ballot"):
    """A predicate of each lane of the wavefront, as bits."""

    pred: Value = operand(i1)
    out: Result = result(llvm.VALUE)
    syntax = "$pred attr-dict `:` type($out)"
    overloads = ("out",)


class Readfirstlane(Intrinsic, name="rocdl.readfirstlane"):
    """The value that the first active lane has."""

    src: Value = operand(llvm.VALUE)
    out: Result = result(like="src")
    syntax = "$src attr-dict `:` type($out)"
    overloads = ("out",)


class Readlane(Intrinsic, name="rocdl.readlane"):
    """`a` of lane `b`."""

    a: Value = operand(llvm.VALUE)
    b: Value = operand(i32)
    out: Result = result(like="a")
    syntax = _BINARY
    overloads = ("out",)


class FMed3(Intrinsic, name="rocdl.fmed3", traits=PURE | SAME_TYPE):
    """The median of three floats."""

    a: Value = operand(llvm.FLOATS)
    b: Value = operand(like="a")
    c: Value = operand(like="a")
    out: Result = result(like="a")
    syntax = "$a `,` $b `,` $c attr-dict `:` type($out)"
    overloads = ("out",)


_PAIR = exactly(
    llvm.StructType((i32, i32)), "LLVM dialect-compatible struct of 32-bit signless integerand32-bit signless integer"
)


class PermlaneSwap(Intrinsic):
    """Swaps the odd rows of lanes of `old` with the even rows of `src`, and yields both."""

    old: Value = operand(i32)
    src: Value = operand(i32)
    fi: bool = prop(llvm.I1)
    bound_control: bool = prop(llvm.I1, "boundControl")
    out: Result = result(_PAIR)
    syntax = (
        "attr-dict $old `,` $src `,` $fi `,` $bound_control `:` `(` type($old) `,` type($src) `)` "
        f"`->` {without_name(llvm.StructType)}(type($out))"
    )


class Permlane16Swap(PermlaneSwap, name="rocdl.permlane16.swap"): ...


class Permlane32Swap(PermlaneSwap, name="rocdl.permlane32.swap"): ...


class PermlaneX16(Intrinsic, name="rocdl.permlanex16"):
    """`src` of a lane in the other row of 16, which four bits of the two selectors pick."""

    old: Value = operand(like="src", says="all of {res, old, src0} have same type")
    src: Value = operand(llvm.VALUE)
    low_selector: Value = operand(llvm.VALUE)
    high_selector: Value = operand(like="low_selector", says="all of {src1, src2} have same type")
    fi: bool = prop(llvm.I1)
    bound_control: bool = prop(llvm.I1, "boundControl")
    out: Result = result(like="src", says="all of {res, old, src0} have same type")
    syntax = """attr-dict $old `,` $src `,` $low_selector `,` $high_selector `,` $fi `,` $bound_control
        `:` type($src) `,` type($low_selector)"""
    overloads = ("out",)


class UpdateDPP(Intrinsic, name="rocdl.update.dpp"):
    """`src` of the lane that the permutation `control` picks, or `old` where it picks none."""

    old: Value = operand(like="src", says="all of {res, src, old} have same type")
    src: Value = operand(llvm.VALUE)
    control: int = prop(I32, "dppCtrl")
    row_mask: int = prop(I32, "rowMask")
    bank_mask: int = prop(I32, "bankMask")
    bound_control: bool = prop(llvm.I1, "boundCtrl")
    out: Result = result(like="src", says="all of {res, src, old} have same type")
    syntax = "attr-dict $old `,` $src `with` $control `,` $row_mask `,` $bank_mask `,` $bound_control `:` type($src)"
    overloads = ("out",)
