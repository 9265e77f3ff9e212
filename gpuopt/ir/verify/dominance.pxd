cimport cython

from gpuopt.ir.operation cimport Block, Region

@cython.locals(following=Block)
cpdef list reverse_postorder(Region region)

@cython.locals(block=Block)
cpdef list depth_first(Region region)
