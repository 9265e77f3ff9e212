cimport cython

from gpuopt.parser.lexer cimport Lexer

cdef int BARE_ID, DIMENSIONS, INTEGER_TYPE, LESS, MINUS, _REGION_BODY
cdef Py_ssize_t _WIDTH
cdef str MOVES
cdef dict KEYWORDS, STARTS
cdef list _STATES

@cython.final
cdef class State:
    cdef int number, origin, size, kept
    cdef bint keeps_token, takes_words
    cdef readonly str action
    cdef bytes expected

    cdef int move(self, int column) except -1

@cython.final
cdef class Frame:
    cdef State state
    cdef Py_ssize_t start
    cdef object value
    cdef int brackets
    cdef Frame below, above

    @cython.locals(frame=Frame)
    cdef Frame push(self, int state, Py_ssize_t start, value)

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

    @cython.locals(column=int)
    @cython.final
    cdef int _shift_target(self, State state) except -1

    @cython.locals(first=int, goal=int, target=int, end=Py_ssize_t, top=Frame, state=State)
    cpdef run(self, str start)

    @cython.locals(below=Frame, start=Py_ssize_t)
    @cython.final
    cdef Frame _reduce(self, Frame top, State state)

    @cython.locals(count=int, others=list)
    @cython.final
    cdef _act(self, action, Frame frame, int kept)

    cdef _syntax_error(self, Frame top)
