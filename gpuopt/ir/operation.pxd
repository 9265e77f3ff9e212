cimport cython

from gpuopt.ir.declare.declaration cimport Declaration, Place
from gpuopt.ir.declare.storage cimport (
    bind_arguments, dictionary_of, discardable_fields, encode_properties, infer_results, members_of, sort_out,
    stored_properties,
)
from gpuopt.ir.interned cimport Node, deeper

cdef int MANY, OPERAND, PROP, REGION, RESULT, SUCCESSOR
cdef int CONSTANT, PURE, RECURSIVE_EFFECTS, TERMINATOR, UNREGISTERED
cdef long long _ORDER_STEP

cdef class Used
cdef class Operation
cdef class Block
cdef class Region

@cython.final
cdef class OpOperand:
    cdef readonly Operation op
    cdef readonly Py_ssize_t index
    cdef Used used
    cdef OpOperand older, newer

    cdef inline link(self, Used used)
    cdef unlink(self)

@cython.locals(index=Py_ssize_t)
cdef tuple _linked(Operation op, list targets)

@cython.locals(link=OpOperand)
cdef inline OpOperand _new_use(Operation op, Py_ssize_t index, Used used)

@cython.locals(count=Py_ssize_t, number=Py_ssize_t)
cdef tuple _new_results(Operation op, types)

@cython.locals(value=Value)
cdef inline _new_result(Operation op, Py_ssize_t number, object type)

@cython.locals(link=OpOperand)
cdef _unlink(tuple links)

cdef list _list_of(kind, given)

cdef class Used:
    cdef OpOperand newest_use
    cdef readonly Py_ssize_t use_count
    cdef public str name

cdef class Value(Used):
    cdef public Node type
    cdef readonly Operation op
    cdef int number, scope

cdef inline _fill_in_value(Value value, object type, Operation op, Py_ssize_t number)

@cython.locals(use=OpOperand, older=OpOperand)
cdef _redirect_uses(Value old, Value new, where)

@cython.final
cdef class BlockArgument(Value):
    cdef readonly Block owner
    cdef public object place

@cython.locals(arg=Value, number=Py_ssize_t)
cdef _number_arguments(list args)

cdef class Operation:
    cdef readonly list operands
    cdef readonly tuple results, property_attrs, regions, successors
    cdef readonly object discardable
    cdef readonly Block parent
    cdef readonly Operation prev, next
    cdef public object loc, watcher
    cdef readonly bint is_erased
    cdef int trait_bits
    cdef tuple operand_links, successor_links
    cdef long long block_order
    cdef Declaration declared

    cdef fill_in(self, list operands, result_types, tuple properties, discardable, regions, successors)

    @cython.locals(view=Operation)
    cdef Operation with_operands(self, list operands)

    @cython.locals(position=Py_ssize_t)
    cdef attr_named(self, name)

    @cython.locals(slot=Py_ssize_t)
    cdef list attr_entries(self)

    @cython.locals(block=Block)
    cdef _store(self, list properties, attrs)

    @cython.locals(place=Place, count=Py_ssize_t)
    cpdef field_span(self, name)

    @cython.locals(op=Operation)
    cpdef enclosing(self, kind)

    cpdef bint contains(self, Operation other) except -1
    cpdef bint is_before(self, Operation other) except -1

    @cython.locals(link=OpOperand)
    cpdef set_operand(self, index, Value value)

    @cython.locals(region=Region)
    cdef hold(self, list new)

    @cython.locals(old=Value)
    cpdef replace_uses(self, values)

    @cython.final
    @cython.locals(op=Operation, first=Py_ssize_t, number=Py_ssize_t)
    cdef erase_into(self, list erased)

    @cython.locals(region=Region)
    cdef dismantle(self)

    @cython.locals(value=Value)
    cdef bint has_used_result(self) except -1

    @cython.final
    cdef Py_ssize_t count_of(self, int role) except -1

    @cython.final
    cdef item_of(self, int role, Py_ssize_t position)

    @cython.locals(role=int, count=Py_ssize_t, start=Py_ssize_t, stop=Py_ssize_t)
    cdef members_at(self, Place place)

    @cython.final
    cdef attr_at(self, Place place)

    @cython.locals(start=Py_ssize_t, count=Py_ssize_t)
    cdef field_at(self, Place place)

    @cython.final
    cdef inline Operation owner_op(self)

    @cython.final
    cdef inline _check_alive(self)

    @cython.final
    cdef release_uses(self)

    @cython.locals(copy=Operation, region=Region, value=Value, operands=list)
    cdef Operation copy_once(self, dict mapping, int depth)

@cython.locals(declaration=Declaration, op=Operation)
cdef _create(kind, list operands, tuple result_types, attrs, tuple regions, tuple successors, loc)

@cython.locals(op=Operation)
cpdef Operation new_op(kind, list operands, result_types, tuple properties, discardable, regions, successors)

@cython.locals(op=Operation)
cpdef Operation blank_op(type kind, int traits, Declaration declaration)

cdef bint _is_within(Operation inner, Operation outer) except -1
cdef Block _block_of(Operation op)

@cython.locals(value=Value)
cpdef tuple types_of(values)

cdef _symbol_name(Operation op)

@cython.locals(region=Region)
cdef _collect(Operation parent, list found, bint parents_first, int depth)

@cython.locals(declaration=Declaration, regions=list, successors=list)
cdef _construct(Operation op, tuple args, dict named)

@cython.final
cdef class Accessor:
    cdef readonly Place place

    cdef read(self, Operation op)

@cython.locals(place=Place)
cdef list _declared_hints(Operation op)

@cython.locals(place=Place)
cdef _declared_effects(Operation op, int anywhere)

@cython.final
cdef class Block(Used):
    cdef public list args
    cdef readonly Operation first, last
    cdef readonly Region parent
    cdef readonly Block prev, next
    cdef bint is_ordered
    cdef dict symbols

    cpdef BlockArgument add_arg(self, object type, loc=*, at=*)
    cpdef insert(self, Operation op, Operation before=*)
    cdef remove(self, Operation op)
    cpdef bint holds(self, Operation op) except -1

    @cython.locals(order=cython.longlong, op=Operation)
    cdef number_ops(self)

    cpdef dict symbol_index(self, bint rebuild=*)
    cdef note_symbol(self, Operation op)
    cdef forget_symbol(self, Operation op)

    @cython.locals(op=Operation)
    cpdef take_ops(self, Block source, Operation before=*, Operation start=*)

    cpdef detach(self)

@cython.locals(low=cython.longlong, count=cython.longlong, step=cython.longlong, op=Operation, end=Operation)
cdef _make_room(Operation new)

@cython.final
cdef class Region:
    cdef readonly Block first, last
    cdef readonly Operation parent

    cpdef Block insert(self, Block block, Block before=*)
    cpdef bint contains(self, Block block) except -1

    @cython.locals(block=Block, new=Block, arg=BlockArgument, op=Operation)
    cdef Region copy_once(self, dict mapping, int depth)
