"""A team of threads, a loop that it shares, and the reductions of that."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from gpuopt.dialects.omp.attributes import (
    ORDER,
    ORDER_MODIFIER,
    PROC_BIND,
    REDUCTION_MODIFIER,
    SCHEDULE,
    SCHEDULE_MODIFIER,
)
from gpuopt.dialects.omp.clauses import ALLOCATE, BINDING, BODY, LINEAR, ORDERING, SCHEDULING
from gpuopt.ir import (
    ALLOCATION_SCOPE,
    ISOLATED,
    NO_TERMINATOR,
    PURE,
    RECURSIVE_EFFECTS,
    RETURN_LIKE,
    SINGLE_BLOCK,
    SYMBOL,
    TERMINATOR,
    Attribute,
    Op,
    Parser,
    Printer,
    Region,
    SymbolRef,
    Type,
    Value,
    i1,
    i32,
    index,
    operands,
    optional_operand,
    prop,
    region,
)
from gpuopt.ir.constraints import INTEGER
from gpuopt.ir.properties import ARRAY, BOOL_ARRAY, FLAG, I64, I64_ARRAY, SYMBOL_LIST, SYMBOL_NAME, TYPE
from gpuopt.ir.symbols import lookup


class Terminator(Op, name="omp.terminator", traits=TERMINATOR | PURE):
    """Ends the region of a construct."""

    syntax = "attr-dict"


class Yield(Op, name="omp.yield", traits=TERMINATOR | RETURN_LIKE | PURE):
    """Ends an iteration, or a region of a recipe."""

    values: Sequence[Value] = operands()
    syntax = "(`(` $values^ `:` type($values) `)`)? attr-dict"


class DeclareReduction(Op, name="omp.declare_reduction", traits=SYMBOL | ISOLATED):
    """How a thread's partial result starts, and how two are combined."""

    sym_name: str = prop(SYMBOL_NAME)
    type: Type = prop(TYPE)
    byref_element_type: Type | None = prop(TYPE, optional=True)
    alloc: Region = region(0, 1)
    initializer: Region = region()
    combiner: Region = region()
    atomic: Region = region()
    cleanup: Region = region()
    data_ptr_ptr: Region = region(0, 1)
    syntax = """$sym_name `:` $type attr-dict-with-keyword (`alloc` $alloc^)? `init` $initializer `combiner` $combiner
        (`atomic` $atomic^)? (`cleanup` $cleanup^)? (`data_ptr_ptr` $data_ptr_ptr^)?"""

    def verify(self) -> None:
        if self.initializer.is_empty:
            raise self.error("expects non-empty initializer region")
        if self.combiner.is_empty or self.combiner.entry.arg_types != (self.type, self.type):
            raise self.error("expects reduction region with two arguments of the reduction type")


class Sharing(Op):
    """The base of the ops whose region has an argument for each private variable, and then for each reduction."""

    allocate_vars: Sequence[Value] = operands()
    allocator_vars: Sequence[Value] = operands()
    private_syms: Sequence[SymbolRef] | None = prop(SYMBOL_LIST, optional=True)
    private_needs_barrier: bool = prop(FLAG)
    reduction_mod: str | None = prop(REDUCTION_MODIFIER, optional=True)
    reduction_byref: Sequence[int] | None = prop(BOOL_ARRAY, optional=True)
    reduction_syms: Sequence[SymbolRef] | None = prop(SYMBOL_LIST, optional=True)
    region: Region = region(1)
    if TYPE_CHECKING:  # each op has these in another place among its operands
        private_vars: Sequence[Value] = ()
        reduction_vars: Sequence[Value] = ()

    def verify(self) -> None:
        if len(self.allocate_vars) != len(self.allocator_vars):
            raise self.plain_error("expected equal sizes for allocate and allocator variables")
        if len(self.private_vars) != len(self.private_syms or ()):
            raise self.plain_error("inconsistent number of private variables and privatizer op symbols")
        count = len(self.reduction_vars)
        if count != len(self.reduction_syms or ()):
            raise self.error("expected as many reduction symbol references as reduction variables")
        if self.reduction_byref and count != len(self.reduction_byref):
            raise self.plain_error("expected as many reduction variable by reference attributes as reduction variables")
        if len(self.region.args) != count + len(self.private_vars):
            raise self.error(f"expected {count + len(self.private_vars)} entry block argument(s)")

    def verify_symbols(self) -> None:
        for symbol in self.reduction_syms or ():
            if not isinstance(lookup(self, symbol), DeclareReduction):
                raise self.error(f"expected symbol reference {symbol} to point to a reduction declaration")


class Parallel(Sharing, name="omp.parallel", traits=ALLOCATION_SCOPE | RECURSIVE_EFFECTS):
    """Each thread of a new team runs the region."""

    if_expr: Value | None = optional_operand(i1)
    num_threads: Value | None = optional_operand(INTEGER | index)
    private_vars: Sequence[Value] = operands()
    reduction_vars: Sequence[Value] = operands()
    proc_bind_kind: str | None = prop(PROC_BIND, optional=True)
    syntax = f"""oilist({ALLOCATE} | `if` `(` $if_expr `)` | `num_threads` `(` $num_threads `:` type($num_threads) `)`
        | `proc_bind` `(` {BINDING}($proc_bind_kind) `)`) {BODY} attr-dict"""


