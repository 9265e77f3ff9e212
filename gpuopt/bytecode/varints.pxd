cdef list _SHORT_NUMBERS

cpdef bytes number(value)
cdef bytes _encoded(value)
cpdef bytes flagged(value, flag)
cpdef bytes counted(items)
