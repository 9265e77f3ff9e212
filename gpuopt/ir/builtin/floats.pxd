cimport cython

@cython.final
cdef class FloatFormat:
    cdef readonly int width
    cdef readonly str style
    cdef readonly object fraction_bits, precision, bias, sign_bit, largest, nan
    cdef object _stored, _top, _ones, _infinity

    cpdef tuple split(self, bits)
    cpdef encode(self, value)
    cdef _nearest(self, negative, str digits, power)

@cython.locals(zeros=Py_ssize_t, power=Py_ssize_t, excess=Py_ssize_t, extra=Py_ssize_t, text=str, digits=str)
cdef tuple _decimal(significand, Py_ssize_t exponent, Py_ssize_t count)
