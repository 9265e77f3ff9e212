cimport cython

from gpuopt.ir.interned cimport intern

cdef int _LITERAL, _SPACE, _PARAMETER, _GROUP, _STRUCT

@cython.final
cdef class _Step:
    cdef readonly int code
    cdef readonly Py_ssize_t position
    cdef readonly str text, space
    cdef readonly list parts, otherwise, anchors
    cdef readonly object read, spell, starts

@cython.final
cdef class BodySyntax:
    cdef list steps, defaults

    @cython.locals(step=_Step, part=_Step)
    cdef _write(self, list steps, tuple values, list pieces)

@cython.locals(step=_Step)
cdef _read(list steps, p, list values, start)

@cython.locals(step=_Step)
cdef bint _is_next(list steps, p) except -1
