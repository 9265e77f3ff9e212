cimport cython

from gpuopt.ir.operation cimport Operation, Value

cdef int COMMUTATIVE, CONSTANT, IDEMPOTENT, INVOLUTION
cdef dict _plans

cdef tuple _plan(kind)
cdef bint _is_constant(Value value) except -1

@cython.locals(rules=tuple, with_constant=tuple)
cpdef fold(Operation op)

cpdef fold_fully(Operation op)

@cython.locals(first=Value, flags=int)
cdef _by_traits(Operation op)
