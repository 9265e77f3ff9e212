cimport cython

from gpuopt.ir.interned cimport deeper
from gpuopt.ir.operation cimport Block, Operation, Region, Value
from gpuopt.ir.verify.invariants cimport (
    check_block_counts, check_branch, check_counts, check_implicit_terminators, check_parent, check_properties,
    check_region_shapes, check_types,
)
from gpuopt.ir.verify.traits cimport check_traits

cdef int ISOLATED, NO_TERMINATOR, SYMBOL, SYMBOL_TABLE, TERMINATOR, UNREGISTERED
cdef dict _hooks

@cython.locals(verifier=_Verifier)
cpdef verify(Operation op)

@cython.final
cdef class _Hooks:
    cdef object parents, implicit_terminator
    cdef object verify_types, verify, verify_context, verify_regions, verify_symbols

cdef _Hooks _hooks_of(Operation op)
cdef _check_op_itself(Operation op, _Hooks hooks)
cdef _check_dialect_attributes(Operation op)
cdef _check_position(Operation op)

@cython.final
cdef class _Verifier:
    cdef Operation root
    cdef int depth
    cdef int scope
    cdef list defined, suspects, symbol_users
    cdef object dominance

    cdef op(self, Operation op)
    cdef define(self, Value value)

    @cython.locals(value=Value)
    cdef forget_since(self, Py_ssize_t size)

    @cython.locals(value=Value)
    cdef block(self, Block block)

    @cython.locals(region=Region, flags=int, outer=int)
    cdef regions(self, Operation op, _Hooks hooks)

    cdef blocks(self, Region region)
    cdef check_isolation(self, Operation op, Py_ssize_t start)
    cdef check_suspects(self, Py_ssize_t start)

cdef _check_open_end(Block block)

@cython.locals(block=Block, op=Operation)
cdef _check_distinct_symbols(Operation table)
