cimport cython

from gpuopt.ir.interned cimport intern
from gpuopt.parser.machine cimport Machine

cdef dict _FLOATS, _INTEGERS
cdef frozenset _NUMBERS, _MEMREF_ELEMENTS, _TENSOR_ELEMENTS

@cython.locals(width=cython.longlong)
cpdef integer_type(Machine p, str token)
cpdef function_type(Machine p, list inputs, results)

@cython.locals(start=Py_ssize_t, end=Py_ssize_t, character=Py_UCS4)
cpdef tuple shape(Machine p, str token=*)

@cython.locals(small=cython.longlong)
cdef _size(Machine p, str text)

cpdef tuple ranked_shape(Machine p, tuple sizes, Py_ssize_t pos)
cpdef vector_type(Machine p, tuple sizes, element)
cpdef tensor_type(Machine p, tuple sizes, element, encoding=*)
cpdef memref_type(Machine p, tuple sizes, element, list extras=*)
