cimport cython

from gpuopt.ir.declare.declaration cimport Declaration
from gpuopt.ir.declare.storage cimport sort_out
from gpuopt.ir.interned cimport Node
from gpuopt.ir.operation cimport Operation, blank_op
from gpuopt.parser.declared cimport DeclaredReader
from gpuopt.parser.properties cimport complete_segments, store_properties
from gpuopt.parser.regions cimport RegionReader

cdef int END, TERMINATOR, UNREGISTERED
cdef dict _declared_readers

@cython.final
cdef class Known:
    cdef object kind, parse
    cdef str name, default_dialect
    cdef int traits
    cdef Declaration declaration
    cdef DeclaredReader reader

@cython.final
@cython.freelist(32)
cdef class ResultName:
    cdef str name
    cdef Py_ssize_t pos, count

cdef DeclaredReader _declared_reader(kind)

cdef class Reader(RegionReader):
    cdef str default_dialect
    cdef dict kinds

    @cython.locals(name=ResultName)
    cpdef result_name(self, str token, str count=*)

    @cython.locals(first=ResultName, each=ResultName, position=Py_ssize_t, number=Py_ssize_t)
    cpdef name_results(self, list names, Operation op)

    cpdef located_op(self, Operation op, loc=*)

    @cython.locals(known=Known, name=str)
    cpdef custom_op(self, str written)

    @cython.locals(declaration=Declaration, flags=int, op=Operation, inputs=tuple, properties=list)
    cpdef generic_op(self, Known known, list uses, list successors, given, list regions, attrs, Node signature)

@cython.locals(each=ResultName, total=Py_ssize_t)
cdef Py_ssize_t _count_of(list names) except -1
