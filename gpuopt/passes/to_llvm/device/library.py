"""Lowers math to calls of a platform's library, one element of a vector at a time."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from gpuopt.dialects import arith, llvm
from gpuopt.ir import Decline, Op, Rules, Type, Value, VectorType, bf16, element_of, f16, f32, i1, i32
from gpuopt.passes.to_llvm.device.lowering import DeviceLowering

# Given an op, the function for its operands' type; None if there is none.
Library = Callable[[Op, Type], str | None]


def scalarize(op: Op, new: Op, rw: DeviceLowering) -> Value | list[Value]:
    """One such op for each element of the vectors."""
    result = op.results[0].type
    if not isinstance(result, VectorType):
        raise Decline("")
    if result.is_scalable:
        raise Decline("a scalable vector cannot be taken apart into library calls")
    element, type = rw.types(result.element), rw.types(result)

    def one_result(number: int) -> Value:
        def row(type: Type, operands: list[Value]) -> Value:
            assert isinstance(type, VectorType)
            whole = rw(llvm.Poison(type))
            for lane in range(type.size):
                at = rw.constant(lane, rw.types.index)
                scalars = [rw(llvm.ExtractElement(x, at)) if isinstance(x.type, VectorType) else x for x in operands]
                made = rw.insert(op.create(scalars, [element] * len(op.results), op.attrs))
                whole = rw(llvm.InsertElement(whole, made.results[number], at))
            return whole

        return rw.row_by_row(type, new.operands, row)

    return [one_result(number) for number in range(len(op.results))]


def is_approximate(op: Op) -> bool:
    flags = op.get_attr("fastmath")
    return flags is not None and "afn" in arith.FASTMATH.decode(flags)


def _call(library: Library) -> Callable[[Op, Op, DeviceLowering], Value]:
    def rule(op: Op, new: Op, rw: DeviceLowering) -> Value:
        type, result = op.operands[0].type, op.results[0].type
        called = f32 if type in (f16, bf16) and not library(op, type) else type
        name = library(op, called)
        if name is None:
            raise Decline("" if type is not element_of(type) else f"the GPU's math library lacks it for '{type}'")
        function = rw.function
        if function is None:
            raise Decline("it is not in a function")
        args = new.operands
        if called is not type:
            args = [rw(llvm.FPExt(arg, called)) if arg.type is type else arg for arg in args]
        args = [arg if arg.type is called else rw.resize(arg, i32) for arg in args]  # an integer exponent
        returned = i32 if result is i1 else called
        rw.runtime_function(name, [arg.type for arg in args], returned, before=function)
        value = rw(llvm.Call(name, args, returned))
        if result is i1:
            return rw(llvm.ICmp("ne", value, rw.i32(0)))
        return value if called is type else rw(llvm.FPTrunc(value, type))

    return rule


def library_rules(functions: Mapping[type[Op], object], library: Library) -> Rules:
    rules, call = Rules(), _call(library)
    for kind in functions:
        rules.add(kind, call)
        rules.add(kind, scalarize)
    return rules
