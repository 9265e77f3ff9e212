"""The names that DWARF and LLVM give to the numbers in debug information. An attribute holds the number."""

from __future__ import annotations

from functools import reduce
from operator import or_

from gpuopt.dialects.llvm.attributes.records import Restricted
from gpuopt.ir import AttributeParser, quote
from gpuopt.ir.declare.enums import numbered


def _word(p: AttributeParser) -> str:
    return p.string() if p.kind == "STRING" else p.keyword()


def _constants(noun: str, prefix: str, cases: str) -> Restricted:
    """A number that is written as its name. `cases` are the names less their `prefix`, as for `numbered`."""
    numbers = {prefix + name: number for name, number in numbered(cases).items()}
    names = {number: name for name, number in numbers.items()}

    def read(p: AttributeParser) -> int:
        start, name = p.pos, _word(p)
        if name not in numbers:
            raise p.error(f"invalid debug info debug info {noun} name: {name}", start)  # mlir-opt's words
        return numbers[name]

    return Restricted(read, names.__getitem__, names.__contains__)


def _bits(noun: str, masks: dict[str, int], zero: str, synonyms: dict[str, int]) -> Restricted:
    """Written `"A|B"`, or bare if it is one name. A bit with several names is printed with them all."""
    known = {name: mask for names, mask in masks.items() for name in names.split("|")} | synonyms | {zero: 0}

    def read(p: AttributeParser) -> int:
        start, text = p.pos, _word(p)
        names = [name.strip() for name in text.split("|")]
        if not known.keys() >= set(names):
            raise p.error(f"invalid {noun} specification: {text}", start)
        return reduce(or_, [known[name] for name in names])

    def spell(number: int) -> str:
        names = []
        for name, mask in masks.items():
            if number & mask == mask:
                names.append(name)
                number &= ~mask
        text = "|".join(names) or zero
        return quote(text) if "|" in text else text

    every = reduce(or_, masks.values())
    return Restricted(read, spell, lambda number: not number & ~every)


def _masks(cases: str) -> dict[str, int]:
    return {name: 1 << bit for name, bit in numbered(cases).items()}


