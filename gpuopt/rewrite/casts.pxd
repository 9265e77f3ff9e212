cimport cython

from gpuopt.ir.operation cimport Operation

@cython.locals(op=Operation, link=Operation)
cpdef list reconcile_casts(casts, rw=*)
