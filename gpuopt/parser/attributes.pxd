cimport cython

from gpuopt.ir.interned cimport intern
from gpuopt.parser.machine cimport Machine

@cython.final
@cython.freelist(32)
cdef class Scalar:
    cdef readonly str token
    cdef readonly bint negative
    cdef readonly Py_ssize_t pos

@cython.locals(scalar=Scalar)
cpdef Scalar new_scalar(str token, bint negative, Py_ssize_t pos)
@cython.locals(width=Py_ssize_t, needed=Py_ssize_t)
cpdef integer_of(Machine p, Scalar number, object type)
cpdef float_bits_of(Machine p, Scalar number, object type)
cdef _number_attribute(Machine p, Scalar number, object type)
cpdef number(Machine p, str token)
cpdef negative_number(Machine p, str token)
cpdef string(Machine p, str token)
cpdef literal_attribute(Machine p, literal, object type, Py_ssize_t pos)
cpdef typed_literal(Machine p, literal, object type=*)
cpdef key(Machine p, str token)
cpdef entry(Machine p, Scalar key, value=*)

@cython.locals(key=Scalar, is_sorted=bint, last=str, name=str)
cpdef dictionary(Machine p, list entries)

cdef _array_element(Machine p, Scalar scalar, element)
