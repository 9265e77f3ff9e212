"""Does the arithmetic of float types that a target lacks in a wider type."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from gpuopt.dialects import arith
from gpuopt.ir import Builder, Decline, Diagnostic, FloatType, Op, Rules, Type, Value, element_of, report, with_element
from gpuopt.ir.builtin.floats import FORMATS
from gpuopt.rewrite.conversion import Converter, Target, TypeConverter, convert

_CONTRACT = frozenset(["contract"])  # lets `-canonicalize` cancel a narrowing and the widening after it
_ANY_TYPE_WILL_DO = "arith.bitcast", "arith.extf", "arith.truncf", "arith.constant", "arith.select"
_VECTOR_ARITHMETIC = "contract", "reduction", "multi_reduction", "fma", "outerproduct", "scan"
_rules = Rules()


def arith_emulate_unsupported_floats(root: Op, *, source_types: Sequence[str] = (), target_type: str = "f32") -> None:
    """Do the arith and vector ops on some float types in a wider type.

        %0 = arith.addf %a, %a : bf16

    becomes, with `source-types=bf16`,

        %1 = arith.extf %a fastmath<contract> : bf16 to f32
        %2 = arith.addf %1, %1 : f32
        %0 = arith.truncf %2 fastmath<contract> : f32 to bf16

    source-types: the types that have no arithmetic.
    target-type: the type to calculate in.
    """
    wide = _float_named(root, target_type, "target")
    lacking = {_float_named(root, name, "source") for name in source_types}
    if not lacking:
        report(Diagnostic("warning", root.loc, "no unsupported types provided, float emulation will do nothing"))
    if wide in lacking:
        raise root.plain_error("target type cannot be an unsupported source type")
    widened = ["arith", *[f"vector.{name}" for name in _VECTOR_ARITHMETIC]]
    _widen(root, _Widening(lacking.__contains__, wide), widened, _ANY_TYPE_WILL_DO)


def math_extend_to_supported_types(root: Op, *, extra_types: Sequence[str] = (), target_type: str = "f32") -> None:
    """Do the math ops on floats other than `f32` and `f64` in a wider type.

        %0 = math.sin %x : f16

    becomes

        %1 = arith.extf %x fastmath<contract> : f16 to f32
        %2 = math.sin %1 : f32
        %0 = arith.truncf %2 fastmath<contract> : f32 to f16

    extra-types: further types that the target has math for.
    target-type: the type to calculate in.
    """
    wide = _float_named(root, target_type, "target")
    supported = {_float_named(root, name, "source") for name in ("f32", "f64", *extra_types)}
    _widen(root, _Widening(lambda type: type not in supported, wide), ["math"], ["math.fma"])


def _float_named(root: Op, name: str, role: str) -> FloatType:
    if name not in FORMATS:
        raise root.plain_error(f"could not map {role} type '{name}' to a known floating-point type")
    return FloatType(name)


class _Widening(TypeConverter):
    def __init__(self, is_lacking: Callable[[FloatType], bool], wide: FloatType) -> None:
        super().__init__()
        self.is_lacking = is_lacking
        self.wide = wide

    def convert_once(self, type: Type) -> Type | None:
        element = element_of(type)
        if not isinstance(element, FloatType) or element is self.wide or not self.is_lacking(element):
            return type
        return with_element(type, self.wide) if element.width < self.wide.width else None

    def why_not(self, type: Type) -> str:
        return f"'{self.wide}' is no wider than '{element_of(type)}'; choose another target-type"

    def materialize(self, b: Builder, inputs: Sequence[Value], type: Type, original: Type) -> Value | None:
        return b(arith.ExtF(inputs[0], type, _CONTRACT))


def _widen(root: Op, types: _Widening, names: Sequence[str], exempt: Sequence[str]) -> None:
    def is_supported(op: Op) -> bool:
        return all(types.convert(value.type) is value.type for value in (*op.operands, *op.results))

    convert(root, _rules, Target(exempt, dynamic=dict.fromkeys(names, is_supported), otherwise=True), types)


@_rules.on(Op)
def in_wider_type(op: Op, new: Op, rw: Converter) -> list[Value]:
    if op.parent_op and op.parent_op.name == "vector.mask":
        raise Decline("a 'vector.mask' has no room for the casts; lower it first")
    wide = rw.insert(op.create(new.operands, [rw.types(type) for type in op.result_types], op.attrs))
    return [
        value if value.type is type else rw(arith.TruncF(value, type, fastmath=_CONTRACT))
        for value, type in zip(wide.results, op.result_types, strict=True)
    ]
