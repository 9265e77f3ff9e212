cimport cython

from gpuopt.ir.operation cimport Operation, Value, types_of

cdef int ELEMENTWISE, SAME_ELEMENT_TYPE, SAME_OPERAND_TYPES, SAME_SHAPE, SAME_TYPE, SYMBOL
cdef int OPERAND, RESULT
cdef frozenset _SCALARS

@cython.locals(flags=int)
cpdef check_traits(Operation op)

cdef bint _has_mixed_types(Operation op) except -1

@cython.locals(value=Value)
cdef bint _are_all(values, Value like) except -1

@cython.locals(value=Value, role=int, position=Py_ssize_t)
cdef bint _has_any(Operation op, classes) except -1

@cython.locals(value=Value)
cdef _check_elementwise(Operation op)
