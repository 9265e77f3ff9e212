cimport cython

from gpuopt.bytecode.cursor cimport Cursor

cdef unsigned long long _POSITION

@cython.final
cdef class Tables:
    cdef object contents, texts, positions
    cdef bytes data
    cdef list strings, starts, dialects, decoded, position_fields, lengths
    cdef Py_ssize_t attribute_count, type_count, position_base, depth
    cdef long long length

    @cython.locals(number=cython.ulonglong)
    cdef _read_sizes(self, Cursor sizes, Cursor section)

    cpdef attribute_at(self, Cursor at, unsigned long long number)
    cdef type_at(self, Cursor at, unsigned long long number)
    cpdef attribute(self, Cursor at)
    cdef type(self, Cursor at)

    @cython.locals(index=Py_ssize_t, entry=Cursor)
    cdef location(self, Cursor at)

    @cython.locals(entry=Cursor)
    cdef Cursor _cursor(self, Py_ssize_t index)

    cdef _entry(self, Py_ssize_t index)

    @cython.locals(at=Cursor, is_type=bint)
    cdef _decode(self, Py_ssize_t index)

    @cython.locals(values=list)
    cdef _encoded(self, Cursor at, str dialect, bint is_type)

    cdef _name(self, attr)
    cdef str _string(self, Cursor at)
    cdef _field(self, Cursor at, str field, list earlier)
    cdef tuple _several(self, Cursor at, str field, Py_ssize_t count)
    cdef _optional(self, Cursor at, str field)

    @cython.locals(bits=object)
    cdef _bits(self, Cursor at, of_type)
