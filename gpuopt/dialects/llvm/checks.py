"""The checks on discardable attributes that are called `llvm.x`: of ops, and of a function's arguments and results."""

from __future__ import annotations

from gpuopt.dialects.llvm.types import PointerType, is_compatible
from gpuopt.ir import UNIT, Attribute, DictAttr, IntegerAttr, IntegerType, Op, StringAttr, Type

# Classes of attributes and of types, each with the words that an error has for it.
_UNIT, _TYPE, _INTEGER = (type(UNIT), "a unit"), (Type, "a type"), (IntegerAttr, "an integer")
_POINTER, _INT, _ANY = (PointerType, "pointer"), (IntegerType, "integer"), (Type, "")

# The attributes, what kind of attribute each is, and the type that it may stand on.
_RULES = (
    ("noalias readonly readnone writeonly nest nocapture nofree nonnull", _UNIT, _POINTER),
    ("sret byval byref inalloca preallocated elementtype", _TYPE, _POINTER),
    ("signext zeroext", _UNIT, _INT),
    ("align dereferenceable dereferenceable_or_null", _INTEGER, _POINTER),
    ("alignstack", _INTEGER, _ANY),
    ("noundef inreg returned", _UNIT, _ANY),
)
_RULE_OF = {"llvm." + name: (kind, holder) for names, kind, holder in _RULES for name in names.split()}
_NOT_OF_RESULTS = """allocalign allocptr byval byref inalloca nest nocapture nofree preallocated readnone readonly
    returned alignstack sret writeonly"""
_ARGUMENTS_ONLY = {"llvm." + name for name in _NOT_OF_RESULTS.split()}


def verify_parameter(function: Op, type: Type, attrs: DictAttr, is_result: bool) -> None:
    for name, attr in attrs.items:
        if is_result and name in _ARGUMENTS_ONLY:
            raise function.plain_error(f'"{name}" is not a valid result attribute')
        if name in _RULE_OF:
            (kind, noun), (holder, holder_noun) = _RULE_OF[name]
            if not isinstance(attr, kind):
                raise function.plain_error(f'"{name}" should be {noun} attribute')
            if is_compatible(type) and not isinstance(type, holder):
                raise function.plain_error(f'"{name}" attribute attached to non-{holder_noun} LLVM type')


def verify_attribute(op: Op, name: str, attr: Attribute) -> None:
    if name == "llvm.data_layout" and not isinstance(attr, StringAttr):
        raise op.error("expected 'llvm.data_layout' to be a string attributes")
