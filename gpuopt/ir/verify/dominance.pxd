cimport cython

from gpuopt.ir.operation cimport Block, Region

@cython.locals(following=Block)
cpdef list reverse_postorder(Region region)

@cython.locals(block=Block)
cpdef list depth_first(Region region)

@cython.locals(position=Py_ssize_t, common=Py_ssize_t, source=Py_ssize_t, changed=bint, some=list, parent=list)
cdef list _immediate_dominators(list order)

cdef Py_ssize_t _common_dominator(list parent, Py_ssize_t first, Py_ssize_t second) except -1
