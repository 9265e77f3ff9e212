cimport cython

from gpuopt.interfaces.effects cimport is_dead_if_unused, is_trivially_dead
from gpuopt.ir.operation cimport Block, Operation, OpOperand, Region, Value

@cython.locals(came_from=dict, pending=list, user=Operation)
cdef set _reach_if_dead(Value start, feeds, set alive)

cdef list _results_fed(Operation user)

@cython.locals(block=Block, blocks=list, reachable=set)
cpdef bint erase_unreachable_blocks(Region region, rw) except -1

@cython.locals(use=OpOperand)
cdef list _edges(Block block)

cpdef list _passed(Operation op, index)
cdef dict _arguments_fed(Operation branch, set open_blocks)
