cimport cython

cdef int ARROW, AT_ID, BANG_ID, BARE_ID, CARET_ID, COMMA, DOUBLE_COLON, ELLIPSIS, END, ERROR, FLOAT, HASH_ID, INTEGER
cdef int METADATA_END, METADATA_START, PERCENT_ID, STRING
cdef Py_ssize_t _MAX_WORD, _WORD_SLOTS
cdef int[128] _KINDS_OF_CHARACTERS

cdef inline bint _is_digit(Py_UCS4 character) noexcept
cdef inline bint _is_hex_digit(Py_UCS4 character) noexcept
cdef inline bint _is_letter(Py_UCS4 character) noexcept
cdef inline bint _is_in_identifier(Py_UCS4 character) noexcept
cdef inline Py_UCS4 _closer_of(Py_UCS4 opener) noexcept

cdef class Lexer:
    cdef readonly object source
    cdef readonly str text
    cdef readonly Py_ssize_t base, size, pos, end, last_end
    cdef readonly int code
    cdef public Py_ssize_t op_start
    cdef object op_name
    cdef list words
    cdef str known_token, ascii_text
    cdef const unsigned char* characters

    @cython.final
    cdef inline Py_UCS4 at(self, Py_ssize_t pos) noexcept

    @cython.locals(character=Py_UCS4)
    @cython.final
    cdef void skip_to(self, Py_ssize_t pos) noexcept

    @cython.final
    cdef inline Py_ssize_t _identifier_end(self, Py_ssize_t pos) noexcept

    @cython.final
    cdef Py_ssize_t digits_end(self, Py_ssize_t pos) noexcept

    @cython.locals(end=Py_ssize_t)
    @cython.final
    cdef void _name(self, int code) noexcept

    @cython.locals(end=Py_ssize_t, exponent=Py_ssize_t)
    @cython.final
    cdef void _number(self) noexcept

    @cython.locals(pos=Py_ssize_t, character=Py_UCS4)
    @cython.final
    cdef Py_ssize_t string_stop(self, Py_ssize_t quote) noexcept

    @cython.locals(start=Py_ssize_t, stop=Py_ssize_t)
    @cython.final
    cdef void _string_or_symbol(self, Py_UCS4 character) noexcept

    @cython.locals(pos=Py_ssize_t, second=Py_UCS4)
    @cython.final
    cdef inline void _punctuation(self, Py_UCS4 character) noexcept

    @cython.final
    cdef Py_ssize_t _blanks_end(self, Py_ssize_t pos) noexcept

    @cython.locals(end=Py_ssize_t, after=Py_ssize_t, start=Py_ssize_t)
    @cython.final
    cdef Py_ssize_t dimensions_end(self) noexcept

    @cython.locals(pos=Py_ssize_t, character=Py_UCS4, opener=Py_UCS4, stop=Py_ssize_t)
    @cython.final
    cdef Py_ssize_t brackets_end(self, str token, Py_ssize_t start) except -1

    @cython.locals(start=Py_ssize_t)
    @cython.final
    cdef bint at_integer_type(self) noexcept

    @cython.final
    cdef str peek(self)

    @cython.locals(size=Py_ssize_t, pos=Py_ssize_t, slot=size_t, word=str)
    @cython.final
    cdef inline str _word(self)

    @cython.locals(pos=Py_ssize_t, character=Py_UCS4)
    @cython.final
    cdef bint is_next(self, str token) except -1

    cpdef str advance(self)
    cpdef list separated(self, item)
    cpdef bint accept(self, str token) except -1
    cpdef expect(self, str token, context=*)

    @cython.locals(value=cython.longlong, character=Py_UCS4)
    @cython.final
    cdef long long small_integer(self, str token) except -2

    @cython.locals(small=cython.longlong)
    cpdef integer_value(self, str token, Py_ssize_t pos)
