cimport cython

from gpuopt.ir.declare.declaration cimport Declaration, Place
from gpuopt.ir.interned cimport Node

cdef int PROP

@cython.locals(place=Place, position=Py_ssize_t, entries=tuple)
cpdef store_properties(Declaration declaration, Node given, list properties)

@cython.locals(place=Place)
cpdef complete_segments(Declaration declaration, list properties)
