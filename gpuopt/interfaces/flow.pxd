cimport cython

from gpuopt.ir.operation cimport Block, Operation, Region, Value

@cython.final
@cython.freelist(16)
cdef class Edge:
    cdef public Operation source
    cdef public Py_ssize_t start
    cdef public object target, inputs

@cython.locals(block=Block)
cpdef list exits_of(Region region)

cpdef last_op(Region region)
cpdef list loop_edges(Operation loop, Region body, Py_ssize_t carried, Py_ssize_t variables=*)
cdef _compare(Operation loop, n, str one, Value first, str other, Value second)
