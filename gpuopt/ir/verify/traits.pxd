cimport cython

from gpuopt.ir.operation cimport Operation, Value, types_of

cdef int ELEMENTWISE, SAME_ELEMENT_TYPE, SAME_OPERAND_TYPES, SAME_SHAPE, SAME_TYPE, SYMBOL

@cython.locals(flags=int)
cpdef check_traits(Operation op)

@cython.locals(first=Value, value=Value)
cdef bint _has_mixed_types(Operation op) except -1

@cython.locals(value=Value)
cdef _check_elementwise(Operation op)
