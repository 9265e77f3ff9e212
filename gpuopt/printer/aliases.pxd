cimport cython

from gpuopt.ir.interned cimport Node, Spelling

cdef class Output(Spelling):
    cdef object elide_above
    cdef readonly dict resources
    cdef dict distinct, names, depths, aliased
    cdef set needed_early
    cdef bint is_visiting, is_early
    cdef int deepest

    @cython.locals(number=Py_ssize_t, name=str)
    cdef _name_aliases(self)

    cdef str _definition(self, attr)
    cdef visit(self, Node attr, bint is_early=*)
    cdef str unvisited(self, Node attr)
    cpdef str text_of(self, attr)
    cdef str _visited_text(self, attr)
    cdef str _spell(self, attr)
