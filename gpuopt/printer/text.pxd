cimport cython

from gpuopt.ir.operation cimport Operation, Region, Used, Value
from gpuopt.printer.aliases cimport Output

cdef class TextWriter:
    cdef bint debug_info
    cdef readonly Output output
    cdef readonly list pieces
    cdef str indent

    cpdef str name(self, Used value)

    @cython.locals(value=Used)
    cpdef str names(self, values)

    @cython.locals(value=Value)
    cpdef str typed_names(self, values)

    cpdef str argument(self, Value value, attrs=*, bint typed=*)
    cpdef attr_dict(self, Operation op, elide=*, bint keyword=*)
    cpdef region(self, Region region, bint entry_args=*, bint terminators=*, bint empty_block=*)

    @cython.locals(value=Used, position=Py_ssize_t)
    cdef write_names(self, values)

    @cython.locals(value=Value, position=Py_ssize_t)
    cdef write_types(self, values)

    @cython.locals(first=Value)
    cdef write_signature(self, inputs, outputs)
