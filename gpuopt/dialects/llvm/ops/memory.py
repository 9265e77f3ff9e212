"""Allocating, addressing and accessing memory."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from gpuopt.dialects.llvm.attributes.enums import ATOMIC_BIN_OP, GEP_NO_WRAP, ORDERING
from gpuopt.dialects.llvm.attributes.facts import (
    ACCESS_GROUPS,
    ALIAS_SCOPES,
    DEREFERENCEABLE,
    TBAA_TAGS,
    DereferenceableAttr,
)
from gpuopt.dialects.llvm.types import (
    DEFAULT_LAYOUT,
    FLOAT,
    INTS,
    LOADABLE,
    POINTER,
    POINTERS,
    STRUCT,
    VECTOR,
    ArrayType,
    PointerType,
    PPCFP128Type,
    StructType,
    is_float,
    is_scalable,
    scalar_of,
)
from gpuopt.interfaces.memory import Allocation, ViewLike
from gpuopt.ir import (
    ALLOCATE,
    PURE,
    READ,
    UNIT,
    WRITE,
    Attribute,
    Directive,
    FloatType,
    FunctionType,
    IntegerAttr,
    IntegerType,
    Op,
    Parser,
    Printer,
    Result,
    Type,
    Use,
    Value,
    VectorType,
    i1,
    operand,
    operands,
    prop,
    result,
)
from gpuopt.ir.constraints import SIGNLESS_INTEGER
from gpuopt.ir.operation import Effect
from gpuopt.ir.properties import FLAG, I32_ARRAY, I64, STRING, TYPE

DYNAMIC_INDEX = -(2**31)  # among a GEP's constant indices: the next dynamic one goes here
GEP_CONSTANTS = range(-(2**28), 2**28)  # the constant indices that mlir-opt can hold
_SYNCSCOPE = "(`syncscope` `(` $syncscope^ `)`)?"


class Alloca(Allocation, name="llvm.alloca"):
    """Takes room for `array_size` elements on the stack, until the function returns."""

    array_size: Value = operand(SIGNLESS_INTEGER)
    elem_type: Type = prop(TYPE)
    out: Result = result(POINTER, effects=ALLOCATE)
    alignment: int | None = prop(I64, optional=True)
    inalloca: bool = prop(FLAG)
    is_on_stack = True

    @classmethod
    def parse(cls, p: Parser) -> Op:
        inalloca, size = p.accept("inalloca"), p.operand()
        p.expect("x")
        attrs: dict[str, Attribute | None] = {"elem_type": p.type(), "inalloca": UNIT if inalloca else None}
        attrs |= p.attr_dict()
        p.expect(":")
        start, signature = p.pos, p.type()
        if alignment := attrs.get("alignment"):
            if not isinstance(alignment, IntegerAttr):
                raise p.error("expected integer alignment", p.op_start)
            attrs["alignment"] = alignment if alignment.value else None
        if not isinstance(signature, FunctionType) or len(signature.inputs) != 1 or len(signature.results) != 1:
            raise p.error("expected trailing function type with one argument and one result", start)
        return cls.create([p.resolve(size, signature.inputs[0])], signature.results, attrs)

    def print(self, p: Printer) -> None:
        if self.inalloca:
            p.write(" inalloca")
        p.write(f" {p.name(self.array_size)} x {self.elem_type.text}")
        defaults = [] if self.alignment else ["alignment"]
        p.attr_dict(self, ("elem_type", "inalloca", *defaults))
        p.write(f" : ({self.array_size.type.text}) -> {self.out.type.text}")


def _read_indices(p: Parser) -> tuple[list[Use], list[int]]:
    dynamic = []

    def read_index() -> int:
        if p.kind not in ("INTEGER", "-"):
            dynamic.append(p.operand())
            return DYNAMIC_INDEX
        start, number = p.pos, p.integer()
        if not DYNAMIC_INDEX < number < 2**31:
            raise p.error("integer value too large", start)
        return number

    return dynamic, p.separated(read_index)


def _write_indices(p: Printer, op: GEP, *fields: object) -> None:
    p.write(", ".join([p.name(each) if isinstance(each, Value) else str(each) for each in op.indices]))


_INDICES = Directive(_read_indices, _write_indices)


class GEP(ViewLike, name="llvm.getelementptr", traits=PURE):
    """The address of an element, or of a part of one. `gep` builds one."""

    base: Value = operand(POINTERS)
    dynamic_indices: Sequence[Value] = operands(INTS)
    raw_constant_indices: Sequence[int] = prop(I32_ARRAY, "rawConstantIndices")
    elem_type: Type = prop(TYPE)
    out: Result = result(POINTERS)
    no_wrap_flags: Collection[str] = prop(GEP_NO_WRAP, "noWrapFlags", default="none")
    syntax = f"""($no_wrap_flags^)? $base `[` {_INDICES}($dynamic_indices, $raw_constant_indices) `]` attr-dict
        `:` functional-type(operands, results) `,` $elem_type"""

    @property
    def indices(self) -> list[Value | int]:
        dynamic = iter(self.dynamic_indices)
        return [next(dynamic) if each == DYNAMIC_INDEX else each for each in self.raw_constant_indices]

    def verify(self) -> None:
        if self.raw_constant_indices.count(DYNAMIC_INDEX) != len(self.dynamic_indices):
            raise self.error("expected as many dynamic indices as specified in 'rawConstantIndices'")
        if self.no_wrap_flags == {"inbounds_flag"}:
            raise self.error("'inbounds_flag' cannot be used directly.")
        type = self.elem_type
        for position, each in enumerate(self.raw_constant_indices[1:], 1):
            if isinstance(type, StructType):
                if each == DYNAMIC_INDEX:
                    raise self.error(f"expected index {position} indexing a struct to be constant")
                if not 0 <= each < len(type.members):
                    raise self.error(f"index {position} indexing a struct is out of bounds")
                type = type.members[each]
            elif isinstance(type, (ArrayType, VectorType)):
                type = type.element
            else:
                raise self.error(f"type '{type}' cannot be indexed (index #{position})")


def gep(
    base: Value,
    indices: Sequence[Value | int],
    element: Type,
    type: Type | None = None,
    flags: Collection[str] | None = None,
) -> GEP:
    """A detached GEP into elements of one type. The result has the base's type, unless one is given."""
    dynamic = [each for each in indices if isinstance(each, Value)]
    raw = tuple([DYNAMIC_INDEX if isinstance(each, Value) else each for each in indices])
    return GEP(base, dynamic, raw, element, type or base.type, flags or ())


