"""How the local variables and the reductions of a DO CONCURRENT are made."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.fir.attributes import LOCALITY
from gpuopt.ir import ISOLATED, PURE, RETURN_LIKE, SYMBOL, TERMINATOR, Op, Region, Type, Value, operands, prop, region
from gpuopt.ir.properties import SYMBOL_NAME, TYPE


class LocalitySpecifier(Op, name="fir.local", traits=ISOLATED):
    """How a LOCAL or LOCAL_INIT variable of a DO CONCURRENT is made and disposed of."""

    locality_specifier_type: str = prop(LOCALITY)
    sym_name: str = prop(SYMBOL_NAME)
    type: Type = prop(TYPE)
    init_region: Region = region()
    copy_region: Region = region()
    dealloc_region: Region = region()
    syntax = """$locality_specifier_type $sym_name `:` $type (`init` $init_region^)? (`copy` $copy_region^)?
        (`dealloc` $dealloc_region^)? attr-dict"""

    def verify(self) -> None:
        if self.locality_specifier_type == "local" and not self.copy_region.is_empty:
            raise self.plain_error("`local` specifiers do not require a `copy` region.")
        if self.locality_specifier_type == "local_init" and self.copy_region.is_empty:
            raise self.plain_error("`local_init` specifiers require at least a `copy` region.")


class DeclareReduction(Op, name="fir.declare_reduction", traits=ISOLATED | SYMBOL):
    """Says how a reduction starts and how it combines two values."""

    sym_name: str = prop(SYMBOL_NAME)
    type: Type = prop(TYPE)
    alloc: Region = region(0, 1)
    initializer: Region = region()
    combiner: Region = region()
    atomic: Region = region()
    cleanup: Region = region()
    data_ptr_ptr: Region = region()
    byref_element_type: Type | None = prop(TYPE, optional=True)
    syntax = """$sym_name `:` $type attr-dict-with-keyword (`alloc` $alloc^)? `init` $initializer
        `combiner` $combiner (`atomic` $atomic^)? (`cleanup` $cleanup^)? (`data_ptr_ptr` $data_ptr_ptr^)?"""

    def verify(self) -> None:
        if self.initializer.is_empty:
            raise self.error("expects non-empty initializer region")
        if self.combiner.is_empty:
            raise self.error("expects non-empty reduction region")
        if self.combiner.entry.arg_types != (self.type, self.type):
            raise self.error("expects reduction region with two arguments of the reduction type")
        for noun, code in ("alloc", self.alloc), ("initializer", self.initializer), ("reduction", self.combiner):
            ends = [block.last for block in code.blocks if isinstance(block.last, Yield)]
            if any(end.operand_types != (self.type,) for end in ends):
                raise self.error(f"expects {noun} region to yield a value of the reduction type")


class Yield(Op, name="fir.yield", traits=PURE | TERMINATOR | RETURN_LIKE):
    """Ends a region of a locality specifier or of a reduction."""

    values: Sequence[Value] = operands()
    syntax = "(`(` $values^ `:` type($values) `)`)? attr-dict"
    parents = ("fir.local", "fir.declare_reduction")
