cimport cython

from gpuopt.ir.declare.declaration cimport Declaration, Place
from gpuopt.ir.declare.instructions cimport Instruction, OpSyntax
from gpuopt.ir.interned cimport intern
from gpuopt.ir.operation cimport Operation, blank_op
from gpuopt.parser.inference cimport Found, infer_types, listed
from gpuopt.parser.regions cimport RegionReader

cdef int ATTR_DICT, CLAUSES, CUSTOM, FIELD, FUNCTIONAL_TYPE, GROUP, LITERAL, PROPERTY, QUALIFIED, REF, SPACE, TYPE
cdef int FLAG_FIELD, MANY, ONE, OPERAND, OPTIONAL, PROP, REGION, RESULT
cdef int CARET_ID, COMMA, LEFT_BRACE, PERCENT_ID

@cython.final
cdef class DeclaredReader:
    cdef object kind
    cdef int traits
    cdef OpSyntax syntax
    cdef list inference, operands, operand_types, results, regions, successors
    cdef bint are_typed_by_field
    cdef Found spare

    @cython.locals(place=Place, counted=list, op=Operation, found=Found, declaration=Declaration)
    cdef read(self, RegionReader p)

    @cython.locals(place=Place)
    cdef list _resolve(self, RegionReader p, Found found)

    @cython.locals(place=Place)
    cdef list _bodies(self, RegionReader p, Found found)

cdef _start_of(Place place, Found found)

@cython.locals(place=Place)
cdef list _joined(list places, list lists)

cdef _read_all(RegionReader p, list instructions, Found found, bint in_group)

@cython.locals(inputs=Instruction, outputs=Instruction)
cdef inline _read(RegionReader p, Instruction instruction, Found found, bint in_group)

cdef bint _is_next(RegionReader p, Instruction instruction) except -1

@cython.locals(items=list)
cdef _read_members(RegionReader p, Instruction instruction, Found found)

cdef inline _read_member(RegionReader p, int role)
cdef _take_types(RegionReader p, Place place, tuple types, Found found)

cdef _read_types(RegionReader p, Place place, Found found)

@cython.locals(place=Place)
cdef _read_dictionary(RegionReader p, bint keyword, Found found)

cdef _add_attrs(given, Found found)

@cython.locals(lead=Instruction, first=Py_ssize_t, number=Py_ssize_t, is_there=bint)
cdef _read_group(RegionReader p, Instruction group, Found found)

cdef _read_clauses(RegionReader p, Instruction clauses, Found found)

@cython.locals(part=Instruction, target=Instruction, held=list, number=Py_ssize_t)
cdef bint _read_custom(RegionReader p, Instruction custom, Found found) except -1
