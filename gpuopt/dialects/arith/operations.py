"""Which operation of `semantics.integers` each integer op is."""

from gpuopt.dialects import arith
from gpuopt.ir import Op

INTEGER_OPERATIONS: dict[type[Op], str] = {
    arith.AddI: "add",
    arith.SubI: "sub",
    arith.MulI: "mul",
    arith.DivUI: "udiv",
    arith.DivSI: "sdiv",
    arith.CeilDivUI: "uceildiv",
    arith.CeilDivSI: "sceildiv",
    arith.FloorDivSI: "sfloordiv",
    arith.RemUI: "urem",
    arith.RemSI: "srem",
    arith.AndI: "and",
    arith.OrI: "or",
    arith.XOrI: "xor",
    arith.ShLI: "shl",
    arith.ShRUI: "lshr",
    arith.ShRSI: "ashr",
    arith.MaxSI: "smax",
    arith.MaxUI: "umax",
    arith.MinSI: "smin",
    arith.MinUI: "umin",
}
# The comparison under which a maximum or a minimum is its first operand.
LHS_WINS_IF: dict[type[Op], str] = {arith.MaxSI: "sgt", arith.MaxUI: "ugt", arith.MinSI: "slt", arith.MinUI: "ult"}
