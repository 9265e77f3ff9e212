cimport cython

from gpuopt.ir.interned cimport intern
from gpuopt.parser.machine cimport Machine

@cython.locals(width=cython.longlong)
cpdef integer_type(Machine p, str token)
cpdef function_type(Machine p, list inputs, results)
cpdef list shape(Machine p, str token=*)

@cython.locals(size=str)
cpdef tuple ranked_shape(Machine p, list sizes, Py_ssize_t pos)

cpdef memref_type(Machine p, list sizes, element, list extras=*)
