cimport cython

from gpuopt.ir.operation cimport Block, Value
from gpuopt.ir.syntax cimport Use
from gpuopt.parser.symbols cimport SymbolReader

cdef int CARET_ID, COMMA, PERCENT_ID

@cython.locals(use=Use)
cpdef Use new_use(str name, Py_ssize_t pos)

cdef class NameReader(SymbolReader):
    cdef dict values, early_values, blocks, early_blocks
    cdef list defined

    cpdef Use operand(self)
    cpdef list operands(self, str brackets=*, bint optional=*)
    cdef list _operand_list(self)

    @cython.locals(value=Value)
    cpdef Value resolve(self, Use use, object type)

    @cython.locals(position=Py_ssize_t)
    cpdef list resolve_all(self, uses, types, pos=*)

    cdef define(self, str written, Py_ssize_t start, Py_ssize_t number, Value value)
    cpdef Block successor(self)
    cdef Block block_named(self, str name, Py_ssize_t pos)
