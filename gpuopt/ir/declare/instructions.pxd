cimport cython

from gpuopt.ir.declare.declaration cimport Declaration, Place

@cython.final
cdef class Instruction:
    cdef readonly int code
    cdef readonly str text, space, spaced_text
    cdef readonly object directive
    cdef readonly bint is_anchor
    cdef readonly list parts, otherwise, anchors
    cdef readonly Place place

@cython.final
cdef class OpSyntax:
    cdef readonly Declaration declaration
    cdef readonly list wholes, instructions
    cdef readonly set named, typed
