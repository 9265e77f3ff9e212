"""What all lowerings to the LLVM dialect share: the `rw` that their rules get, and how they are run.

rules = Rules()
one_to_one(rules, {arith.AddI: llvm.Add})

@rules.on(memref.Rank)
def rank(op: memref.Rank, new: memref.Rank, rw: Lowering) -> Value:
    return UnrankedDescriptor(rw, new.memref).rank()

lower(root, rules, LLVMTypes(index_bitwidth))
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Mapping, Sequence

from gpuopt.dialects import llvm
from gpuopt.ir import (
    SINGLE_BLOCK,
    Attribute,
    Block,
    CompileError,
    Decline,
    DenseAttr,
    DictAttr,
    FunctionType,
    Op,
    Region,
    Rules,
    StringAttr,
    SymbolRef,
    TensorType,
    Type,
    Value,
    VectorType,
    i8,
    report,
    symbols,
)
from gpuopt.ir.strings import to_bytes
from gpuopt.passes.to_llvm.leftovers import NotLowered
from gpuopt.passes.to_llvm.types import LLVMTypes, function_type
from gpuopt.rewrite.conversion import Converter, Target

# What every lowering leaves as it is: `Target(legal=(*LEGAL, "nvvm"), illegal=...)`.
LEGAL = "llvm", "builtin.unrealized_conversion_cast"


class Lowering(Converter):
    """A subclass can carry a pass's options and state."""

    types: LLVMTypes

    def __init__(self, rules: Rules, types: LLVMTypes, target: Target | None = None) -> None:
        super().__init__(rules, target or Target(legal=LEGAL), types)
        self._fresh_names: dict[Op, symbols.FreshNames] = {}
        self.aligned_modules: set[Op] = set()  # those that `bare_frees` has been through

    def lower(self, root: Op) -> None:
        """Convert all in `root`, and give one hint for each reason why an op was left."""
        firsts: dict[tuple[str, str], Op] = {}
        for op, reason in self.run([root]).items():
            if reason:
                firsts.setdefault((op.name, reason), op)
        for (_, reason), op in firsts.items():
            report(NotLowered(op, reason))

    def index_constant(self, number: int) -> Value:
        """`llvm.mlir.constant(4 : index) : i64`."""
        return self(llvm.index_constant(number, self.types.index))

    def constant(self, number: float, type: Type) -> Value:
        """`llvm.mlir.constant(4 : i32) : i32`."""
        return self(llvm.constant(number, type))

    def alloca(self, element: Type, count: Value, alignment: int | None = None, address_space: int = 0) -> Value:
        return self(llvm.Alloca(count, element, llvm.PointerType(address_space), alignment or None))

    # Each of these three gives the value itself if it already has the type.

    def resize(self, value: Value, type: Type, signed: bool = True) -> Value:
        """An integer, or a vector of them, extended or truncated to `type`."""
        old, new = llvm.primitive_bits(value.type), llvm.primitive_bits(type)
        if old == new:
            return value
        if new < old:
            return self(llvm.Trunc(value, type))
        return self(llvm.SExt(value, type) if signed else llvm.ZExt(value, type))

    def bitcast(self, value: Value, type: Type) -> Value:
        return value if value.type is type else self(llvm.Bitcast(value, type))

    def in_address_space(self, pointer: Value, space: int) -> Value:
        type = llvm.PointerType(space)
        return pointer if pointer.type is type else self(llvm.AddrSpaceCast(pointer, type))

    def aggregate(self, start: Type | Value, members: Iterable[Value]) -> Value:
        """An array or a struct with these members: a new one of a type, or in place of a value."""
        whole = start if isinstance(start, Value) else self(llvm.Poison(start))
        for position, member in enumerate(members):
            whole = self(llvm.InsertValue(whole, member, (position,)))
        return whole

    def members(self, whole: Value, count: int) -> list[Value]:
        """The first so many of an array or a struct."""
        return [self(llvm.ExtractValue(whole, (position,))) for position in range(count)]

    def row_by_row(self, type: Type, operands: Sequence[Value], build: Callable[[Type, list[Value]], Value]) -> Value:
        """`build(type, operands)`, for each innermost vector if `type` is an array of them."""
        shape, row = [], type
        while isinstance(row, llvm.ArrayType):
            shape.append(row.size)
            row = row.element
        if not shape:
            return build(type, list(operands))
        whole = self(llvm.Poison(type))
        for position in itertools.product(*map(range, shape)):
            rows = [
                self(llvm.ExtractValue(each, position)) if isinstance(each.type, llvm.ArrayType) else each
                for each in operands
            ]
            whole = self(llvm.InsertValue(whole, build(row, rows), position))
        return whole

    def split_here(self) -> tuple[Region, Block, Block]:
        """Split the block at the insertion point, to put branches in. Declines where only one block may be."""
        block = self.block
        region, owner = block.parent, block.parent_op
        assert region and owner
        if owner.traits & SINGLE_BLOCK or owner.implicit_terminator or owner.dialect in ("scf", "affine"):
            raise Decline(f"it needs branches, which '{owner.name}' cannot hold; run -convert-scf-to-cf first")
        if block.args:
            return region, block, block.split(self.before)
        # Moving the ops before this point, and not those after, moves each op once however often a block is split.
        head = region.insert(Block(), block)
        block.replace_uses(head)
        while block.first is not None and block.first is not self.before:
            head.insert(block.first)
        return region, head, block

    # Runtime functions.

    @property
    def symbol_table(self) -> Op:
        """The one around the insertion point."""
        table = symbols.nearest_table(self.block.parent_op)
        if table is None:
            raise CompileError("there is no module here in which to declare a function or a global", self.loc)
        return table

    def fresh_name(self, name: str) -> str:
        """`name`, or `name_N` if the symbol table already has that."""
        table = self.symbol_table
        return self._fresh_names.setdefault(table, symbols.FreshNames(table)).unique(name)

    def c_string(self, name: str, text: str) -> Value:
        """A pointer to `text` and a NUL, in a new private global named after `name`."""
        data, block = to_bytes(text) + b"\0", self.symbol_table.regions[0].entry
        type = llvm.ArrayType(len(data), i8)
        value = DenseAttr(TensorType((len(data),), i8), data)
        string = llvm.Global(self.fresh_name(name), type, "private", is_constant=True, value=value)
        string.loc = self.loc
        block.insert(string, block.first)
        return self(llvm.gep(self(llvm.address_of(string)), [0], type))

    def declare(self, name: str, type: llvm.FuncType, before: Op | None = None, at_end: bool = False) -> Op:
        """The function that the linker knows as `name`, declared at the module's start unless told otherwise.

        If the user's own private symbol has the name, that is renamed. Any other clash is an error.
        """
        table = self.symbol_table
        found = symbols.symbols_of(table).get(name)
        if found is not None:
            if self._signature_of(found) is type:
                return found
            _vacate(table, found, f"the lowering needs the runtime function '{name}' of type '{type}'")
        block, function = table.regions[0].entry, llvm.Func(name, type)
        function.loc = table.loc
        if before is None and not at_end:
            before = block.first
        block.insert(function, before)
        return function

    def _signature_of(self, symbol: Op) -> Type | None:
        """The LLVM type of a function that is lowered, or is about to be."""
        type = symbol.get_attr("function_type")
        if symbol.name == "func.func" and isinstance(type, FunctionType) and self.rules.of(symbol.__class__):
            try:
                return self.types.signature(type)[0]
            except Decline:
                return None
        return type if isinstance(type, llvm.FuncType) else None

    def call(
        self,
        name: str,
        args: Sequence[Value],
        result: Type | None = None,
        before: Op | None = None,
        at_end: bool = False,
    ) -> Op:
        """Declare a runtime function that takes such `args`, and call it."""
        self.declare(name, function_type([arg.type for arg in args], result), before, at_end)
        return self.insert(llvm.Call(name, args, result))


