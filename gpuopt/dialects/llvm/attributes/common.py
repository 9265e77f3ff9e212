"""The llvm dialect's attributes, and the kinds of its ops' properties.

Debug information, alias scopes and loop annotations are not modelled: they pass through as text.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, ClassVar

from gpuopt.ir import (
    ArrayAttr,
    Attribute,
    AttributeParser,
    DialectAttr,
    DictAttr,
    Enum,
    Flags,
    IntegerAttr,
    IntegerType,
    OpaqueAttr,
    Parser,
    SymbolRef,
    Type,
    i32,
    quote,
    to_signed,
)
from gpuopt.ir.properties import ArrayOf, PropKind


def _numbered(**runs: str) -> dict[str, int]:
    """Cases that come in runs: `at8="a b"` numbers them 8 and 9."""
    return {case: int(start[2:]) + n for start, cases in runs.items() for n, case in enumerate(cases.split())}


class Quoted(Enum):
    """An integer enum that is written as a string: `"eq"`."""

    def value_text(self, value: Any) -> str:
        return quote(value)

    def parse_value(self, p: AttributeParser) -> Any:
        if p.kind != "STRING":
            raise p.error("invalid kind of attribute specified")
        start, case = p.pos, p.string()
        if case not in self.numbers:
            raise p.error(f"'{case}' is an incorrect value of the 'predicate' attribute", start)
        return case


class _OverflowFlags(Flags):
    """`overflow<nsw, nuw>`."""

    def starts(self, p: AttributeParser) -> bool:
        return p.token == "overflow"

    def parse(self, p: AttributeParser) -> Attribute:
        p.expect("overflow")
        return self.parse_body(p)

    def spell(self, attr: Any) -> str:
        return f"overflow<{self.value_text(self.decode(attr))}>"


LINKAGE = Enum(
    "external available_externally linkonce linkonce_odr weak weak_odr appending internal private extern_weak common",
    name="llvm.linkage",
    words="LLVM Linkage specification",
)
CCONV = Enum(
    _numbered(
        at0="ccc",
        at8="fastcc coldcc cc_10 cc_11",
        at13="anyregcc preserve_mostcc preserve_allcc swiftcc cxx_fast_tlscc tailcc cfguard_checkcc swifttailcc",
        at64="x86_stdcallcc x86_fastcallcc arm_apcscc arm_aapcscc arm_aapcs_vfpcc msp430_intrcc x86_thiscallcc "
        "ptx_kernelcc ptx_devicecc",
        at75="spir_funccc spir_kernelcc intel_ocl_bicc x86_64_sysvcc win64cc x86_vectorcallcc hhvmcc hhvm_ccc "
        "x86_intrcc avr_intrcc",
        at86="avr_builtincc amdgpu_vscc amdgpu_gscc",
        at90="amdgpu_cscc amdgpu_kernelcc x86_regcallcc amdgpu_hscc msp430_builtincc amdgpu_lscc amdgpu_escc "
        "aarch64_vectorcallcc aarch64_sve_vectorcallcc wasm_emscripten_invokecc amdgpu_gfxcc m68k_intrcc",
    ),
    name="llvm.cconv",
    words="LLVM Calling Convention specification",
)
TAIL_CALL_KIND = Enum(
    "none tail musttail notail", name="llvm.tailcallkind", words="LLVM Calling Convention specification"
)
FRAME_POINTER = Enum("none non-leaf all reserved non-leaf-no-reserve", name="llvm.framePointerKind")
UNWIND_TABLE = Enum("none sync async", name="llvm.uwtableKind")
FASTMATH = Flags(
    {"none": 0, "nnan": 1, "ninf": 2, "nsz": 4, "arcp": 8, "contract": 16, "afn": 32, "reassoc": 64, "fast": 127},
    name="llvm.fastmath",
    words="LLVM fastmath flags",
    title="::mlir::LLVM::FastmathFlags",
)
OVERFLOW_ATTR = Flags("nsw nuw", name="llvm.overflow", title="::mlir::LLVM::IntegerOverflowFlags")
OVERFLOW = _OverflowFlags("nsw nuw", type=i32, title="overflowFlags")
GEP_NO_WRAP = Flags({"none": 0, "inbounds_flag": 1, "nusw": 2, "nuw": 4, "inbounds": 3}, type=i32, separator="|")
VISIBILITY = Enum({"": 0, "hidden": 1, "protected": 2}, words="LLVM GlobalValue Visibility")
UNNAMED_ADDR = Enum({"": 0, "local_unnamed_addr": 1, "unnamed_addr": 2}, words="LLVM GlobalValue UnnamedAddr")
ICMP_PREDICATE = Quoted("eq ne slt sle sgt sge ult ule ugt uge", words="llvm.icmp comparison predicate")
FCMP_PREDICATE = Quoted(
    "_false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno _true", words="llvm.fcmp comparison predicate"
)
ORDERING = Enum(
    _numbered(at0="not_atomic unordered monotonic", at4="acquire release acq_rel seq_cst"),
    words="Atomic ordering for LLVM's memory model",
    title="ordering",
)
ATOMIC_BIN_OP = Enum(
    "xchg add sub _and nand _or _xor max min umax umin fadd fsub fmax fmin uinc_wrap udec_wrap usub_cond usub_sat "
    "fmaximum fminimum",
    words="llvm.atomicrmw binary operations",
    title="bin_op",
)
COMDAT_KIND = Enum("any exactmatch largest nodeduplicate samesize", words="LLVM Comdat Types", title="comdat")
ASM_DIALECT = Enum("att intel", words="ATT (0) or Intel (1) asm dialect", title="asm_dialect")
_MOD_REF = Enum("none read write readwrite", title="ModRefInfo")


class Parameter:
    """How one value of a `Record` is read and written."""

    def __init__(self, read: Callable[[Parser], Any], spell: Callable[[Any], str]) -> None:
        self.read = read
        self.spell = spell


def attribute_parameter(kind: type[Attribute]) -> Parameter:
    nested = PropKind(kind, "")
    return Parameter(nested.parse, nested.spell)


def _read_bool(p: Parser) -> bool:
    return bool(p.integer())


INT_PARAMETER = Parameter(lambda p: p.integer(), str)
BOOL_PARAMETER = Parameter(_read_bool, lambda value: "true" if value else "false")
STRING_PARAMETER = Parameter(lambda p: p.string(), quote)
_MOD_REF_PARAMETER = Parameter(_MOD_REF.parse_value, str)


class Record(DialectAttr):
    """An attribute that is written `<key = value, ...>`, leaving out values that are the default."""

    keys: ClassVar[dict[str, Parameter]]  # one for each field, in order

    @classmethod
    def parse(cls, p: Parser) -> Attribute:
        fields, found = dict(zip(cls.keys, cls._fields, strict=True)), {}

        def entry() -> None:
            if not p.at_keyword():
                raise p.error("expected a parameter name in struct")
            key = p.advance()
            p.expect("=")
            if key not in fields or fields[key] in found:
                raise p.error(f"duplicate or unknown struct parameter name: {key}")
            found[fields[key]] = cls.keys[key].read(p)

        start = p.pos
        missing = [key for key, field in fields.items() if not hasattr(cls, field)]
        if missing or p.token == "<":
            p.delimited("<", entry, ">")
        for key in missing:
            if fields[key] not in found:
                raise p.error(f"struct is missing required parameter: {key}", start)
        record = cls(**found)
        if fault := record.fault():
            raise p.error(fault, start)
        return record

    def fault(self) -> str | None:
        """What is wrong with the values."""
        return None

    def body(self) -> str:
        entries = [
            f"{key} = {parameter.spell(getattr(self, field))}"
            for (key, parameter), field in zip(self.keys.items(), self._fields, strict=True)
            if getattr(self, field) != getattr(type(self), field, self)
        ]
        return f"<{', '.join(entries)}>" if entries else ""


class MemoryEffectsAttr(Record, name="llvm.memory_effects"):
    other: str
    arg_mem: str
    inaccessible_mem: str
    errno_mem: str
    target_mem0: str
    target_mem1: str
    keys = dict.fromkeys(
        ["other", "argMem", "inaccessibleMem", "errnoMem", "targetMem0", "targetMem1"], _MOD_REF_PARAMETER
    )


class DereferenceableAttr(Record, name="llvm.dereferenceable"):
    bytes: int
    may_be_null: bool = False
    keys = {"bytes": INT_PARAMETER, "mayBeNull": BOOL_PARAMETER}


class VecTypeHintAttr(Record, name="llvm.vec_type_hint"):
    hint: Type
    is_signed: bool = False
    keys = {"hint": attribute_parameter(Type), "is_signed": BOOL_PARAMETER}


class VScaleRangeAttr(Record, name="llvm.vscale_range"):
    min_range: IntegerAttr
    max_range: IntegerAttr
    keys = dict.fromkeys(["minRange", "maxRange"], attribute_parameter(IntegerAttr))


class BlockTagAttr(Record, name="llvm.blocktag"):
    id: int
    keys = {"id": INT_PARAMETER}


class BlockAddressAttr(Record, name="llvm.blockaddress"):
    function: SymbolRef
    tag: BlockTagAttr
    keys = {"function": attribute_parameter(SymbolRef), "tag": attribute_parameter(BlockTagAttr)}


class DeviceTarget(Record):
    """What `#nvvm.target` and `#rocdl.target` share: how to compile a `gpu.module`."""

    opt_level: int = 2
    triple: str = ""
    chip: str = ""
    features: str = ""
    common_keys: ClassVar[dict[str, Parameter]] = {
        "O": INT_PARAMETER,
        "triple": STRING_PARAMETER,
        "chip": STRING_PARAMETER,
        "features": STRING_PARAMETER,
    }
    link_keys: ClassVar[dict[str, Parameter]] = {
        "flags": attribute_parameter(DictAttr),
        "link": attribute_parameter(ArrayAttr),
    }

    def fault(self) -> str | None:
        if not 0 <= self.opt_level <= 3:
            return "The optimization level must be a number between 0 and 3."
        if not self.triple or not self.chip:
            return f"The target {'chip' if self.triple else 'triple'} cannot be empty."
        return None


class ConstantRangeAttr(DialectAttr, name="llvm.constant_range"):
    """The integers of `width` bits from `lower` up to, but without, `upper`."""

    width: int
    lower: int
    upper: int

    @classmethod
    def canonical(cls, fields: tuple[Any, ...]) -> tuple[Any, ...]:
        width, lower, upper = fields
        return width, to_signed(lower, width), to_signed(upper, width)

    @classmethod
    def parse(cls, p: Parser) -> Attribute:
        p.expect("<")
        start, type = p.pos, p.type()
        if not isinstance(type, IntegerType):
            raise p.error("invalid kind of type specified", start)
        bounds = []
        for _ in range(2):
            p.expect(",")
            bounds.append(p.integer())
        p.expect(">")
        return cls(type.width, *bounds)

    def body(self) -> str:
        return f"<i{self.width}, {self.lower}, {self.upper}>"


class WorkgroupAttributionAttr(DialectAttr, name="llvm.mlir.workgroup_attribution"):
    num_elements: IntegerAttr
    element_type: Type

    @classmethod
    def parse(cls, p: Parser) -> Attribute:
        p.expect("<")
        count = attribute_parameter(IntegerAttr).read(p)
        p.expect(",")
        element = p.type()
        p.expect(">")
        return cls(count, element)

    def body(self) -> str:
        return f"<{self.num_elements.text}, {self.element_type.text}>"


class AddressSpaceAttr(DialectAttr, name="llvm.address_space"):
    address_space: int

    @classmethod
    def parse(cls, p: Parser) -> Attribute:
        p.expect("<")
        space = p.integer()
        p.expect(">")
        return cls(space)

    def body(self) -> str:
        return f"<{self.address_space}>"


class UndefAttr(DialectAttr, name="llvm.undef"): ...


class PoisonAttr(DialectAttr, name="llvm.poison"): ...


class ZeroAttr(DialectAttr, name="llvm.zero"): ...


def _unmodelled(mnemonic: str, words: str) -> PropKind:
    return PropKind(OpaqueAttr, words, lambda attr: attr.dialect == "llvm" and attr.pieces[0].startswith(mnemonic))


NO_MEMORY_EFFECTS = MemoryEffectsAttr(*["none"] * 6)
MEMORY_EFFECTS = PropKind(MemoryEffectsAttr, "")
DEREFERENCEABLE = PropKind(DereferenceableAttr, "LLVM dereferenceable attribute")
CONSTANT_RANGE = PropKind(ConstantRangeAttr, "A range of two integers, corresponding to LLVM's ConstantRange")
LOOP_ANNOTATION = _unmodelled("loop_annotation", "")
ACCESS_GROUPS = ArrayOf(_unmodelled("access_group", ""), "LLVM dialect access group metadata array")
ALIAS_SCOPES = ArrayOf(_unmodelled("alias_scope", ""), "LLVM dialect alias scope array")
TBAA_TAGS = ArrayOf(_unmodelled("tbaa_tag", ""), "LLVM dialect TBAA tag metadata array")
