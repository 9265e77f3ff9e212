cimport cython

from gpuopt.bytecode.varints cimport counted, flagged, number
from gpuopt.ir.operation cimport Block, Operation, Region, Value

@cython.final
cdef class OpWriter:
    cdef readonly list pieces
    cdef readonly object names, properties
    cdef object encoder, version
    cdef dict numbers, known_attributes
    cdef Py_ssize_t value_count

    cpdef op(self, Operation op)

    @cython.locals(value=Value, known=tuple)
    cdef _head(self, Operation op)

    @cython.locals(block=Block, op=Operation)
    cdef _region(self, Region region)
