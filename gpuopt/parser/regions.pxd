cimport cython

from gpuopt.ir.operation cimport Block, BlockArgument, Operation, Region
from gpuopt.ir.syntax cimport Argument, Use
from gpuopt.parser.locations cimport LaterLocation
from gpuopt.parser.scopes cimport NameReader

cdef int CARET_ID, LEFT_BRACE, MAX_NESTING, TERMINATOR

@cython.final
cdef class OpenRegion:
    cdef readonly Region region
    cdef dict outer_blocks, outer_early_blocks
    cdef Py_ssize_t value_count

cdef class RegionReader(NameReader):
    cdef readonly int region_depth
    cdef readonly Py_ssize_t result_count
    cdef public object entry_arguments
    cdef list later_locations

    cpdef Argument argument(self, bint typed=*, bint attrs=*)

    @cython.locals(block=Block)
    cpdef end_with_terminator(self, Region region, name)

    cdef locate(self, holder, loc)
    cdef _locate_op(self, Operation op, loc)

    @cython.locals(argument=Argument)
    cdef _add_arguments(self, Block block, arguments, bint are_named_early)

    cpdef add_operation(self, OpenRegion scope, Operation op)
    cpdef close_region(self, OpenRegion scope)
