cimport cython

@cython.final
cdef class Cursor:
    cdef bytes data
    cdef readonly Py_ssize_t pos
    cdef readonly Py_ssize_t end

    @cython.locals(found=cython.uchar)
    cpdef int byte(self) except -1

    @cython.locals(first=cython.uint, following=int, shift=int, value=cython.ulonglong, part=cython.ulonglong)
    cpdef unsigned long long number(self) except? 0

    @cython.locals(folded=object)
    cpdef signed_number(self)

    cpdef Py_ssize_t below(self, unsigned long long number, size_t limit, str noun) except -1
    cpdef Py_ssize_t index(self, size_t limit, str noun) except -1

    @cython.locals(left=size_t)
    cpdef Py_ssize_t fitting(self, unsigned long long count) except -1

    cpdef Py_ssize_t count(self) except -1
    cpdef Cursor part(self, unsigned long long size)
    cpdef bytes take(self, unsigned long long size)
    cpdef bint has_more(self) except -1
    cpdef finish(self, str noun)
