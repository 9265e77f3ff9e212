"""Shapes of IR that invite quadratic work from the general passes and the loop passes.

python benchmarks/growth.py --shapes benchmarks/optimizer_shapes.py call_chain -inline -remove-dead-values
"""

from collections.abc import Iterable

_SIGNATURE = "(i32, i32) -> i32"


def call_chain(n: int) -> Iterable[str]:
    """Each private function calls the one before, and passes on an argument that none needs."""
    yield "func.func private @f0(%x: i32, %unused: i32) -> i32 {\nreturn %x : i32\n}"
    for i in range(1, n + 1):
        yield f"func.func {'private' if i < n else ''} @f{i}(%x: i32, %unused: i32) -> i32 {{"
        yield f"%r = call @f{i - 1}(%x, %unused) : {_SIGNATURE}\n%y = arith.muli %r, %x : i32\nreturn %y : i32\n}}"


def _caller(n: int, callees: int, body: str) -> Iterable[str]:
    for i in range(callees):
        yield f"func.func private @f{i}(%x: i32, %unused: i32) -> i32 {{\n{body}\nreturn %y : i32\n}}"
    yield "func.func @main(%v0: i32) -> i32 {"
    for i in range(n):
        yield f"%v{i + 1} = call @f{i % callees}(%v{i}, %v0) : {_SIGNATURE}"
    yield f"return %v{n} : i32\n}}"


_SQUARE = "%y = arith.muli %x, %x : i32"
_BRANCHES = f"""%c = arith.trunci %x : i32 to i1\ncf.cond_br %c, ^early, ^late
^early:\nreturn %x : i32\n^late:\n{_SQUARE}"""
_ON_STACK = (
    "%m = memref.alloca() : memref<i32>\nmemref.store %x, %m[] : memref<i32>\n%y = memref.load %m[] : memref<i32>"
)


def stages(n: int) -> Iterable[str]:
    """Each affine loop reads the buffer that the one before has written."""
    type = "memref<64xf32>"
    yield f"func.func @f(%m0: {type}) -> {type} {{"
    yield from (f"%m{i + 1} = memref.alloc() : {type}" for i in range(n))
    for i in range(n):
        yield f"affine.for %i = 0 to 64 {{\n%x = affine.load %m{i}[%i] : {type}\n%y = arith.mulf %x, %x : f32"
        yield f"affine.store %y, %m{i + 1}[%i] : {type}\n}}"
    yield f"return %m{n} : {type}\n}}"


def loops(n: int) -> Iterable[str]:
    """A run of each kind of scf loop, with an invariant op, a view and a variable on the stack."""
    type, part = "memref<64xi32>", "memref<32xi32, strided<[1]>>"
    yield f"func.func @f(%m: {type}, %n: index, %v0: i32) -> i32 {{"
    yield "%c0 = arith.constant 0 : index\n%c2 = arith.constant 2 : index"
    for i in range(n):
        yield f"%s{i} = memref.alloca() : memref<i32>\nmemref.store %v{i}, %s{i}[] : memref<i32>"
        yield f"%v{i + 1} = scf.for %i = %c0 to %n step %c2 iter_args(%sum = %v{i}) -> i32 {{"
        yield f"%x = memref.load %s{i}[] : memref<i32>\n%y = arith.muli %v0, %v0 : i32"
        yield "%z = arith.addi %sum, %x : i32\n%w = arith.xori %z, %y : i32\nscf.yield %w : i32\n}"
        yield f"%p{i} = memref.subview %m[0] [32] [1] : {type} to {part}"
        yield f"scf.forall (%i) in (32) {{\nmemref.store %v{i}, %p{i}[%i] : {part}\n}}"
        yield f"scf.parallel (%i) = (%c0) to (%n) step (%c2) {{\nmemref.store %v{i}, %m[%i] : {type}\n}}"
    yield f"return %v{n} : i32\n}}"


SHAPES = {
    "call_chain": call_chain,
    "many_callees": lambda n: _caller(n, n, _SQUARE),
    "one_callee": lambda n: _caller(n, 1, _SQUARE),
    "branching_callee": lambda n: _caller(n, 1, _BRANCHES),
    "allocating_callee": lambda n: _caller(n, 1, _BRANCHES.replace(_SQUARE, _ON_STACK)),
    "stages": stages,
    "loops": loops,
}
