cimport cython

from gpuopt.ir.declare.declaration cimport Place
from gpuopt.ir.declare.instructions cimport Instruction
from gpuopt.ir.operation cimport Operation, Region, Value, types_of
from gpuopt.printer.text cimport TextWriter

cdef int ATTR_DICT, CLAUSES, CUSTOM, FIELD, FUNCTIONAL_TYPE, GROUP, LITERAL, PROPERTY, QUALIFIED, REF, SPACE, TYPE
cdef int MANY, ONE, OPTIONAL, PROP, REGION, SUCCESSOR

@cython.final
cdef class DeclaredWriter:
    cdef list instructions, unnamed
    cdef set named_keys

    cdef write(self, Operation op, TextWriter p)

    @cython.locals(instruction=Instruction, inputs=Instruction, outputs=Instruction, value=Value)
    cdef _write(self, list instructions, Operation op, TextWriter p)

    @cython.locals(place=Place)
    cdef _write_dictionary(self, Operation op, bint keyword, TextWriter p)

cdef inline Value _sole_value(Operation op, Place place)

@cython.locals(place=Place, is_there=bint, count=Py_ssize_t)
cdef bint _is_any_there(Operation op, list places) except -1

cdef _write_property(Operation op, Instruction instruction, TextWriter p)

@cython.locals(region=Region, last=Operation)
cdef _write_regions(Operation op, Place place, TextWriter p)

cdef _argument(Operation op, Instruction part)
