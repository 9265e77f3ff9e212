"""What the 2019 IR had and today's has not."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import func
from gpuopt.ir import Attribute, FunctionType, Op, Type, Value, operands, prop, quote, symbol_text
from gpuopt.ir.properties import ANY_ATTR
from gpuopt.ir.symbols import lookup

SIZES = 6  # of the grid, then of the block


class WrappedLLVMType(Type):
    """`!llvm<"float*">`."""

    spelling: str

    def spell(self) -> str:
        return f"!llvm<{quote(self.spelling)}>"


class FunctionRef(Attribute):
    """`@kernel : (f32) -> ()`."""

    function: str
    signature: FunctionType

    def spell(self) -> str:
        return f"{symbol_text(self.function)} : {self.signature.text}"


class Kernel(func.Func):
    """A function with `nvvm.kernel`, which today's dialect would refuse on any but an `llvm.func`."""

    marker: Attribute = prop(ANY_ATTR, "nvvm.kernel")


class LaunchFunc(Op):
    """Not registered: its name belongs to today's op."""

    name = "gpu.launch_func"
    inputs: Sequence[Value] = operands()

    def verify(self) -> None:
        if len(self.operands) < SIZES:
            raise self.error(f"expected {SIZES} or more operands")
        if "kernel" not in self.attrs:
            raise self.error("attribute 'kernel' must be specified")
        if not isinstance(self.get_attr("kernel"), FunctionRef):
            raise self.error("attribute 'kernel' must be a function")

    @property
    def kernel(self) -> func.Func:
        reference = self.get_attr("kernel")
        assert isinstance(reference, FunctionRef)
        found = lookup(self, reference.function)
        if not isinstance(found, func.Func):
            raise self.plain_error(f"reference to undefined function '{reference.function}'")
        if found.function_type is not reference.signature:
            raise self.plain_error("reference to function with mismatched type")
        return found

    def verify_symbols(self) -> None:
        given, wanted = self.operand_types[SIZES:], self.kernel.function_type.inputs
        if len(given) != len(wanted):
            raise self.error(f"got {len(given)} kernel operands but expected {len(wanted)}")
        for position, (ours, theirs) in enumerate(zip(given, wanted, strict=True)):
            if ours is not theirs:
                raise self.error(f"type of function argument {position} does not match")
