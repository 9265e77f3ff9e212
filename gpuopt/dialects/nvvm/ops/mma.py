"""The products of matrices whose layout in a warp's registers PTX defines."""

from __future__ import annotations

from collections.abc import Sequence
from typing import ClassVar

from gpuopt.dialects import llvm
from gpuopt.dialects.nvvm.attributes.matrices import (
    B1_OP,
    BLOCK_SCALE_FORMAT,
    BLOCK_SCALE_KIND,
    INT_OVERFLOW,
    MMA_KIND,
    MMA_LAYOUT,
    MMA_SHAPE,
    MMA_TYPE,
    SCALE_VECTOR,
    MMAShapeAttr,
)
from gpuopt.ir import (
    UNIT,
    IntegerType,
    Op,
    Parser,
    Printer,
    Result,
    Type,
    Value,
    VectorType,
    f16,
    f32,
    f64,
    i16,
    i32,
    operand,
    operands,
    prop,
    result,
    results_text,
    types_text,
)
from gpuopt.ir.properties import FLAG, I32_ARRAY

HALVES = VectorType((2,), f16)
SMALL_FLOATS = "e4m3", "e5m2", "e3m2", "e2m3", "e2m1"
# The bits that an element of a factor takes in a register.
ELEMENT_BITS = {"f64": 64, "tf32": 32, "f16": 16, "bf16": 16, "s8": 8, "u8": 8, "s4": 4, "u4": 4, "b1": 1}
ELEMENT_BITS |= dict.fromkeys(SMALL_FLOATS, 8)
_TYPE_KEYS = "multiplicandAPtxType", "multiplicandBPtxType"


def implied_type(register: Type, is_sum: bool) -> str | None:
    """PTX's name for what a register holds, if its type tells."""
    if isinstance(register, llvm.StructType):
        return implied_type(register.members[0], is_sum) if register.members else None
    if isinstance(register, IntegerType):
        return "s32" if is_sum else None
    names: dict[Type, str] = {f64: "f64", f16: "f16", HALVES: "f16", f32: "f32" if is_sum else "tf32"}
    return names.get(register)


# What a lane holds: of each factor, and the choices for the addend and for the result.
_Registers = tuple[list[Type], list[Type], list[list[Type]], list[list[Type]]]


def _is_integer(element: str) -> bool:
    return element in ("s8", "u8", "s4", "u4", "b1")


def _depth(element: str) -> int:
    """How much of a product's `k` one register in each of four lanes covers."""
    return 128 // ELEMENT_BITS[element]


def _registers_of_8_rows(element: str, k: int) -> _Registers | None:
    if (element, k) == ("f16", 4):
        sums: list[list[Type]] = [[HALVES] * 4, [f32] * 8]
        return [HALVES] * 2, [HALVES] * 2, sums, sums
    if (element, k) == ("f64", 4):
        return [f64], [f64], [[f64] * 2], [[f64] * 2]
    if _is_integer(element) and k == _depth(element):
        return [i32], [i32], [[i32] * 2], [[i32] * 2]
    return None


