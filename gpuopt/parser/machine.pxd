cimport cython

from gpuopt.parser.lexer cimport Lexer

cdef int BARE_ID, DIMENSIONS, INTEGER_TYPE, LESS, MINUS, _REGION_BODY
cdef int _CALL, _SAME, _ABSENT, _NOTHING, _FIRST, _MORE, _MAX_BRACKETS
cdef Py_ssize_t _WIDTH
cdef str MOVES
cdef dict KEYWORDS, STARTS
cdef list _STATES

@cython.final
cdef class State:
    cdef int number, origin, size, kept
    cdef readonly int builtin
    cdef bint keeps_token, takes_words, takes_dimensions, can_shift
    cdef readonly str action
    cdef bytes expected
    cdef list moves

    @cython.locals(start=Py_ssize_t, column=Py_ssize_t)
    cpdef link(self, list states)

    cdef inline State move(self, int column)

@cython.final
cdef class Frame:
    cdef State state
    cdef Py_ssize_t start
    cdef object value
    cdef int brackets
    cdef Frame below, above

    @cython.locals(frame=Frame)
    cdef inline Frame push(self, State state, Py_ssize_t start, value)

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

    @cython.locals(target=State)
    @cython.final
    cdef inline State _shift_target(self, State state)

    @cython.locals(first=int, goal=int, target=State, end=Py_ssize_t, top=Frame, state=State)
    cpdef run(self, str start)

    @cython.locals(first=Frame)
    @cython.final
    cdef inline Frame _reduce(self, Frame top, State state)

    @cython.locals(values=list)
    @cython.final
    cdef inline _call(self, action, Frame frame, int kept)

    cdef _syntax_error(self, Frame top)
