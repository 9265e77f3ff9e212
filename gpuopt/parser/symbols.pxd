cimport cython

from gpuopt.parser.attributes cimport literal_attribute
from gpuopt.parser.machine cimport Machine

cdef int ARROW, COMMA, HASH_ID, LEFT_BRACE, LEFT_PAREN, MAX_NESTING

cdef class SymbolReader(Machine):
    cdef int nesting
    cdef Py_ssize_t balanced_end
    cdef dict readers, alias_sizes, named_types

    cpdef bint at_type(self) except -1
    cpdef list types(self)
    cpdef colon_type(self)
    cpdef function_type(self)
    cpdef type(self)
    cpdef attr_dict(self, bint keyword=*)
    cpdef nested(self, reader)
    cpdef str alias_name(self, str name)

    @cython.locals(start=Py_ssize_t, depth=Py_ssize_t, inner_depth=Py_ssize_t)
    cpdef define_alias(self, str name, value)

    @cython.locals(name=str, name_end=Py_ssize_t, has_brackets=bint, is_pretty=bint)
    cdef _symbol(self, str token)

    cdef _opaque(self, str token, str name, Py_ssize_t name_end)
