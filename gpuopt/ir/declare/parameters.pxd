cdef class ParameterKind:
    cdef readonly object read, spell, starts
