cimport cython

from gpuopt.ir.interned cimport intern

cdef int _LITERAL, _SPACE, _PARAMETER, _GROUP, _STRUCT, _TOGETHER

@cython.final
cdef class _Step:
    cdef readonly int code
    cdef readonly Py_ssize_t position
    cdef readonly str text, space
    cdef readonly list positions, refs, parts, otherwise, rest
    cdef readonly object read, spell, starts

@cython.final
cdef class BodySyntax:
    cdef str owner
    cdef list names, defaults, steps, read_steps

    @cython.locals(step=_Step)
    cdef _Step _step(self, element, dict parameters)

    @cython.locals(step=_Step)
    cdef _Step _group(self, element, dict parameters)

    @cython.locals(values=list)
    cpdef tuple read(self, p)

    @cython.locals(step=_Step, part=_Step, is_there=bint)
    cdef _write(self, list steps, tuple values, list pieces)

cdef dict _syntaxes

@cython.locals(syntax=BodySyntax)
cpdef BodySyntax syntax_of(kind)

@cython.locals(syntax=BodySyntax)
cpdef read_declared(kind, p)

@cython.locals(step=_Step, is_there=bint)
cdef _read(list steps, p, list values)
