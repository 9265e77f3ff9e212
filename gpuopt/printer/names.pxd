cimport cython

from gpuopt.ir.interned cimport deeper
from gpuopt.ir.operation cimport Block, Operation, Region, Value

cdef str _sanitized(str hint)
cdef str _nth(list names, str prefix, Py_ssize_t number)

@cython.final
cdef class Namer:
    cdef bint generic, is_unique, follows_locations
    cdef dict op_ids
    cdef readonly dict heads
    cdef dict gives_hints, spellings
    cdef set taken
    cdef list given, numbers, arguments, labels
    cdef Py_ssize_t number, argument, conflict
    cdef int depth

    cdef hints(self, Operation op)

    @cython.locals(arg=Value, op=Operation, position=Py_ssize_t)
    cdef region(self, Region region)

    @cython.locals(value=Value)
    cdef block(self, Block block, list holders)

    cdef str spelled(self, str hint)
    cdef str numbered(self)
    cdef str located(self, Value value, str name)
    cdef results(self, Operation op, hints)
    cdef str unique(self, str wanted)
