cimport cython

from gpuopt.interfaces.effects cimport is_trivially_dead
from gpuopt.ir.folding cimport fold
from gpuopt.ir.interned cimport deeper
from gpuopt.ir.operation cimport Block, Operation, OpOperand, Region, Value
from gpuopt.ir.rewriter cimport Rewriter

cdef int CONSTANT, ISOLATED, UNREGISTERED

@cython.locals(op=Operation)
cdef list _independent_parts(Region region, bint top_down)

cdef class _Driver(Rewriter):
    cdef Region scope
    cdef object patterns, suspects
    cdef Py_ssize_t chain
    cdef bint folding, top_down, merge_constants, is_overdue
    cdef dict worklist, plans, constants
    cdef set needed, hoisted
    cdef public set allowed
    cdef list branching

    @cython.locals(outermost=Operation, each=Operation)
    cdef push(self, Operation op)

    cdef _push_inserted(self)
    cpdef changed(self, Operation op)

    @cython.locals(each=Operation, value=Value)
    cpdef erase(self, Operation op)

    @cython.locals(region=Region)
    cpdef list fill(self, Operation part, bint top_down, bint merge_constants)

    @cython.locals(inner=Region, is_hoisted=bint, owner_is_listed=bint)
    cdef _visit(self, Region region, Block home, int depth)

    cdef _push_with_owners(self, Operation op)

    @cython.locals(twin=Operation)
    cdef bint _hoist(self, Operation op, Block home) except -1

    @cython.locals(op=Operation, patterns=tuple, can_fold=bint, changed=bint, chain=Py_ssize_t, longest=Py_ssize_t, rewrites=Py_ssize_t)
    cpdef bint drain(self, Py_ssize_t max_rewrites, bint is_overdue) except -1

    @cython.locals(op=Operation)
    cpdef sweep(self, Operation part)

    cdef bint _use_fold(self, Operation op, folded) except -1
    cdef bint _apply(self, Operation op, tuple patterns) except -1

@cython.locals(use=OpOperand, other=Operation)
cdef bint _has_one_other_user_at_most(Value value, Operation op) except -1
