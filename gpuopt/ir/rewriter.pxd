cimport cython

from gpuopt.ir.operation cimport Block, Operation, Value

cpdef values_of(replacement)

cdef class Builder:
    cdef public Block block
    cdef public Operation before
    cdef public object loc, listener
    cdef public list inserted
    cdef list erased

    cpdef move_before(self, Operation op)
    cdef place(self, Operation op)
    cdef place_for_result(self, Operation op)
    cpdef discard(self, Operation op)

    @cython.locals(op=Operation)
    cpdef free_erased(self)

cdef class Rewriter(Builder):
    cpdef changed(self, Operation op)
    cpdef replace_uses(self, Value old, Value new, where=*)

    @cython.locals(old=Value)
    cpdef replace(self, Operation op, replacement)

    cdef begin_replacing(self, Operation op, replacement)
    cpdef erase(self, Operation op)
