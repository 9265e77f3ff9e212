cimport cython

cpdef int deeper(int depth) except -1

cdef class Node:
    cdef readonly tuple field_values
    cdef readonly int tree_height
    cdef public str known_text

    @cython.final
    cdef str as_text(self)

cpdef bint is_attribute(value) except -1

@cython.locals(height=int, node=Node)
cdef int _height_of(tuple parts) except -1

@cython.locals(pool=dict, names=tuple, key=tuple, node=Node, position=Py_ssize_t)
cpdef intern(kind, tuple args)

@cython.locals(values=list, unused=Py_ssize_t)
cdef tuple _completed(kind, tuple args, dict named)

@cython.locals(expected=list, position=Py_ssize_t)
cdef bint _are_expected(kind, tuple args) except -1

cdef _gather_parts(tuple values, list found)

cdef class Spelling:
    cdef Spelling outer
    cdef Py_ssize_t consulted
    cdef int depth
    cdef dict texts

    cpdef str text_of(self, attr)

cdef Spelling _spelling

cpdef Spelling spelling()
