cimport cython

from gpuopt.ir.declare.declaration cimport Place
from gpuopt.ir.declare.instructions cimport OpSyntax

cdef int MANY, ONE, OPERAND, PROP

@cython.final
cdef class Found:
    cdef object kind
    cdef list members, types, properties
    cdef tuple defaults
    cdef dict starts, others

    @cython.locals(number=Py_ssize_t)
    cdef clear(self)

    cdef attr(self, Place place)
    cdef set_attr(self, Place place, attr)
    cdef value(self, Place place, bint wants_type)

cpdef listed(Place place, list found)

@cython.final
cdef class Inferred:
    cdef Place place, twin, model
    cdef bint is_derived

@cython.locals(step=Inferred, source=Place, count=Py_ssize_t)
cpdef infer_types(list plan, Found found)

@cython.locals(source=Place)
cdef _unfit_source(Place place, Found found)
