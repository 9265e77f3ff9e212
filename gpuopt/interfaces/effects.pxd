cimport cython

from gpuopt.ir.interned cimport deeper
from gpuopt.ir.operation cimport Operation, Region

cdef int PURE, RECURSIVE_EFFECTS, SYMBOL, TERMINATOR, UNREGISTERED

cdef bint _is_plainly_pure(Operation op) except -1

@cython.locals(region=Region)
cpdef list ops_that_count(Operation op)

cpdef list all_effects(Operation op)
cpdef bint is_effect_free(Operation op) except -1
cpdef bint is_dead_if_unused(Operation op, set needed=*) except -1

@cython.locals(region=Region)
cdef bint _only_reads_or_allocates(Operation op, set needed, int depth) except -1

cpdef bint is_trivially_dead(Operation op, set needed=*) except -1
