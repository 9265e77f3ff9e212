cimport cython

from gpuopt.bytecode.attributes cimport Tables
from gpuopt.bytecode.cursor cimport Cursor
from gpuopt.ir.declare.declaration cimport Declaration
from gpuopt.ir.declare.storage cimport sort_out
from gpuopt.ir.operation cimport Block, Operation, Region, Value, new_op
from gpuopt.parser.properties cimport complete_segments, store_properties

cdef int HAS_ATTRIBUTES, HAS_OPERANDS, HAS_PROPERTIES, HAS_REGIONS, HAS_RESULTS, HAS_SUCCESSORS, HAS_USE_ORDERS
cdef int FLAG, NUMBER, OPTIONAL, REQUIRED

@cython.final
cdef class OpReader:
    cdef object contents, texts
    cdef Tables tables
    cdef list kinds, values, blocks
    cdef dict known_attributes
    cdef Py_ssize_t next_value, room
    cdef int depth, version

    cdef Py_ssize_t _reserved(self, Cursor at) except -1

    @cython.locals(region=Region, block=Block)
    cdef Region _region(self, Cursor at)

    @cython.locals(inner=Cursor)
    cdef list _regions(self, Cursor at)

    cdef _block(self, Cursor at, Block block)

    @cython.locals(number=cython.ulonglong)
    cdef _arguments(self, Cursor at, Block block)

    cdef _define(self, Cursor at, Value value)
    cdef _operand(self, Cursor at)

    @cython.locals(name=Py_ssize_t, parts=int, stored=Py_ssize_t, known=tuple, op=Operation, value=Value)
    cdef Operation _op(self, Cursor at)

    cdef list _successors(self, Cursor at, kind)

    @cython.locals(declaration=Declaration, part=Cursor, at=Cursor, found=list)
    cdef tuple _attributes(self, Py_ssize_t name, Py_ssize_t stored, attrs)

    @cython.locals(how=int, slot=Py_ssize_t)
    cdef _native_properties(self, Cursor at, kind, list found)

@cython.locals(entry=object, bits=object, sizes=list)
cdef _segments(Cursor at, Py_ssize_t count)

cdef _skip_use_orders(Cursor at, Py_ssize_t value_count)
