cimport cython

from gpuopt.ir.declare.declaration cimport Declaration, Place
from gpuopt.ir.interned cimport intern, is_attribute

cdef int MANY, ONE, PROP, REGION, RESULT

cpdef sort_out(Declaration declaration, attrs, list properties)
cpdef dictionary_of(list entries)

@cython.locals(place=Place, number=Py_ssize_t)
cpdef list bind_arguments(kind, Declaration declaration, tuple args, dict named)

@cython.locals(place=Place)
cpdef encode_properties(Declaration declaration, list given)

@cython.locals(place=Place)
cpdef tuple stored_properties(Declaration declaration, list given)

@cython.locals(place=Place)
cpdef discardable_fields(Declaration declaration, list given)

@cython.locals(place=Place)
cpdef list members_of(list places, list given)

@cython.locals(place=Place, source=Place)
cpdef infer_results(kind, Declaration declaration, list given)

cdef _known(Place place, given)

@cython.locals(place=Place)
cdef _segment_sizes(list places, list given)