class Product(Op):
    """`C + A * B`."""

    shape: MMAShapeAttr = prop(MMA_SHAPE)
    operand_a: Sequence[Value] = operands(llvm.VALUE)
    operand_b: Sequence[Value] = operands(llvm.VALUE)
    operand_c: Sequence[Value] = operands(llvm.VALUE)
    out: Result = result(llvm.STRUCT)
    type_a: str | None = prop(MMA_TYPE, _TYPE_KEYS[0], optional=True)
    type_b: str | None = prop(MMA_TYPE, _TYPE_KEYS[1], optional=True)
    # The lists of operands that follow those three, and their types.
    extras: ClassVar[dict[str, tuple[Type, ...]]] = {}
    after_list: ClassVar[str] = ""

    @classmethod
    def parse(cls, p: Parser) -> Op:
        lists = []
        for keyword in "A", "B", "C", *cls.extras:
            p.expect(keyword)
            lists.append(p.operands("[]"))
        attrs = p.attr_dict()
        p.expect(":")
        start, signature = p.pos, p.function_type()
        if len(signature.inputs) != 3:
            raise p.error(
                f"expected one type for each operand segment but got {len(signature.inputs)} types", p.op_start
            )
        types: list[Type | tuple[Type, ...]] = [*signature.inputs, *cls.extras.values()]
        values = [p.resolve_all(uses, type, start) for uses, type in zip(lists, types, strict=True)]
        for key, type in zip(_TYPE_KEYS, signature.inputs, strict=False):
            if key not in attrs:
                if (implied := implied_type(type, is_sum=False)) is None:
                    raise p.error(f"attribute {key} is not provided explicitly and cannot be inferred", p.op_start)
                attrs[key] = MMA_TYPE.encode(implied)
        sizes = [len(registers) for registers in values[:3]]
        for extra in values[3:]:  # each of these operands is a field of its own
            sizes += [1] * len(extra)
        attrs["operandSegmentSizes"] = I32_ARRAY.encode(sizes)
        return cls.create([value for each in values for value in each], signature.results, attrs)

    def print(self, p: Printer) -> None:
        lists = {"A": self.operand_a, "B": self.operand_b, "C": self.operand_c}
        types = [each[0].type for each in lists.values()]
        rest = self.operands[sum(map(len, lists.values())) :]
        for keyword, extra in self.extras.items():
            lists[keyword], rest = rest[: len(extra)], rest[len(extra) :]
        p.write("".join([f" {keyword}[{p.names(values)}]{self.after_list}" for keyword, values in lists.items()]))
        implied = implied_type(types[0], is_sum=False)
        evident = [key for key, type in zip(_TYPE_KEYS, (self.type_a, self.type_b), strict=True) if type == implied]
        p.attr_dict(self, ["operandSegmentSizes", *evident])
        p.write(f" : ({types_text(types)}) -> {results_text([self.out.type])}")

    @property
    def sum_types(self) -> tuple[str | None, str | None]:
        """Those of the addend and of the result."""
        return implied_type(self.operand_c[0].type, is_sum=True), implied_type(self.out.type, is_sum=True)

    def verify_types(self) -> None:
        if not (self.operand_a and self.operand_b and self.operand_c and self.type_a and self.type_b):
            raise self.error(f"needs registers of A, B and C, and the attributes {' and '.join(_TYPE_KEYS)}")

    def _registers(self, sparsity: int) -> _Registers | None:
        """None if there is no instruction of this shape. One in `sparsity` elements of A is stored."""
        m, n, k = self.shape.sizes
        element = self.type_a or ""
        unsupported = ("f64", "b1") if sparsity > 1 else ("f64", *SMALL_FLOATS)
        if m == 16 and (element not in ELEMENT_BITS or element in unsupported):
            raise self.plain_error(f"invalid shape or multiplicand type: {element}")
        if element not in ELEMENT_BITS or n != 8:
            return None
        if m == 8:
            return _registers_of_8_rows(element, k)
        return self._registers_of_16_rows(element, k, sparsity) if m == 16 else None

    def _registers_of_16_rows(self, element: str, k: int, sparsity: int) -> _Registers | None:
        least = _depth(element) * sparsity
        depths = (64,) if element in SMALL_FLOATS else (least, 2 * least)
        if k not in depths:
            return None
        addend_type, result_type = self.sum_types
        if addend_type != result_type:
            raise self.error("ctype does not match dtype")
        addends: list[list[Type]] = [[i32] * 4] if _is_integer(element) else [[HALVES] * 2, [f32] * 4]
        results: list[list[Type]] = [[f32] * 4] if element in ("tf32", "bf16") else addends
        register: Type = HALVES if element == "f16" else i32
        of_b = k // _depth(element)
        if element in SMALL_FLOATS and len(self.operand_a) != of_b:
            of_b = 2  # mlir-opt asks for half as many registers as the instruction takes
        return [register] * (2 * of_b // sparsity), [register] * of_b, addends, results

    def verify_registers(self, sparsity: int, overflow: str | None) -> None:
        wanted = self._registers(sparsity)
        if wanted is None:
            raise self.error(f"unimplemented variant for MMA shape <{', '.join(map(str, self.shape.sizes))}>")
        a, b, addends, results = wanted
        groups = ("A", self.operand_a, [a]), ("B", self.operand_b, [b]), ("C", self.operand_c, addends)
        for letter, values, choices in groups:
            if (types := [value.type for value in values]) not in choices:
                allowed = "".join([f"{len(each)}x{each[0]} " for each in choices])
                raise self.error(
                    f"Could not match types for the {letter} operands; expected one of {allowed}"
                    f"but got {types_text(types)}"
                )
        structs = [llvm.StructType(tuple(each)) for each in results]
        if self.out.type not in structs:
            choices_text = f"expected one of {types_text(structs)} but got {self.out.type}"
            raise self.error(f"Could not match allowed types for the result; {choices_text}")
        if self.type_a in ("s8", "u8", "s4", "u4") and overflow is None:
            raise self.error("op requires intOverflowBehavior attribute")


class MmaSync(Product, name="nvvm.mma.sync"):
    """The product of dense matrices."""

    layout_a: str = prop(MMA_LAYOUT, "layoutA")
    layout_b: str = prop(MMA_LAYOUT, "layoutB")
    overflow: str | None = prop(INT_OVERFLOW, "intOverflowBehavior", optional=True)
    b1_op: str | None = prop(B1_OP, "b1Op", optional=True)
    after_list = " "

    def verify(self) -> None:
        self.verify_registers(1, self.overflow)
        if self.type_a == "b1" and self.b1_op is None:
            raise self.error("op requires b1Op attribute")
        if (self.layout_a, self.layout_b) != ("row", "col") and (self.shape.sizes, self.type_a) != ((8, 8, 4), "f16"):
            raise self.error(
                "requires layoutA = #nvvm.mma_layout<row> and layoutB = #nvvm.mma_layout<col> for shape "
                f"<{', '.join(map(str, self.shape.sizes))}> with element types {self.type_a} and {self.type_b}. "
                "Only m8n8k4 with f16 supports other layouts."
            )


class _Sparse(Product):
    metadata: Value = operand(i32)
    selector: Value = operand(i32)
    ordered_metadata: bool = prop(FLAG, "orderedMetadata")
    extras = {"sparseMetadata": (i32,), "selector": (i32,)}


class MmaSparseSync(_Sparse, name="nvvm.mma.sp.sync"):
    """The product of an A that is half zeros. The metadata of the lanes that `selector` picks places the rest."""

    overflow: str | None = prop(INT_OVERFLOW, "intOverflowBehavior", optional=True)
    kind: str | None = prop(MMA_KIND, optional=True)

    def verify(self) -> None:
        self.verify_registers(2, self.overflow)


class Scaled(Op):
    """Each block of a factor has a scale: a byte of the word of some lane."""

    scale_a: Value = operand(i32)
    byte_a: Value = operand(i16)
    thread_a: Value = operand(i16)
    scale_b: Value = operand(i32)
    byte_b: Value = operand(i16)
    thread_b: Value = operand(i16)
    scale_vector: str = prop(SCALE_VECTOR, "scaleVecSize")
    scale_format: str = prop(BLOCK_SCALE_FORMAT, "blockScaleFormat")
    kind: str = prop(BLOCK_SCALE_KIND)


_SCALES: dict[str, tuple[Type, ...]] = {"scaleA": (i32, i16, i16), "scaleB": (i32, i16, i16)}


def _scaling_fault(op: MmaBlockScale | MmaSparseBlockScale, depth: int) -> str | None:
    """`depth` is that of a product of bytes; that of 4-bit floats is twice as much."""
    scaling, name = (op.scale_vector, op.scale_format), f"mma.m16n8k{op.shape.k}"
    if op.shape.sizes == (16, 8, depth):
        is_right = op.kind == "mxf8f6f4" and scaling == ("x1", "ue8m0")
        return None if is_right else f"Kind, ScaleVecSize and BlockScaleFormat attributes for {name}"
    if op.shape.sizes != (16, 8, 2 * depth):
        return f"Geom for {'sparse mma' if isinstance(op, _Sparse) else 'mma'} with block scaling"
    if (op.type_a, op.type_b) != ("e2m1", "e2m1"):
        return f"MMATypes attribute for {name}.(mxf4nvf4|mxf4)"
    if op.kind == "mxf4" and scaling != ("x2", "ue8m0"):
        return f"{'BlockScaleFormat' if op.scale_vector == 'x2' else 'ScaleVecSize'} attribute for {name}.mxf4"
    if op.kind == "mxf4nvf4" and scaling not in (("x2", "ue8m0"), ("x4", "ue4m3")):
        return f"ScaleVecSize and BlockScaleFormat attributes for {name}.mxf4nvf4"
    return f"Kind attribute for {name}" if op.kind == "mxf8f6f4" else None


class MmaBlockScale(Scaled, Product, name="nvvm.mma.block_scale"):
    """The product of dense matrices of small floats."""

    extras = _SCALES

    def verify(self) -> None:
        if fault := _scaling_fault(self, 32):
            raise self.error(f"unsupported {fault}")


class MmaSparseBlockScale(Scaled, _Sparse, name="nvvm.mma.sp.block_scale"):
    """The product of small floats, with an A that is half zeros."""

    extras = _Sparse.extras | _SCALES

    @classmethod
    def parse(cls, p: Parser) -> Op:
        return super().parse(p).set_attrs({"orderedMetadata": UNIT})

    def verify(self) -> None:
        if not self.ordered_metadata:
            raise self.error("'orderedMetadata' attribute is mandatory")
        if fault := _scaling_fault(self, 64):
            raise self.error(f"unsupported {fault}")
