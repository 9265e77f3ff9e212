cimport cython

from gpuopt.ir.folding cimport fold_fully
from gpuopt.ir.interned cimport deeper
from gpuopt.ir.operation cimport Block, BlockArgument, Operation, Region, Value
from gpuopt.ir.rewriter cimport Rewriter

cdef int _SUSPECT_DEPTH

cdef class TypeConverter:
    cdef readonly dict converted

cdef class Converter(Rewriter):
    cdef public object rules, target
    cdef public TypeConverter types
    cdef public bint skips_unreachable
    cdef readonly dict replaced, declined
    cdef dict _casts, _originals, _plans
    cdef bint _retypes
    cdef int _depth
    cdef object _suspects

    cpdef latest(self, Value value)
    cpdef Value converted(self, Value value)

    @cython.locals(latest=Value)
    cpdef Value as_type(self, Value value, object type)

    @cython.locals(old=Value)
    cpdef replace(self, Operation op, replacement)

    @cython.locals(arg=BlockArgument)
    cpdef retype_block(self, Block block, types)

    @cython.locals(op=Operation, legal=set)
    cpdef run(self, roots)

    cpdef legalize(self, Operation op)

    @cython.locals(rules=tuple)
    cdef _attempt(self, Operation op)

    cdef bint _use_fold(self, Operation op, folded) except -1
    cdef bint _are_convertible(self, list ops) except -1
    cdef bint _apply(self, Operation op, tuple rules) except -1

    @cython.locals(value=Value)
    cdef list _converted_operands(self, Operation op)

    @cython.locals(legal=set)
    cdef _legalize_inserted(self)

    cdef _finish(self)

    @cython.locals(old=Value, each=Value)
    cdef _redirect_uses(self)

@cython.locals(region=Region, block=Block, op=Operation)
cdef _gather(Operation parent, list ops, list unreachable, int depth)
