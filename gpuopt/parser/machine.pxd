cimport cython

from gpuopt.parser.lexer cimport Lexer

cdef int BARE_ID, DIMENSIONS, INTEGER_TYPE, LESS, MINUS, _REGION_BODY
cdef int _REDUCTION, _ORIGIN, _SIZE, _KEPT, _KEEPS_TOKEN, _TAKES_WORDS, _CAN_SHIFT, _WIDTH
cdef int _NO_RULE, _SAME, _ABSENT, _NOTHING, _FIRST, _MORE, _CALL, _MAX_BRACKETS
cdef bytes _TABLE
cdef const unsigned char* _CELLS
cdef dict _KEYWORDS, _STARTS

@cython.locals(at=int, cell=int)
cdef inline int _cell(int state, int column) noexcept

@cython.final
cdef class Frame:
    cdef int state
    cdef Py_ssize_t start
    cdef object value
    cdef int brackets
    cdef Frame below, above

    @cython.locals(frame=Frame)
    cdef inline Frame push(self, int state, Py_ssize_t start, value)

cdef class Machine(Lexer):
    cdef readonly bint allow_unregistered
    cdef list actions, aliases_used
    cdef Frame top, rule_first
    cdef Py_ssize_t shifted_after
    cdef readonly dict aliases, resources, external_resources, distinct
    cdef public object affine_scope

    cpdef alias(self, str name)

    @cython.locals(frame=Frame)
    cpdef Py_ssize_t start_of(self, int position) except -1

    cdef bint can_start(self, str start) except -1

    @cython.locals(target=int)
    @cython.final
    cdef inline int _shift_target(self, int state) except -1

    @cython.locals(first=int, goal=int, target=int, end=Py_ssize_t, top=Frame, state=int)
    cpdef run(self, str start)

    @cython.locals(first=Frame, reduction=int, size=int, origin=int)
    @cython.final
    cdef inline Frame _reduce(self, Frame top, int state)

    @cython.locals(values=list)
    @cython.final
    cdef inline _call(self, action, Frame frame, int kept)

    @cython.locals(column=int)
    cdef _syntax_error(self, Frame top)
