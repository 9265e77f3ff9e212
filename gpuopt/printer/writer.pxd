cimport cython

from gpuopt.ir.operation cimport Block, Operation, Region, Value
from gpuopt.printer.declared cimport DeclaredWriter
from gpuopt.printer.names cimport Namer
from gpuopt.printer.text cimport TextWriter

cdef int ISOLATED, TERMINATOR

cdef DeclaredWriter _declared_writer(kind)

@cython.final
cdef class Form:
    cdef str name, dialect, short_name
    cdef object write_rest
    cdef DeclaredWriter declared

cdef class Writer(TextWriter):
    cdef bint generic
    cdef readonly Namer namer
    cdef dict forms, settled
    cdef list pages
    cdef str default_dialect

    @cython.locals(is_implied=bint)
    cpdef region(self, Region region, bint entry_args=*, bint terminators=*, bint empty_block=*)

    cdef _isolated(self, Operation op)

    @cython.locals(source=Block)
    cdef _label(self, Block block)

    @cython.locals(first=Value)
    cpdef statement(self, Operation op)

    @cython.locals(form=Form)
    cpdef bare_op(self, Operation op)