def _vacate(table: Op, symbol: Op, need: str) -> None:
    name = symbol.symbol_name
    assert name
    is_defined = any(region.first for region in symbol.regions) or "initial_value" in symbol.attrs
    if symbols.visibility(symbol) != "private" or not is_defined:
        cure = ", or run -convert-func-to-llvm first if it is that function" if symbol.name == "func.func" else ""
        raise symbol.plain_error(f"{need}, but this symbol has that name; rename it{cure}")
    fresh = symbols.FreshNames(table).unique(name)
    symbol.set_attr("sym_name", StringAttr(fresh))
    symbols.rewrite_references(table, lambda ref: SymbolRef(fresh, ref.nested) if ref.root == name else ref)


def lower(root: Op, rules: Rules, types: LLVMTypes) -> None:
    """Convert the ops in `root` that `rules` know, and leave the others."""
    Lowering(rules, types).lower(root)


def lower_reachable(root: Op, rules: Rules, types: LLVMTypes, target: Target | None = None) -> None:
    """Like `lower`, but unreachable blocks are left with a hint, as mlir-opt leaves them."""
    lowering = Lowering(rules, types, target)
    lowering.skips_unreachable = True
    lowering.lower(root)


def one_to_one(
    rules: Rules,
    table: Mapping[type[Op], type[Op]],
    attrs: Callable[[Op], DictAttr | Mapping[str, Attribute | None]] = lambda op: op.attrs,
) -> None:
    """Lower each op of `table` to the other, with the same operands. `attrs` gives the new op's attributes."""

    def rule(op: Op, new: Op, rw: Lowering) -> Op | Value:
        kind = table[type(op)]
        types = list(map(rw.types, op.result_types))
        given = attrs(op)
        if types and type(types[0]) is llvm.ArrayType and isinstance(op.results[0].type, VectorType):
            return rw.row_by_row(types[0], new.operands, lambda row, values: rw(kind.create(values, (row,), given)))
        return kind.create(new.operands, types, given)

    for kind in table:
        rules.add(kind, rule)
