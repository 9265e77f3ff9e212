cimport cython

from gpuopt.ir.interned cimport Node

cdef int ONE, OPERAND, PROP, RESULT

@cython.final
cdef class Place:
    cdef readonly object field, default, constraint, via
    cdef readonly str key
    cdef object verdicts, last_admitted, kind, decoder, absent, classes
    cdef tuple last_decoded
    cdef Place model
    cdef readonly int number, role, arity, position, after, slot
    cdef bint follows_varying, is_fixed
    cdef readonly list sources

    cpdef Py_ssize_t start(self, Py_ssize_t count, tuple properties) except? -1
    cpdef Py_ssize_t stop(self, Py_ssize_t count, tuple properties) except? -1
    cpdef bint admits(self, given) except -1
    cpdef decode(self, attr)

    @cython.locals(source=Place)
    cpdef derive(self, list known)

@cython.locals(sizes=tuple, total=Py_ssize_t, number=Py_ssize_t, size=Py_ssize_t)
cdef Py_ssize_t _total_size(Node segments, Py_ssize_t count) except? -1

@cython.final
cdef class Declaration:
    cdef int[4] least
    cdef bint[4] is_open
    cdef tuple last_properties
    cdef dict recent_properties
    cdef readonly dict fields, by_name, by_key, slots
    cdef readonly list places, by_role, values, props, segmented, discardable, required, effects, related, key_texts
    cdef readonly tuple keys, stored_defaults
    cdef readonly frozenset property_names
    cdef readonly bint has_name_hints

    @cython.locals(place=Place, earlier=Place, siblings=list)
    cdef _sort_by_role(self)

    @cython.locals(place=Place, count=int)
    cdef int _varying(self, int role) except -1

    @cython.locals(place=Place)
    cdef _place_properties(self)

    @cython.locals(place=Place, source=Place)
    cdef _relate_values(self)

    @cython.locals(slot=Py_ssize_t)
    cdef tuple shared(self, list properties)
