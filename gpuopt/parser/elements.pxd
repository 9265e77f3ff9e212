cimport cython

from gpuopt.parser.attributes cimport Scalar, float_bits_of, integer_of, new_scalar
from gpuopt.parser.machine cimport Machine

cdef int BARE_ID, FLOAT, INTEGER, LEFT_PAREN, MINUS, RIGHT_PAREN, STRING
cdef Py_ssize_t _CHUNK

@cython.final
cdef class _List:
    cdef Py_ssize_t count
    cdef tuple inner

@cython.locals(found=_List)
cdef tuple _shape_of(elements)

cpdef first_elements(Machine p, first)
cpdef more_elements(Machine p, _List items, item)

@cython.locals(token=str)
cdef _bits(Machine p, Scalar number, object type)

@cython.locals(number=Scalar, code=int, in_pair=bint, wants_pairs=bint, parts=list)
@cython.locals(small=cython.longlong, surely_fits=cython.longlong)
cdef bytes _packed(Machine p, Py_ssize_t stop, object type, scalar, pos)