TAG = _constants(
    "tag",
    "DW_TAG_",
    """
    null array_type class_type entry_point enumeration_type formal_parameter imported_declaration=8 label=10
    lexical_block member=13 pointer_type=15 reference_type compile_unit string_type structure_type subroutine_type=21
    typedef union_type unspecified_parameters variant common_block common_inclusion inheritance inlined_subroutine
    module ptr_to_member_type set_type subrange_type with_stmt access_declaration base_type catch_block const_type
    constant enumerator file_type friend namelist namelist_item packed_type subprogram template_type_parameter
    template_value_parameter thrown_type try_block variant_part variable volatile_type dwarf_procedure restrict_type
    interface_type namespace imported_module unspecified_type partial_unit imported_unit condition=63 shared_type
    type_unit rvalue_reference_type template_alias coarray_type generic_subrange dynamic_type atomic_type call_site
    call_site_parameter skeleton_unit immutable_type MIPS_loop=0x4081 format_label=0x4101 function_template
    class_template GNU_BINCL GNU_EINCL GNU_template_template_param GNU_template_parameter_pack
    GNU_formal_parameter_pack GNU_call_site GNU_call_site_parameter APPLE_property=0x4200 SUN_function_template
    SUN_class_template SUN_struct_template SUN_union_template SUN_indirect_inheritance SUN_codeflags SUN_memop_info
    SUN_omp_child_func SUN_rtti_descriptor SUN_dtor_info SUN_dtor SUN_f90_interface SUN_fortran_vax_structure
    SUN_hi=0x42ff LLVM_ptrauth_type ALTIUM_circ_type=0x5101 ALTIUM_mwa_circ_type ALTIUM_rev_carry_type
    ALTIUM_rom=0x5111 LLVM_annotation=0x6000 GHS_namespace=0x8004 GHS_using_namespace GHS_using_declaration
    GHS_template_templ_param UPC_shared_type=0x8765 UPC_strict_type UPC_relaxed PGI_kanji_type=0xa000
    PGI_interface_block=0xa020 BORLAND_property=0xb000 BORLAND_Delphi_string BORLAND_Delphi_dynamic_array
    BORLAND_Delphi_set BORLAND_Delphi_variant
    """,
)
LANGUAGE = _constants(
    "language",
    "DW_LANG_",
    """
    C89=1 C Ada83 C_plus_plus Cobol74 Cobol85 Fortran77 Fortran90 Pascal83 Modula2 Java C99 Ada95 Fortran95 PLI ObjC
    ObjC_plus_plus UPC D Python OpenCL Go Modula3 Haskell C_plus_plus_03 C_plus_plus_11 OCaml Rust C11 Swift Julia
    Dylan C_plus_plus_14 Fortran03 Fortran08 RenderScript BLISS Kotlin Zig Crystal C_plus_plus_17=42 C_plus_plus_20
    C17 Fortran18 Ada2005 Ada2012 HIP Assembly C_sharp Mojo GLSL GLSL_ES HLSL OpenCL_CPP CPP_for_OpenCL SYCL Metal=61
    Ruby=64 Move Hylo Mips_Assembler=0x8001 GOOGLE_RenderScript=0x8e57 BORLAND_Delphi=0xb000
    """,
)
ENCODING = _constants(
    "encoding",
    "DW_ATE_",
    """
    address=1 boolean complex_float float signed signed_char unsigned unsigned_char imaginary_float packed_decimal
    numeric_string edited signed_fixed unsigned_fixed decimal_float UTF UCS ASCII HP_complex_float=129 HP_float128
    HP_complex_float128 HP_floathpintel HP_imaginary_float90 HP_imaginary_float128
    """,
)
CONVENTION = _constants(
    "calling convention",
    "DW_CC_",
    """
    normal=1 program nocall pass_by_reference pass_by_value GNU_renesas_sh=64 GNU_borland_fastcall_i386
    BORLAND_safecall=176 BORLAND_stdcall BORLAND_pascal BORLAND_msfastcall BORLAND_msreturn BORLAND_thiscall
    BORLAND_fastcall LLVM_vectorcall=192 LLVM_Win64 LLVM_X86_64SysV LLVM_AAPCS LLVM_AAPCS_VFP LLVM_IntelOclBicc
    LLVM_SpirFunction LLVM_DeviceKernel LLVM_Swift LLVM_PreserveMost LLVM_PreserveAll LLVM_X86RegCall LLVM_M68kRTD
    LLVM_PreserveNone LLVM_RISCVVectorCall LLVM_SwiftTail LLVM_RISCVVLSCall GDB_IBM_OpenCL=255
    """,
)
_NUMBERED_OPCODES = " ".join([f"{family}{number}" for family in ("lit", "reg", "breg") for number in range(32)])
OPCODE = _constants(
    "operation encoding",
    "DW_OP_",
    f"""
    addr=3 deref=6 const1u=8 const1s const2u const2s const4u const4s const8u const8s constu consts dup drop over pick
    swap rot xderef abs and div minus mod mul neg not or plus plus_uconst shl shr shra xor bra eq ge gt le lt ne skip
    {_NUMBERED_OPCODES} regx fbreg bregx piece deref_size xderef_size nop push_object_address call2 call4 call_ref
    form_tls_address call_frame_cfa bit_piece implicit_value stack_value implicit_pointer addrx constx entry_value
    const_type regval_type deref_type xderef_type convert reinterpret GNU_push_tls_address=224 HP_is_value
    HP_fltconst4 HP_fltconst8 HP_mod_range HP_unmod_range HP_tls INTEL_bit_piece=232 LLVM_user WASM_location=237
    WASM_location_int APPLE_uninit=240 GNU_implicit_pointer=242 GNU_entry_value PGI_omp_thread_num=248
    GNU_addr_index=251 GNU_const_index LLVM_fragment=0x1000 LLVM_convert LLVM_tag_offset LLVM_entry_value
    LLVM_implicit_pointer LLVM_arg LLVM_extract_bits_sext LLVM_extract_bits_zext
    """,
)
EMISSION_KINDS = "None", "Full", "LineTablesOnly", "DebugDirectivesOnly"
EMISSION_KIND = _constants("emission kind", "", " ".join(EMISSION_KINDS))
NAME_TABLE_KIND = _constants("name table kind", "", "Default GNU None Apple")
FLAGS = _bits(
    "LLVM DI flags",
    {"Public": 3, "Protected": 2, "Private": 1}
    | _masks(
        """
        FwdDecl=2 AppleBlock ReservedBit4 Virtual Artificial Explicit Prototyped ObjcClassComplete ObjectPointer
        Vector StaticMember LValueReference RValueReference ExportSymbols
        SingleInheritance|MultipleInheritance|VirtualInheritance IntroducedVirtual=18 BitField NoReturn
        TypePassByValue=22 TypePassByReference EnumClass Thunk NonTrivial BigEndian LittleEndian AllCallsDescribed
        """
    ),
    "Zero",
    {"Bit0": 1, "Bit1": 2},
)
SUBPROGRAM_MASKS = _masks(
    """
    Virtual PureVirtual LocalToUnit Definition Optimized Pure Elemental Recursive MainSubprogram Deleted ObjCDirect=11
    """
)
SUBPROGRAM_FLAGS = _bits("LLVM DISubprogram flags", SUBPROGRAM_MASKS, "", {})

# The numbers that gpuopt itself has to know.
LANG_C, CC_NORMAL, OP_FRAGMENT, OP_CONVERT = 2, 1, 4096, 4097
TAGS_WITH_IDENTITY = 2, 4, 19, 23  # a class, an enumeration, a structure and a union
