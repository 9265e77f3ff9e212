"""FIR's attributes, and the syntax that many of its ops share."""

from __future__ import annotations

from operator import attrgetter

from gpuopt.ir import Attribute, AttributeParser, DialectAttr, Enum, Flags, IntegerType, SymbolRef, Type, parameter
from gpuopt.ir.declare.parameters import STRING, TYPE, ParameterKind
from gpuopt.ir.properties import ArrayOf, Number

UI32, UI64 = Number(IntegerType(32, "u")), Number(IntegerType(64, "u"))

SIGNATURE = "attr-dict `:` functional-type(operands, results)"
SHAPED = "(`(` $shape^ `)`)?"
TYPEPARAMS = "(`typeparams` $typeparams^)?"

_VARIABLE_FLAGS = """
    allocatable asynchronous bind_c contiguous intent_in intent_inout intent_out optional parameter pointer
    target value volatile host_assoc internal_assoc cray_pointer cray_pointee
"""
VARIABLE_FLAGS = Flags(
    {"None": 0} | {flag: 1 << bit for bit, flag in enumerate(_VARIABLE_FLAGS.split())},
    name="fir.var_attrs",
    words="Fortran variable attributes",
)
PROCEDURE_FLAGS = Flags(
    "elemental pure non_recursive simple bind_c", name="fir.proc_attrs", words="Fortran procedure attributes"
)
INLINING = Flags("no_inline always_inline inline_hint", name="fir.inline_attrs", words="Fortran inline attributes")
REDUCTION = Enum("add multiply and or eqv neqv max min iand ior ieor", name="fir.reduce_attr", words="a reduction")
REDUCTIONS = ArrayOf(REDUCTION, "array of reductions")
PACKING_HEURISTICS = Flags("loop_only", name="fir.pack_array_heuristics", words="array packing heuristics")
# It belongs to the cuf dialect, but fir's variables and globals have it as a property.
CUDA_DATA = Enum(
    "constant device managed pinned shared unified", name="cuf.cuda", words="CUDA Fortran variable attributes"
)


class _Locality(Enum):
    """Written `{type = local}`."""

    def parse_value(self, p: AttributeParser) -> str:
        for token in "{", "type", "=":
            p.expect(token)
        case: str = super().parse_value(p)
        p.expect("}")
        return case

    def spell(self, attr: Attribute) -> str:
        return f"{{type = {self.decode(attr)}}}"


LOCALITY = _Locality(
    "local local_init", name="fir.locality_specifier_type", bracketed=False, words="Type of a locality specifier"
)


class Point(DialectAttr, name="fir.point"):
    """`case (a)`"""


class LowerBound(DialectAttr, name="fir.lower"):
    """`case (a:)`"""


class UpperBound(DialectAttr, name="fir.upper"):
    """`case (:a)`"""


class Interval(DialectAttr, name="fir.interval"):
    """`case (a:b)`"""


class TypeGuard(DialectAttr):
    """A case of `fir.select_type`."""

    guarded: Type = parameter(TYPE)
    syntax = "`<` $guarded `>`"


class TypeIs(TypeGuard, name="fir.type_is"): ...


class ClassIs(TypeGuard, name="fir.class_is"): ...


class UseRename(DialectAttr, name="fir.use_rename"):
    """`use m, local_name => symbol`"""

    local_name: str = parameter(STRING)
    symbol: SymbolRef = parameter(ParameterKind(lambda p: SymbolRef(p.symbol_name()), attrgetter("text")))
    syntax = "`<` $local_name `,` $symbol `>`"
