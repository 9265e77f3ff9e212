cimport cython

from gpuopt.ir.declare.declaration cimport Place
from gpuopt.ir.operation cimport Block, Operation, Region, Value, types_of

cdef int MANY, ONE, OPERAND, PROP, REGION, RESULT, SUCCESSOR
cdef int NO_REGION_ARGUMENTS, NO_TERMINATOR, SAME_OPERAND_TYPES, SAME_TYPE, SINGLE_BLOCK, SYMBOL

cpdef check_counts(Operation op)

@cython.locals(required=Py_ssize_t)
cdef inline _check_count(Operation op, int role, Py_ssize_t found)

cdef _refuse_count(Operation op, int role, Py_ssize_t found)

@cython.locals(place=Place, sizes=tuple, size=Py_ssize_t, total=Py_ssize_t, found=Py_ssize_t)
cdef _check_segments(Operation op, int role)

cpdef check_parent(Operation op, parents)

@cython.locals(region=Region, flags=int, position=Py_ssize_t)
cpdef check_region_shapes(Operation op, bint has_implicit_terminator)

@cython.locals(places=list, place=Place, each=Place)
cpdef check_properties(Operation op)

@cython.locals(place=Place, model=Place, value=Value, count=Py_ssize_t, start=Py_ssize_t, stop=Py_ssize_t, position=Py_ssize_t)
cpdef check_types(Operation op)

@cython.locals(value=Value)
cdef inline _type_at(Operation op, Place place)

@cython.locals(value=Value)
cdef _known(Operation op, Place place)

@cython.locals(source=Place)
cdef _check_relation(Operation op, Place place)
cdef _refuse_relation(Operation op, field)

@cython.locals(place=Place, region=Region, position=Py_ssize_t)
cpdef check_block_counts(Operation op)

@cython.locals(block=Block, value=Value, arg=Value, position=Py_ssize_t, number=Py_ssize_t)
cpdef check_branch(Operation op)

@cython.locals(region=Region, last=Operation)
cpdef check_implicit_terminators(Operation op, wanted)