def _is_atomic_type(type: Type) -> bool:
    if not isinstance(type, (IntegerType, FloatType, PPCFP128Type, PointerType)):
        return False
    bits = DEFAULT_LAYOUT.bits(type)
    return bits >= 8 and bits.bit_count() == 1


def _access_effects(op: Load | Store, kind: int) -> list[Effect]:
    """A volatile or synchronizing access may touch any memory."""
    is_plain = not op.volatile and op.ordering in ("not_atomic", "unordered")
    return [(kind, op.addr)] if is_plain else [(kind, op.addr), (WRITE, None), (READ, None)]


def _verify_access(op: Load | Store, type: Type, unsupported: tuple[str, str]) -> None:
    if op.ordering == "not_atomic":
        if op.syncscope is not None:
            raise op.error("expected syncscope to be null for non-atomic access")
    elif not _is_atomic_type(type):
        raise op.error(f"unsupported type '{type}' for atomic access")
    elif op.ordering in unsupported:
        raise op.error(f"unsupported ordering '{op.ordering}'")
    elif op.alignment is None:
        raise op.error("expected alignment for atomic access")


class Load(Op, name="llvm.load"):
    """Reads the value that a pointer points to."""

    addr: Value = operand(POINTER)
    out: Result = result(LOADABLE)
    alignment: int | None = prop(I64, optional=True)
    volatile: bool = prop(FLAG, "volatile_")
    nontemporal: bool = prop(FLAG)
    invariant: bool = prop(FLAG)
    invariant_group: bool = prop(FLAG, "invariantGroup")
    ordering: str = prop(ORDERING, default="not_atomic")
    syncscope: str | None = prop(STRING, optional=True)
    dereferenceable: DereferenceableAttr | None = prop(DEREFERENCEABLE, optional=True)
    access_groups: Sequence[Attribute] | None = prop(ACCESS_GROUPS, optional=True)
    alias_scopes: Sequence[Attribute] | None = prop(ALIAS_SCOPES, optional=True)
    noalias_scopes: Sequence[Attribute] | None = prop(ALIAS_SCOPES, optional=True)
    tbaa: Sequence[Attribute] | None = prop(TBAA_TAGS, optional=True)
    syntax = (
        f"(`volatile` $volatile^)? $addr (`atomic` {_SYNCSCOPE} $ordering^)? (`invariant` $invariant^)? "
        "(`invariant_group` $invariant_group^)? (`dereferenceable` `` $dereferenceable^)? "
        "attr-dict `:` type($addr) `->` type($out)"
    )

    def effects(self) -> list[Effect]:
        return _access_effects(self, READ)

    def verify(self) -> None:
        if self.dereferenceable and not isinstance(self.out.type, PointerType):
            raise self.error("expected op to return a single LLVM pointer type")
        _verify_access(self, self.out.type, ("release", "acq_rel"))


class Store(Op, name="llvm.store"):
    """Writes a value where a pointer points."""

    value: Value = operand(LOADABLE)
    addr: Value = operand(POINTER)
    alignment: int | None = prop(I64, optional=True)
    volatile: bool = prop(FLAG, "volatile_")
    nontemporal: bool = prop(FLAG)
    invariant_group: bool = prop(FLAG, "invariantGroup")
    ordering: str = prop(ORDERING, default="not_atomic")
    syncscope: str | None = prop(STRING, optional=True)
    access_groups: Sequence[Attribute] | None = prop(ACCESS_GROUPS, optional=True)
    alias_scopes: Sequence[Attribute] | None = prop(ALIAS_SCOPES, optional=True)
    noalias_scopes: Sequence[Attribute] | None = prop(ALIAS_SCOPES, optional=True)
    tbaa: Sequence[Attribute] | None = prop(TBAA_TAGS, optional=True)
    syntax = (
        f"(`volatile` $volatile^)? $value `,` $addr (`atomic` {_SYNCSCOPE} $ordering^)? "
        "(`invariant_group` $invariant_group^)? attr-dict `:` type($value) `,` type($addr)"
    )

    def effects(self) -> list[Effect]:
        return _access_effects(self, WRITE)

    def verify(self) -> None:
        _verify_access(self, self.value.type, ("acquire", "acq_rel"))


