cimport cython

from gpuopt.ir.interned cimport intern
from gpuopt.parser.machine cimport Machine

cpdef integer_type(Machine p, str token)
cpdef list shape(Machine p, str token=*)

@cython.locals(size=str)
cpdef tuple ranked_shape(Machine p, list sizes, Py_ssize_t pos)

cpdef memref_type(Machine p, list sizes, element, list extras=*)
