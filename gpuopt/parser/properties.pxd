cimport cython

from gpuopt.ir.declare.declaration cimport Declaration, Place

cdef int PROP

@cython.locals(place=Place, position=Py_ssize_t)
cpdef store_properties(Declaration declaration, given, list properties)

@cython.locals(place=Place)
cpdef complete_segments(Declaration declaration, list properties)
