"""The llvm dialect's enums and sets of flags."""

from __future__ import annotations

from collections.abc import Mapping

from gpuopt.ir import Attribute, AttributeParser, Enum, Flags, i32, quote
from gpuopt.ir.declare.enums import numbered


class Quoted(Enum):
    """An integer enum that is written as a string: `"eq"`."""

    def value_text(self, value: str) -> str:
        return quote(value)

    def parse_value(self, p: AttributeParser) -> str:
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

    def _text(self, attr: Attribute) -> str:
        return f"overflow<{self.value_text(self.decode(attr))}>"


class _Parameter(Enum):
    """The one parameter of an attribute, for which mlir-opt has other messages. `role` is how they describe it."""

    def __init__(self, cases: str | Mapping[str, int], name: str, title: str, role: str, words: str = "") -> None:
        super().__init__(cases, name=name, title=title, words=words)
        self.role = role

    def parse_value(self, p: AttributeParser) -> str:
        if p.token in self.numbers or p.kind == "STRING":
            return self._parse_case(p)
        if p.at_keyword():
            error = p.error(f"expected one of [{', '.join(self.numbers)}] for {self.title}, got: {p.token}")
            p.advance()
        else:
            error = p.error(f"expected keyword for {self.title}")
        raise error.followed_by(p.error(f"failed to parse {self.role}"))


LINKAGE = _Parameter(
    "external available_externally linkonce linkonce_odr weak weak_odr appending internal private extern_weak common",
    name="llvm.linkage",
    title="LLVM linkage types",
    role="LinkageAttr parameter 'linkage' which is to be a `linkage::Linkage`",
    words="LLVM Linkage specification",
)
CCONV = _Parameter(
    numbered(
        """
        ccc fastcc=8 coldcc cc_10 cc_11 anyregcc=13 preserve_mostcc preserve_allcc swiftcc cxx_fast_tlscc tailcc
        cfguard_checkcc swifttailcc x86_stdcallcc=64 x86_fastcallcc arm_apcscc arm_aapcscc arm_aapcs_vfpcc
        msp430_intrcc x86_thiscallcc ptx_kernelcc ptx_devicecc spir_funccc=75 spir_kernelcc intel_ocl_bicc
        x86_64_sysvcc win64cc x86_vectorcallcc hhvmcc hhvm_ccc x86_intrcc avr_intrcc avr_builtincc=86 amdgpu_vscc
        amdgpu_gscc amdgpu_cscc=90 amdgpu_kernelcc x86_regcallcc amdgpu_hscc msp430_builtincc amdgpu_lscc amdgpu_escc
        aarch64_vectorcallcc aarch64_sve_vectorcallcc wasm_emscripten_invokecc amdgpu_gfxcc m68k_intrcc
        """
    ),
    name="llvm.cconv",
    title="Calling Conventions",
    role="CConvAttr parameter 'CallingConv' which is to be a `CConv`",
    words="LLVM Calling Convention specification",
)
TAIL_CALL_KIND = _Parameter(
    "none tail musttail notail",
    name="llvm.tailcallkind",
    title="Tail Call Kind",
    role="TailCallKindAttr parameter 'tailCallKind' which is to be a `TailCallKind`",
    words="LLVM Calling Convention specification",
)
FRAME_POINTER = _Parameter(
    "none non-leaf all reserved non-leaf-no-reserve",
    name="llvm.framePointerKind",
    title="LLVM FramePointerKind",
    role="FramePointerKindAttr parameter 'framePointerKind' which is to be a `framePointerKind::FramePointerKind`",
)
UNWIND_TABLE = _Parameter(
    "none sync async",
    name="llvm.uwtableKind",
    title="LLVM Unwind Behavior",
    role="UWTableKindAttr parameter 'uwtableKind' which is to be a `uwtable::UWTableKind`",
)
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
    numbered("not_atomic unordered monotonic acquire=4 release acq_rel seq_cst"),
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
COMDAT_ATTR = Enum(COMDAT_KIND.numbers, name="llvm.comdat", bracketed=False)
ASM_DIALECT = Enum("att intel", words="ATT (0) or Intel (1) asm dialect", title="asm_dialect")
MOD_REF = Enum("none read write readwrite", title="ModRefInfo")
