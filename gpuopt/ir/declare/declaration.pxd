cimport cython

cdef int ONE, OPERAND, PROP, RESULT

@cython.final
cdef class Place:
    cdef readonly object field, default, constraint, via
    cdef object verdicts
    cdef readonly int number, role, arity, position, after, slot
    cdef bint follows_varying
    cdef readonly list sources

    cpdef Py_ssize_t start(self, Py_ssize_t count, tuple properties) except? -1
    cpdef Py_ssize_t stop(self, Py_ssize_t count, tuple properties) except? -1
    cpdef bint admits(self, given) except -1
    cpdef decode(self, attr)

    @cython.locals(source=Place)
    cpdef derive(self, list known)

@cython.final
cdef class Declaration:
    cdef readonly dict fields, by_name, by_key, slots
    cdef readonly list places, by_role, values, props, segmented, stored_defaults, effects, related, key_texts
    cdef readonly tuple keys
    cdef readonly frozenset property_names
    cdef readonly bint has_name_hints

    @cython.locals(place=Place, earlier=Place, siblings=list)
    cdef _sort_by_role(self)

    @cython.locals(place=Place, count=int)
    cdef int _varying(self, int role) except -1

    @cython.locals(place=Place)
    cdef _place_properties(self)

    @cython.locals(place=Place)
    cdef _relate_values(self)
