"""The attributes that say what is known of a function, a value or an access to memory."""

from __future__ import annotations

from collections.abc import Callable

from gpuopt.dialects.llvm.attributes.enums import MOD_REF
from gpuopt.ir import Attribute, DialectAttr, IntegerAttr, Type, parameter
from gpuopt.ir.declare.parameters import BOOLEAN, INTEGER, TYPE, attribute_of
from gpuopt.ir.properties import BOOL, ArrayOf, PropKind


class MemoryEffectsAttr(DialectAttr, name="llvm.memory_effects"):
    other: str = parameter(MOD_REF)
    arg_mem: str = parameter(MOD_REF, key="argMem")
    inaccessible_mem: str = parameter(MOD_REF, key="inaccessibleMem")
    errno_mem: str = parameter(MOD_REF, key="errnoMem")
    target_mem0: str = parameter(MOD_REF, key="targetMem0")
    target_mem1: str = parameter(MOD_REF, key="targetMem1")
    syntax = "`<` struct($other, $arg_mem, $inaccessible_mem, $errno_mem, $target_mem0, $target_mem1) `>`"


class DereferenceableAttr(DialectAttr, name="llvm.dereferenceable"):
    bytes: int = parameter(INTEGER)
    may_be_null: bool = parameter(BOOLEAN, default=False, key="mayBeNull")
    syntax = "`<` struct($bytes, $may_be_null) `>`"


class VecTypeHintAttr(DialectAttr, name="llvm.vec_type_hint"):
    hint: Type = parameter(attribute_of(Type))
    is_signed: bool = parameter(BOOLEAN, default=False)
    syntax = "`<` struct($hint, $is_signed) `>`"


class VScaleRangeAttr(DialectAttr, name="llvm.vscale_range"):
    min_range: IntegerAttr = parameter(attribute_of(IntegerAttr), key="minRange")
    max_range: IntegerAttr = parameter(attribute_of(IntegerAttr), key="maxRange")
    syntax = "`<` struct($min_range, $max_range) `>`"


class WorkgroupAttributionAttr(DialectAttr, name="llvm.mlir.workgroup_attribution"):
    num_elements: IntegerAttr = parameter(attribute_of(IntegerAttr))
    element_type: Type = parameter(TYPE)
    syntax = "`<` $num_elements `,` $element_type `>`"


class AddressSpaceAttr(DialectAttr, name="llvm.address_space"):
    address_space: int = parameter(INTEGER)
    syntax = "`<` $address_space `>`"


def is_called(mnemonic: str) -> Callable[[Attribute], bool]:
    """A test by name, for a class that is not defined yet, or that most runs need not import."""
    name = "llvm." + mnemonic
    return lambda attr: isinstance(attr, DialectAttr) and attr.mnemonic == name and attr.sigil == "#"


def kind_called(mnemonic: str, words: str = "") -> PropKind:
    """A property that holds metadata, whose class is imported only by a file that has some."""
    return PropKind(DialectAttr, words, is_called(mnemonic))


I1 = BOOL.called("1-bit signless integer attribute")
NO_MEMORY_EFFECTS = MemoryEffectsAttr(*["none"] * 6)
MEMORY_EFFECTS = PropKind(MemoryEffectsAttr, "")
DEREFERENCEABLE = PropKind(DereferenceableAttr, "LLVM dereferenceable attribute")
TARGET_FEATURES = kind_called("target_features", "LLVM target features attribute")
GLOBAL_EXPRESSIONS = ArrayOf(kind_called("di_global_variable_expression"), "an array of variable expressions")
LOOP_ANNOTATION = kind_called("loop_annotation")
ACCESS_GROUPS = ArrayOf(kind_called("access_group"), "LLVM dialect access group metadata array")
ALIAS_SCOPES = ArrayOf(kind_called("alias_scope"), "LLVM dialect alias scope array")
TBAA_TAGS = ArrayOf(kind_called("tbaa_tag"), "LLVM dialect TBAA tag metadata array")