_WEAK_ORDERINGS = "not_atomic", "unordered"


class AtomicRMW(Op, name="llvm.atomicrmw"):
    """Combines a value with what a pointer points to in one step, and yields what was there."""

    bin_op: str = prop(ATOMIC_BIN_OP)
    ptr: Value = operand(POINTER)
    val: Value = operand(
        FLOAT | POINTER | SIGNLESS_INTEGER | VECTOR.called("LLVM dialect-compatible fixed-length vector type")
    )
    ordering: str = prop(ORDERING)
    out: Result = result(like="val", says="result #0 and operand #1 have the same type")
    syncscope: str | None = prop(STRING, optional=True)
    alignment: int | None = prop(I64, optional=True)
    volatile: bool = prop(FLAG, "volatile_")
    access_groups: Sequence[Attribute] | None = prop(ACCESS_GROUPS, optional=True)
    alias_scopes: Sequence[Attribute] | None = prop(ALIAS_SCOPES, optional=True)
    noalias_scopes: Sequence[Attribute] | None = prop(ALIAS_SCOPES, optional=True)
    tbaa: Sequence[Attribute] | None = prop(TBAA_TAGS, optional=True)
    syntax = (
        f"(`volatile` $volatile^)? $bin_op $ptr `,` $val {_SYNCSCOPE} $ordering attr-dict `:` type($ptr) `,` type($val)"
    )

    def verify(self) -> None:
        type = self.val.type
        if self.bin_op.startswith("f"):
            if is_scalable(type):
                raise self.error("expected LLVM IR fixed vector type")
            if not is_float(scalar_of(type)):
                where = " for vector element" if isinstance(type, VectorType) else ""
                raise self.error(f"expected LLVM IR floating point type{where}")
        elif self.bin_op == "xchg":
            if not _is_atomic_type(type):
                raise self.error("unexpected LLVM IR type for 'xchg' bin_op")
        elif not isinstance(type, IntegerType) or type.width not in (8, 16, 32, 64):
            raise self.error("expected LLVM IR integer type")
        if self.ordering in _WEAK_ORDERINGS:
            raise self.error("expected at least 'monotonic' ordering")


class AtomicCmpXchg(Op, name="llvm.cmpxchg"):
    """Writes `val` if memory holds `cmp`, in one step. Yields what was there, and whether it wrote."""

    ptr: Value = operand(POINTER)
    cmp: Value = operand(SIGNLESS_INTEGER | POINTER)
    val: Value = operand(like="cmp", says="operand #1 and operand #2 have the same type")
    success_ordering: str = prop(ORDERING)
    failure_ordering: str = prop(ORDERING)
    out: Result = result(
        STRUCT,
        like="val",
        via=lambda type: StructType((type, i1)),
        says="result #0 has an LLVM struct type consisting of the type of operand #2 and a bool",
    )
    syncscope: str | None = prop(STRING, optional=True)
    alignment: int | None = prop(I64, optional=True)
    weak: bool = prop(FLAG)
    volatile: bool = prop(FLAG, "volatile_")
    access_groups: Sequence[Attribute] | None = prop(ACCESS_GROUPS, optional=True)
    alias_scopes: Sequence[Attribute] | None = prop(ALIAS_SCOPES, optional=True)
    noalias_scopes: Sequence[Attribute] | None = prop(ALIAS_SCOPES, optional=True)
    tbaa: Sequence[Attribute] | None = prop(TBAA_TAGS, optional=True)
    syntax = (
        f"(`weak` $weak^)? (`volatile` $volatile^)? $ptr `,` $cmp `,` $val {_SYNCSCOPE} "
        "$success_ordering $failure_ordering attr-dict `:` type($ptr) `,` type($val)"
    )

    def verify(self) -> None:
        if not _is_atomic_type(self.val.type):
            raise self.error("unexpected LLVM IR type")
        if self.success_ordering in _WEAK_ORDERINGS or self.failure_ordering in _WEAK_ORDERINGS:
            raise self.error("ordering must be at least 'monotonic'")
        if self.failure_ordering in ("release", "acq_rel"):
            raise self.error("failure ordering cannot be 'release' or 'acq_rel'")


class Fence(Op, name="llvm.fence"):
    """Orders the accesses to memory before it and after it."""

    ordering: str = prop(ORDERING)
    syncscope: str | None = prop(STRING, optional=True)
    syntax = f"{_SYNCSCOPE} $ordering attr-dict"

    def verify(self) -> None:
        if self.ordering in (*_WEAK_ORDERINGS, "monotonic"):
            raise self.error("can be given only acquire, release, acq_rel, and seq_cst orderings")
