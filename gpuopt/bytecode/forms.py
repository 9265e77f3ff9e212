"""The types and attributes that have an encoding of their own. Any other is stored as its text.

An encoding is a number, which is its place in its dialect's list, and then its fields:

| Field | Is |
|---|---|
| `attribute`, `type`, `location`, `resource`, `string` | the number of one in the file's table |
| `name` | an attribute that is a string, as a `str` |
| `entry` | a name and an attribute |
| `number`, `signed`, `bool`, `blob` | as it is; a blob is its length and its bytes |
| `bits` | an integer as wide as the type before it |
| `strings` | whether it is a splat, and then one string, or one for each element of the type before it |
| `x*` | a count, and that many |
| `x?` | a number whose lowest bit says whether the rest is one |
| `x*?` | whether there are any, and then a count and that many |
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

from gpuopt.bytecode.cursor import Damage
from gpuopt.ir import locations, registry
from gpuopt.ir.builtin import attributes as builtin, elements, types
from gpuopt.ir.declare.attributes import DialectAttr
from gpuopt.ir.interned import Attribute, Type


class Form(NamedTuple):
    fields: tuple[str, ...]
    build: Callable[..., Attribute]


def _form(fields: str, build: Callable[..., Attribute]) -> Form:
    return Form(tuple(fields.split()), build)


def expect(found: Any, kind: Any, noun: str) -> Any:
    if not isinstance(found, kind):
        raise Damage(f"something else stands where {noun} should be")
    return found


def _dictionary(entries: tuple[tuple[str, Attribute], ...]) -> Attribute:
    named = dict(entries)
    if len(named) < len(entries) or "" in named:
        raise Damage("a dictionary has a key twice, or an empty one")
    return builtin.DictAttr.of(named)


def _nested_reference(root: str, nested: tuple[Attribute, ...]) -> Attribute:
    return builtin.SymbolRef(root, tuple([expect(each, builtin.SymbolRef, "a symbol").root for each in nested]))


def _range(file: str, numbers: tuple[int, ...]) -> Attribute:
    if len(numbers) > 4:
        raise Damage("a location has more than four numbers")
    line, column = (*numbers, 0, 0)[:2]
    if len(numbers) < 3:
        return locations.FileLoc(file, line, column)
    return locations.FileLoc(file, line, column, numbers[2] if len(numbers) == 4 else line, numbers[-1])


def static_shape(type: Type) -> types.ShapedType:
    if not isinstance(type, types.ShapedType) or not type.is_static:
        raise Damage("elements have a type without a static shape")
    return type


def _dense_array(element: Type, count: int, data: bytes) -> Attribute:
    width = expect(element, types.IntegerType | types.FloatType, "the type of a number").width
    if not width or (width % 8 and element is not types.i1) or len(data) != count * elements.storage_bytes(element):
        raise Damage("an array's bytes do not fit its type")
    size = elements.storage_bytes(element)
    values = [int.from_bytes(data[start : start + size], "little") for start in range(0, len(data), size)]
    if isinstance(element, types.IntegerType):
        values = [builtin.wrap(value, element) for value in values]
    return builtin.DenseArrayAttr(element, tuple(values))


def _dense(given: Type, data: bytes) -> Attribute:
    type = static_shape(given)
    expect(elements.scalar_of(type.element), Type, "the type of a number")
    if type.element is types.i1:  # a bit for each element; a splat is one byte of all ones or all zeros
        if data in (b"\0", b"\xff") and type.size:
            return elements.DenseAttr(type, bytes([data[0] & 1]))
        if len(data) != (type.size + 7) // 8:
            raise Damage("the bytes of some elements do not fit their type")
        digits = f"{int.from_bytes(data, 'little'):0{8 * len(data)}b}"[::-1][: type.size]
        return elements.DenseAttr(type, digits.encode().translate(bytes.maketrans(b"01", b"\0\1")))
    size = elements.storage_bytes(type.element)
    if len(data) not in (size, size * type.size):
        raise Damage("the bytes of some elements do not fit their type")
    return elements.DenseAttr(type, data)


def _sparse(given: Type, indices: Attribute, values: Attribute) -> Attribute:
    dense = elements.DenseAttr | elements.DenseStringsAttr
    places = expect(indices, elements.DenseAttr, "indices")
    return elements.SparseAttr(static_shape(given), places, expect(values, dense, "elements"))


def _integer_type(number: int) -> Attribute:
    if number & 3 == 3:
        raise Damage("an integer type has no such sign")
    return types.IntegerType(number >> 2, ("", "s", "u")[number & 3])


def _memref(space: Attribute | None, shape: tuple[int, ...], element: Type, layout: Attribute) -> Attribute:
    return types.MemRefType(shape, element, expect(layout, types.Layout, "a layout"), space)


def _scalable_vector(scalable: tuple[bool, ...], shape: tuple[int, ...], element: Type) -> Attribute:
    if len(scalable) != len(shape):
        raise Damage("a vector type does not say of each dimension whether it scales")
    return types.VectorType(shape, element, scalable)


def _constant(value: Attribute) -> Form:
    return Form((), lambda: value)


_BUILTIN_ATTRIBUTES = {
    "array": _form("attribute*", builtin.ArrayAttr),
    "dictionary": _form("entry*", _dictionary),
    "string": _form("string", builtin.StringAttr),
    "typed string": _form(
        "string type", lambda text, type: builtin.StringAttr(text, None if type is types.none else type)
    ),
    "symbol": _form("name", builtin.SymbolRef),
    "nested symbol": _form("name attribute*", _nested_reference),
    "type": _form("type", lambda type: type),
    "unit": _constant(builtin.UNIT),
    "integer": _form(
        "type bits",
        lambda type, bits: builtin.IntegerAttr(bits, expect(type, types.IntegerType | types.IndexType, "an integer")),
    ),
    "float": _form("type bits", lambda type, bits: builtin.FloatAttr(bits, expect(type, types.FloatType, "a float"))),
    "call site": _form("location location", locations.CallSiteLoc),
    "position": _form("name number number", locations.FileLoc),
    "fused": _form("location*", locations.FusedLoc),
    "fused with metadata": _form("location* attribute", locations.FusedLoc),
    "named": _form("name location", locations.NameLoc),
    "unknown": _constant(locations.UNKNOWN),
    "resource": _form(
        "type resource",
        lambda type, resource: elements.DenseResourceAttr(expect(type, types.ShapedType, "a shaped type"), resource),
    ),
    "dense array": _form("type number blob", _dense_array),
    "dense": _form("type blob", _dense),
    "dense strings": _form("type strings", elements.DenseStringsAttr),
    "sparse": _form("type attribute attribute", _sparse),
    "distinct": _form("attribute", lambda referent: builtin.DistinctAttr(referent, object())),
    "range": _form("name number*", _range),
}
BUILTIN_ATTRIBUTES = list(_BUILTIN_ATTRIBUTES.values())
BUILTIN_CODES = {name: code for code, name in enumerate(_BUILTIN_ATTRIBUTES)}
BUILTIN_TYPES = [
    _form("number", _integer_type),
    _constant(types.index),
    _form("type* type*", types.FunctionType),
    *[_constant(types.FloatType(name)) for name in ("bf16", "f16", "f32", "f64", "f80", "f128")],
    _form("type", types.ComplexType),
    _form("signed* type attribute", lambda *fields: _memref(None, *fields)),
    _form("attribute signed* type attribute", _memref),
    _constant(types.none),
    _form("signed* type", types.TensorType),
    _form("attribute signed* type", lambda encoding, shape, element: types.TensorType(shape, element, encoding)),
    _form("type*", types.TupleType),
    _form("type", types.UnrankedMemRefType),
    _form("attribute type", lambda space, element: types.UnrankedMemRefType(element, space)),
    _form("type", types.UnrankedTensorType),
    _form("signed* type", types.VectorType),
    _form("bool* signed* type", _scalable_vector),
]

# Those of the llvm dialect have their classes' fields, in order.
_PLACED = "attribute name? attribute? number"  # a scope, a name, a file and a line
_LLVM_ATTRIBUTES = {
    "di_basic_type": "number string number number",
    "di_compile_unit": "attribute number attribute name? bool number number",
    "di_composite_type": "attribute? bool number name? attribute? number attribute? attribute? number number number "
    "attribute? attribute? attribute? attribute? attribute*?",
    "di_derived_type": "number name? attribute? number number number number? attribute?",
    "di_expression_elem": "number number*?",
    "di_expression": "attribute*?",
    "di_file": "string string",
    "di_global_variable": "attribute? name? name? attribute number attribute bool bool number",
    "di_global_variable_expression": "attribute attribute?",
    "di_imported_entity": "number attribute attribute attribute? number name? attribute*?",
    "di_label": _PLACED,
    "di_lexical_block": "attribute attribute? number number",
    "di_lexical_block_file": "attribute attribute? number",
    "di_local_variable": f"{_PLACED} number number attribute? number",
    "di_namespace": "name? attribute? bool",
    "di_subprogram": "attribute? bool attribute? attribute? attribute? name? name? attribute? number number number "
    "attribute? attribute*? attribute*?",
    "di_subrange": "attribute? " * 4,
    "di_subroutine_type": "number attribute*?",
    "loop_annotation": "attribute? " * 14 + "attribute*?",
}
_LLVM_CODES = {"llvm." + mnemonic: code for code, mnemonic in enumerate(_LLVM_ATTRIBUTES)}


def _declared(name: str) -> Callable[..., Attribute]:
    def build(*fields: Any) -> Attribute:
        dialect = registry.find_dialect("llvm")
        assert dialect
        kind = dialect.find("#" + name)
        assert isinstance(kind, type) and issubclass(kind, DialectAttr)
        attr = kind(*fields)
        if fault := attr.fault():
            raise Damage(fault)
        return attr

    return build


@cache
def attribute_forms(dialect: str) -> list[Form]:
    if dialect == "llvm":
        return [_form(fields, _declared("llvm." + mnemonic)) for mnemonic, fields in _LLVM_ATTRIBUTES.items()]
    return BUILTIN_ATTRIBUTES if dialect == "builtin" else []


def _dense_bytes(attr: elements.DenseAttr) -> bytes:
    if attr.type.element is not types.i1 or not attr.data:
        return attr.data
    if attr.is_splat:
        return b"\xff" if attr.data[0] & 1 else b"\0"
    digits = attr.data[::-1].translate(b"01" * 128)
    return int(digits, 2).to_bytes((len(digits) + 7) // 8, "little")


def _builtin_fields(attr: Attribute) -> tuple[Any, ...] | None:
    """The name of its form, and then its fields."""
    match attr:
        case locations.FileLoc(file, line, column, None):
            return "position", file, line, column
        case locations.FileLoc(file):
            return "range", file, attr.field_values[1:]
        case builtin.IntegerAttr():
            return "integer", attr.type, attr.unsigned
        case builtin.FloatAttr():
            return "float", attr.type, attr.bits
        case builtin.StringAttr(text, type):
            return ("typed string", text, type) if type else ("string", text)
        case builtin.SymbolRef(root, nested):
            return ("nested symbol", root, tuple(map(builtin.SymbolRef, nested))) if nested else ("symbol", root)
        case locations.FusedLoc(parts, metadata):
            return ("fused with metadata", parts, metadata) if metadata else ("fused", parts)
        case builtin.DenseArrayAttr(element, values) if scalar := elements.scalar_of(element):
            return "dense array", element, len(values), elements.pack_bits(values, scalar)
        case elements.DenseAttr() if _is_plain_element(attr.type.element):
            return "dense", attr.type, _dense_bytes(attr)
        case builtin.DistinctAttr():
            return "distinct", attr.referent
        case Type():
            return "type", attr
    name = _PLAIN_FORMS.get(attr.__class__)
    return (name, *attr.field_values) if name else None


def _is_plain_element(element: Type) -> bool:
    """Whether mlir-opt holds it in the bytes that we do, or is `i1`."""
    scalar = elements.scalar_of(element)
    return element is types.i1 or (scalar is not None and scalar.width > 1)


_PLAIN_FORMS: dict[type, str] = {
    builtin.ArrayAttr: "array",
    builtin.DictAttr: "dictionary",
    builtin.UnitAttr: "unit",
    locations.CallSiteLoc: "call site",
    locations.NameLoc: "named",
    locations.UnknownLoc: "unknown",
    elements.DenseResourceAttr: "resource",
}


def encoding_of(attr: Attribute) -> tuple[str, int, tuple[Any, ...]] | None:
    """Its dialect, the number of its form and its fields; or None, if it is to be stored as text."""
    code = _LLVM_CODES.get(getattr(attr, "mnemonic", ""))
    if code is not None:
        count = len(attribute_forms("llvm")[code].fields)
        is_whole = not any(attr.field_values[count:])  # the form of a compile unit lacks its last field
        return ("llvm", code, attr.field_values[:count]) if is_whole else None
    found = _builtin_fields(attr)
    return found and ("builtin", BUILTIN_CODES[found[0]], found[1:])
