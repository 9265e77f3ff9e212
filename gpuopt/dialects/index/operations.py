"""Which operation of `semantics.integers` each binary op is."""

from gpuopt.dialects import index as idx
from gpuopt.ir import Op

INTEGER_OPERATIONS: dict[type[Op], str] = {
    idx.Add: "add",
    idx.Sub: "sub",
    idx.Mul: "mul",
    idx.DivS: "sdiv",
    idx.DivU: "udiv",
    idx.CeilDivS: "sceildiv",
    idx.CeilDivU: "uceildiv",
    idx.FloorDivS: "sfloordiv",
    idx.RemS: "srem",
    idx.RemU: "urem",
    idx.MaxS: "smax",
    idx.MaxU: "umax",
    idx.MinS: "smin",
    idx.MinU: "umin",
    idx.Shl: "shl",
    idx.ShrS: "ashr",
    idx.ShrU: "lshr",
    idx.And: "and",
    idx.Or: "or",
    idx.XOr: "xor",
}
