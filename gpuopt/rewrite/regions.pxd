cimport cython

from gpuopt.interfaces.effects cimport is_dead_if_unused, is_trivially_dead
from gpuopt.ir.operation cimport Block, Operation, Region, Value

@cython.locals(came_from=dict, pending=list, user=Operation)
cdef set _reach_if_dead(Value start, feeds, set alive)

cdef list _results_fed(Operation user)
