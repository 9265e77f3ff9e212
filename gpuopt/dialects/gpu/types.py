"""The gpu dialect's types."""

from __future__ import annotations

from gpuopt.ir import DYNAMIC, DialectType, IntegerType, Parser, Type, f16, f32, f64, i32, quote
from gpuopt.ir.constraints import exactly

si8, ui8 = IntegerType(8, "s"), IntegerType(8, "u")


class AsyncTokenType(DialectType, name="gpu.async.token"):
    """Stands for the completion of an asynchronous op."""


class DnTensorHandleType(DialectType, name="gpu.sparse.dntensor_handle"):
    pass


class SpMatHandleType(DialectType, name="gpu.sparse.spmat_handle"):
    pass


class SpGEMMOpHandleType(DialectType, name="gpu.sparse.spgemmop_handle"):
    pass


class MMAMatrixType(DialectType, name="gpu.mma_matrix"):
    """A matrix spread over a subgroup. `operand` is its role in `C += A * B`: AOp, BOp or COp."""

    shape: tuple[int, ...]
    element: Type
    operand: str

    @classmethod
    def parse(cls, p: Parser) -> MMAMatrixType:
        start = p.pos - len("mma_matrix")
        p.expect("<")
        sizes, shape = p.pos, p.dimensions()
        if DYNAMIC in shape:
            offset = sum([len(f"{size}x") for size in shape[: shape.index(DYNAMIC)]])
            raise p.error("expected static shape", sizes + offset)
        element = p.type()
        p.expect(",")
        operand = p.string()
        p.expect(">")
        if operand not in ("AOp", "BOp", "COp"):
            raise p.error("operand expected to be one of AOp, BOp or COp", start)
        if len(shape) != 2:
            raise p.error("MMAMatrixType must have exactly two dimensions", start)
        if element not in (si8, ui8, i32, f16, f32, f64):
            raise p.error("MMAMatrixType elements must be SI8, UI8, I32, F16, F32, or F64", start)
        return cls(shape, element, operand)

    def body(self) -> str:
        return f"<{self.shape[0]}x{self.shape[1]}x{self.element.text}, {quote(self.operand)}>"


token = AsyncTokenType()
TOKEN = exactly(token, "async token type")
