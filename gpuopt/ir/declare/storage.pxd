cimport cython

from gpuopt.ir.declare.declaration cimport Declaration, Place
from gpuopt.ir.interned cimport intern

cdef int MANY, ONE, PROP, RESULT

cpdef sort_out(Declaration declaration, attrs, list properties)
cpdef dictionary_of(list entries)

@cython.locals(place=Place)
cpdef list bind_arguments(kind, Declaration declaration, tuple args, dict named)

@cython.locals(place=Place)
cpdef tuple encode_properties(Declaration declaration, list given)

@cython.locals(place=Place, source=Place)
cpdef infer_results(kind, Declaration declaration, list given)

cdef _known(Place place, given)

@cython.locals(place=Place)
cpdef segment_sizes_of(list places, list given)