class WsLoop(Sharing, name="omp.wsloop", traits=NO_TERMINATOR | SINGLE_BLOCK | RECURSIVE_EFFECTS):
    """Deals the iterations of the loop in it out to the threads of the team."""

    linear_vars: Sequence[Value] = operands()
    linear_step_vars: Sequence[Value] = operands(i32)
    private_vars: Sequence[Value] = operands()
    reduction_vars: Sequence[Value] = operands()
    schedule_chunk: Value | None = optional_operand()
    linear_var_types: Sequence[Attribute] | None = prop(ARRAY, optional=True)
    nowait: bool = prop(FLAG)
    order: str | None = prop(ORDER, optional=True)
    order_mod: str | None = prop(ORDER_MODIFIER, optional=True)
    ordered: int | None = prop(I64, optional=True)
    schedule_kind: str | None = prop(SCHEDULE, optional=True)
    schedule_mod: str | None = prop(SCHEDULE_MODIFIER, optional=True)
    schedule_simd: bool = prop(FLAG)
    syntax = f"""oilist({ALLOCATE}
        | `linear` `(` {LINEAR}($linear_vars, type($linear_vars), $linear_step_vars) `)` | `nowait` $nowait
        | `order` `(` {ORDERING}($order, $order_mod) `)` | `ordered` `(` $ordered `)`
        | `schedule` `(` {SCHEDULING}($schedule_kind, $schedule_mod, $schedule_simd, $schedule_chunk,
            type($schedule_chunk)) `)`) {BODY} attr-dict"""

    def verify(self) -> None:
        super().verify()
        if len(self.linear_vars) != len(self.linear_step_vars):
            raise self.error("expected a step for each linear variable")
        if len(self.region.entry.ops) != 1:
            raise self.error("loop wrapper does not contain exactly one nested op")


class LoopNest(Op, name="omp.loop_nest", traits=RECURSIVE_EFFECTS):
    """Loops within each other, of which the op around says who runs which iteration."""

    bounds: Sequence[Value] = operands(INTEGER | index)  # all lower bounds, all upper bounds, all steps
    region: Region = region(1)
    collapse_num_loops: int = prop(I64, optional=True, default=1)
    loop_inclusive: bool = prop(FLAG)
    tile_sizes: Sequence[int] | None = prop(I64_ARRAY, optional=True)
    attrs_in_syntax = "collapse_num_loops", "loop_inclusive", "tile_sizes"

    @property
    def lower_bounds(self) -> Sequence[Value]:
        return self.bounds[: len(self.bounds) // 3]

    @property
    def upper_bounds(self) -> Sequence[Value]:
        return self.bounds[len(self.bounds) // 3 : len(self.bounds) * 2 // 3]

    @property
    def steps(self) -> Sequence[Value]:
        return self.bounds[len(self.bounds) * 2 // 3 :]

    @classmethod
    def parse(cls, p: Parser) -> Op:
        start, counters, type = p.pos, p.delimited("(", p.argument, ")"), p.colon_type()
        for counter in counters:
            counter.type = type

        def bounds(keyword: str) -> list[Value]:
            p.expect(keyword)
            return p.resolve_all(p.operands("()"), [type] * len(counters), start)

        values = bounds("=") + bounds("to")
        attrs = {"loop_inclusive": FLAG.encode(p.accept("inclusive"))}
        values += bounds("step")
        if p.accept("collapse"):
            p.expect("(")
            count = p.integer()
            attrs["collapse_num_loops"] = I64.encode(count) if count > 1 else None
            p.expect(")")
        if p.accept("tiles"):
            attrs["tile_sizes"] = I64_ARRAY.encode(p.delimited("(", p.integer, ")"))
        body = p.region(counters)
        return cls.create(values, (), {**attrs, **p.attr_dict()}, [body])

    def print(self, p: Printer) -> None:
        p.write(f" ({p.names(self.region.args)}) : {self.bounds[0].type.text} = ({p.names(self.lower_bounds)})")
        p.write(f" to ({p.names(self.upper_bounds)}) {'inclusive ' if self.loop_inclusive else ''}")
        p.write(f"step ({p.names(self.steps)}) ")
        if self.collapse_num_loops > 1:
            p.write(f"collapse({self.collapse_num_loops}) ")
        if self.tile_sizes:
            p.write(f"tiles({', '.join(map(str, self.tile_sizes))}) ")
        p.region(self.region, entry_args=False)

    def verify(self) -> None:
        if not self.bounds:
            raise self.error("must represent at least one loop")
        if len(self.bounds) != 3 * len(self.region.args):
            raise self.error("number of range arguments and IVs do not match")
        if len({*self.operand_types, *self.region.entry.arg_types}) > 1:
            raise self.error("range argument type does not match corresponding IV type")
        if self.collapse_num_loops > len(self.steps):
            raise self.error("collapse value is larger than the number of loops")
