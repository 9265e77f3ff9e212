"""Random ops of the dialects that have many in rows, drawn from what their declarations allow."""

import functools
import random

from gpuopt.dialects import func, llvm
from gpuopt.ir import Block, CompileError, Enum, Flags, FloatType, FunctionType, IntegerType, Region, VectorType, index
from gpuopt.ir.builtin.floats import FORMATS
from gpuopt.ir.properties import FLAG, TYPE, Number
from gpuopt.ir.registry import find_op, op_names
from gpuopt.ir.traits import SAME_OPERAND_TYPES, SAME_TYPE
from gpuopt.ir.verify.verifier import verify
from gpuopt.parser import parse_module
from gpuopt.printer import print_op

# For each dialect, how many forms of an op are wanted, and how many are tried for them.
DRAWN = {"nvvm": (4, 600), "rocdl": (1, 600), "amdgpu": (4, 600), "spirv": (3, 60), "llvm": (2, 40)}
DRAWN |= dict.fromkeys(["math", "index", "xevm"], (2, 40))
FLOATS = [FloatType(name) for name in FORMATS if name not in ("f80", "f128", "tf32")]
SCALARS = [*map(IntegerType, (1, 4, 8, 14, 16, 32, 64, 128)), *FLOATS]
OTHERS = parse_module("""func.func private @f(
    !llvm.struct<(i32, i32)>, !llvm.struct<(i32, i1)>, !llvm.struct<(i32, i32, i32, i32)>,
    memref<64xf32>, memref<?xf32, 1>, memref<8x?xf16, strided<[?, 1], offset: ?>>, memref<i32>, memref<4x8xi8>,
    memref<64xf32, 3>, memref<8x8xf16, #gpu.address_space<workgroup>>, memref<16xi8, 3>,
    memref<16xf32, #amdgpu.address_space<fat_raw_buffer>>)""").block.first.function_type.inputs  # fmt: skip
TYPES = [
    *SCALARS,
    index,
    *[VectorType((length,), element) for length in (1, 2, 3, 4, 6, 8, 16, 32, 64, 128) for element in SCALARS],
    *map(llvm.PointerType, range(9)),
    *OTHERS,
]
SPIRV_TYPES = parse_module("""func.func private @f(
    i1, i16, i32, si32, i64, f16, f32, vector<2xi1>, vector<2xi32>, vector<4xi32>, vector<2xf32>, vector<4xf32>,
    !spirv.ptr<i32, Workgroup>, !spirv.ptr<f32, Function>, !spirv.ptr<i32, Generic>,
    !spirv.struct<(i32, i32)>, !spirv.struct<(f32, i32)>, !spirv.array<2 x f32>,
    !spirv.coopmatrix<8x8xf16, Subgroup, MatrixA>, !spirv.coopmatrix<8x8xf32, Subgroup, MatrixA>,
    !spirv.coopmatrix<8x8xi32, Subgroup, MatrixAcc>)""").block.first.function_type.inputs  # fmt: skip
# Where any of LLVM's types will do for the verifier, these are the ones that LLVM takes.
USUAL = IntegerType(32), FloatType("f32"), VectorType((4,), IntegerType(32)), VectorType((8,), FloatType("f16"))
NUMBERS = 0, 1, 2, 3, 4, 8, 15, 16, 32, 64, 128


@functools.cache
def types_for(constraint, dialect):
    allowed = [type for type in (SPIRV_TYPES if dialect == "spirv" else TYPES) if constraint.holds(type)]
    return USUAL if len(allowed) > 60 and all(map(constraint.holds, USUAL)) else allowed


def random_property(field, rng):
    kind = field.kind
    if kind is FLAG or (field.arity == "optional" and rng.random() < 0.5):
        return (kind is FLAG and rng.random() < 0.3) or None
    if field.default is not None and rng.random() < 0.5:
        return None
    if isinstance(kind, Enum):
        return rng.sample(list(kind.numbers), 2) if isinstance(kind, Flags) else rng.choice(list(kind.numbers))
    if isinstance(kind, Number):
        numbers = NUMBERS[:2] if kind.type.width == 1 else NUMBERS
        return rng.choice([number for number in numbers if kind.holds(kind.encode(number))])
    return rng.choice(FLOATS) if kind is TYPE else None


def random_function(kind, rng, name):
    """A function that is one such op, which may well be wrong. None if it needs blocks, or types that are not here."""
    types, fields, block = {}, {}, Block()
    for place in sorted(kind.declaration.places, key=lambda place: bool(place.sources)):
        field = place.field
        if field.role == "prop":
            fields[field.name] = random_property(field, rng)
        elif field.role in ("successor", "region") or not types_for(place.constraint, kind.dialect):
            return None
        else:
            count = {"one": 1, "optional": rng.randrange(2), "many": rng.choice([0, 0, 1, 1, 2, 3, 5])}[field.arity]
            chosen = [rng.choice(types_for(place.constraint, kind.dialect)) for _ in range(count)]
            if len(field.like) == 1:
                chosen = [place.via(type) if place.via else type for type in types[field.like[0]]]
            elif kind.traits & (SAME_TYPE | SAME_OPERAND_TYPES) and types and field.role == "operand":
                chosen = next(iter(types.values()))
            types[field.name] = chosen
            given = chosen if field.role == "result" else [block.add_arg(type) for type in chosen]
            fields[field.name] = given if field.arity == "many" else next(iter(given), None)
    op = kind(**fields)
    signature = block.arg_types, op.result_types
    block.insert(op)
    if kind.dialect in ("nvvm", "rocdl") and len(op.results) < 2 and all(map(llvm.is_compatible, sum(signature, ()))):
        block.insert(llvm.Return(*op.results))
        function = llvm.Func(name, llvm.FuncType((*op.result_types, llvm.void)[0], block.arg_types))
        function.body.insert(block)
        return function
    block.insert(func.Return(op.results))
    return func.Func(name, FunctionType(*signature), body=Region(block))


def is_valid(function):
    try:
        verify(function)
    except CompileError:
        return False
    return True


def random_functions(dialect, count, tries=150, keep=is_valid):
    """By the name of each op, up to `count` functions that differ."""
    found = {}
    for name in op_names(dialect):
        rng, kept = random.Random(name), {}
        for attempt in range(tries):
            function = random_function(find_op(name), rng, f"{name}.{attempt}")
            if function is None or len(kept) == count or (attempt > 4 * count and len(kept) > attempt / 100):
                break
            if keep(function):
                op = function.body.entry.first
                kept.setdefault((op.attrs, op.operand_types, op.result_types), function)
        found[name] = list(kept.values())
    return found


@functools.cache
def samples(dialect):
    """By the name of each op, the generic form of some functions that have it."""
    found = random_functions(dialect, *DRAWN[dialect])
    return {name: [print_op(each, generic=True) for each in functions] for name, functions in found.items()}
