cimport cython

@cython.final
@cython.freelist(32)
cdef class Use:
    cdef public str name
    cdef public Py_ssize_t pos

@cython.final
cdef class Argument:
    cdef public Use use
    cdef public object type, attrs, loc
