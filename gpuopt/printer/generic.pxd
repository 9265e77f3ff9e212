cimport cython

from gpuopt.ir.operation cimport Operation
from gpuopt.printer.text cimport TextWriter

cdef int UNREGISTERED

@cython.locals(position=Py_ssize_t)
cpdef write_generic(Operation op, TextWriter p)

@cython.locals(slot=Py_ssize_t, count=Py_ssize_t)
cdef _write_properties(Operation op, TextWriter p)
