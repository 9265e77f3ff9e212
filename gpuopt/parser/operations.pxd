cimport cython

from gpuopt.ir.declare.declaration cimport Declaration
from gpuopt.ir.declare.storage cimport sort_out
from gpuopt.ir.operation cimport Operation, new_op
from gpuopt.ir.syntax cimport Use
from gpuopt.parser.declared cimport DeclaredReader
from gpuopt.parser.properties cimport complete_segments, store_properties
from gpuopt.parser.regions cimport RegionReader
from gpuopt.parser.scopes cimport new_use

cdef int END, TERMINATOR, UNREGISTERED
cdef dict _declared_readers

cdef class Reader(RegionReader):
    cdef str default_dialect
    cdef dict kinds

    @cython.locals(reader=DeclaredReader)
    cpdef declared_syntax(self, kind)

    cpdef result_name(self, str token, str count=*)

    @cython.locals(use=Use, position=Py_ssize_t, number=Py_ssize_t)
    cpdef name_results(self, list names, Operation op)

    cpdef located_op(self, Operation op, loc=*)
    cpdef custom_op(self, str written)

    @cython.locals(declaration=Declaration, flags=int)
    cpdef generic_op(self, kind, list uses, list successors, given, list regions, attrs, signature)

cdef _count_of(list names)
