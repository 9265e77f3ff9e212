cimport cython

cdef int _HOST_LAPS
cdef object as_int, False_, True_, int64, integer, OFFSET_BITS, Buffer, View, Poisoned

cdef class Instruction:
    cdef readonly object general

    cdef run(self, object t, dict values)

cdef class Copy(Instruction):
    cdef object source, target

    cdef run(self, object t, dict values)

cdef class Compute(Instruction):
    cdef object function, output, first, second, third
    cdef int count

    cdef run(self, object t, dict values)

cdef class Division(Compute):
    cdef run(self, object t, dict values)

cdef class HostAccess(Instruction):
    cdef object kind, size, place, value
    cdef tuple indices
    cdef bint is_store

    cdef run(self, object t, dict values)
    @cython.locals(axis=Py_ssize_t, sizes=list, strides=list)
    cdef _number_in_view(self, object view, dict values)
    @cython.locals(window=tuple)
    cdef bint _move(self, object t, dict values, object buffer, object number) except -1

cdef class Exit:
    cdef object general

    cpdef Node leave(self, object t, dict values)

cdef class Jump(Exit):
    cdef Node target
    cdef tuple parameters, arguments

    @cython.locals(count=Py_ssize_t, position=Py_ssize_t)
    cpdef Node leave(self, object t, dict values)

cdef class Branch(Exit):
    cdef object condition
    cdef Jump taken, other

    cpdef Node leave(self, object t, dict values)

cdef class Latch(Exit):
    cdef Node head
    cdef int laps

    cpdef Node leave(self, object t, dict values)

cdef class Node:
    cdef public Py_ssize_t number
    cdef readonly list code, ops
    cdef public Exit exit
    cdef public object meets
    cdef readonly dict crossing

@cython.locals(following=Node, position=Py_ssize_t, values=dict, instruction=Instruction)
cpdef Node run_nodes(object t, Node node, bint is_alone)
