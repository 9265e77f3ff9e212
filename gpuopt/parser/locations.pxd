cimport cython

from gpuopt.ir.interned cimport intern
from gpuopt.parser.machine cimport Machine

@cython.final
cdef class LaterLocation:
    cdef readonly object alias, pos

cpdef location_alias(Machine p, str token)
cpdef location_attribute(Machine p, location)
