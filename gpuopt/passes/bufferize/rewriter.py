"""The rewriter that models build with. Until all ops are done, `to_tensor` and `to_buffer` join old ops and new."""

from __future__ import annotations

from gpuopt.dialects import bufferization, linalg, memref
from gpuopt.dialects.arith.ops.arithmetic import as_value
from gpuopt.dialects.tensor.sizes import dynamic_sizes_of
from gpuopt.interfaces.bufferization import BufferRewriter, BufferType, is_tensor
from gpuopt.interfaces.shapes import RESULT_SHAPES
from gpuopt.ir import DYNAMIC, UNKNOWN, Attribute, Listener, MemRefType, Op, Replacement, TensorType, Type, Value
from gpuopt.ir.builtin.types import TENSORS
from gpuopt.ir.rewriter import values_of
from gpuopt.ir.symbols import FreshNames, nearest_table
from gpuopt.passes.bufferize.buffer_types import buffer_with, encoded_space
from gpuopt.passes.bufferize.facts import TensorFacts, owner_of


class _Constants:
    """The constant globals of one symbol table. Attributes are interned, so a look-up does not touch their bytes."""

    def __init__(self, table: Op) -> None:
        self.block = table.regions[0].entry
        self.names = FreshNames(table)
        found = [op for op in reversed(self.block.ops) if isinstance(op, memref.Global) and op.is_constant]
        self.globals = {(op.initial_value, op.type, op.alignment): op for op in found}


class Bufferizer(BufferRewriter):
    def __init__(self, facts: TensorFacts, listener: Listener | None = None) -> None:
        super().__init__(UNKNOWN, listener)
        self.facts = facts
        self.options = facts.options
        self._types: dict[Value, BufferType] = {}  # in the order found, so that an assumption can be taken back
        self._foreseen: dict[Value, BufferType] = {}  # also under assumptions
        self._constants: dict[Op, _Constants] = {}

    # Types.

    def default_space(self, value: Value) -> Attribute | None:
        if self.options.must_infer_memory_space:
            raise owner_of(value).plain_error("could not infer memory space")
        return encoded_space(value.type, self.options)

    def buffer_type(self, value: Value) -> BufferType:
        if isinstance(value.type, BufferType):
            return value.type
        if value not in self._types:
            # From the far end of a chain of ops, so that the recursion stays shallow.
            chain = {value: None}
            source = self._source_of(value)
            while source is not None and is_tensor(source) and source not in self._types and source not in chain:
                chain[source] = None
                source = self._source_of(source)
            for each in reversed(chain):
                self._types[each] = self._foreseen[each] = self._infer(each)
        return self._types[value]

    def _source_of(self, value: Value) -> Value | None:
        op = value.op
        if op is None:
            return None
        if isinstance(op, bufferization.AllocTensor):
            return op.copy
        sources = self.facts.model(op).sources(value)
        return sources[0][0].value if sources else None

    def _infer(self, value: Value) -> BufferType:
        model = self.facts.model(owner_of(value))
        if told := model.buffer_type(value, self):
            return told
        sources = model.sources(value) if value.op else ()
        if sources and sources[0][1] != "part":
            return self.buffer_type(sources[0][0].value)
        return buffer_with(self.options.unknown_type_conversion, value.type, self.default_space(value))

    def buffer_type_assuming(self, value: Value, argument: Value, assumed: BufferType) -> BufferType:
        known = len(self._types)
        self._types.setdefault(argument, assumed)
        found = self.buffer_type(value)
        while len(self._types) > known:
            self._types.popitem()
        return found

    # Values.

    def buffer(self, value: Value) -> Value:
        if not isinstance(value.type, TENSORS):
            return value
        if isinstance(value.op, bufferization.ToTensor):
            return value.op.operands[0]
        return self.after(value, bufferization.ToBuffer(value, self.buffer_type(value)))

    def after(self, value: Value, op: Op) -> Value:
        """Insert an op right after the definition of a value."""
        block, before = self.block, self.before
        op.loc = value.loc
        self.move_after_definition(value).insert(op)
        self.block, self.before = block, before
        return op.results[0]

    def retype(self, value: Value, type: Type) -> None:
        uses, tensor_type = value.uses, value.type
        value.type = type
        if uses:
            tensor = self.after(value, bufferization.ToTensor(value, tensor_type))
            for use in uses:
                use.op.set_operand(use.index, tensor)

    def replace_by_buffers(self, op: Op, replacement: Replacement) -> None:
        if isinstance(replacement, Op) and replacement.parent is None:
            self.insert(replacement)
        values = list(values_of(replacement))
        for old in op.results:
            new = values[old.index]
            if old in self._foreseen and self._foreseen[old] is not self.buffer_type(new):
                self._types.clear()  # what was made of the guess can now be better
            if isinstance(old.type, TENSORS) and not isinstance(new.type, TENSORS):
                values[old.index] = self.move_after(op)(bufferization.ToTensor(new, old.type))
        self.replace(op, values)

    # Memory.

    def new_tensor(self, like: Value, copy: bool) -> Value:
        type = like.type
        if not isinstance(type, TensorType):
            raise owner_of(like).plain_error("copying of unranked tensors is not implemented")
        if copy:
            return self(bufferization.AllocTensor((), like, None, type))
        reify = RESULT_SHAPES.of(like.op) if like.op else None
        shapes = reify(like.op, self) if reify else None
        if shapes is None:
            sizes = dynamic_sizes_of(self, like)
        else:
            pairs = zip(type.shape, shapes[like.index], strict=True)
            sizes = [as_value(self, size) for static, size in pairs if static == DYNAMIC]
        return self(bufferization.AllocTensor(sizes, None, None, type, self.buffer_type(like).space))

    def copy(self, source: Value, target: Value) -> None:
        if self.options.copy_op == "linalg.copy":
            self.insert(linalg.Copy.build([source], [target]))
        else:
            self.insert(memref.Copy(source, target))

    def global_of(self, constant: Op) -> Op:
        table, type = nearest_table(constant), constant.result.type
        assert isinstance(type, TensorType)
        if table is None:
            raise constant.plain_error("a constant tensor needs a symbol table for its global")
        if table not in self._constants:
            self._constants[table] = _Constants(table)
        known, alignment = self._constants[table], self.options.alignment
        buffer_type = MemRefType(type.shape, type.element, None, self.default_space(constant.result))
        key = constant.constant(), buffer_type, alignment
        if key not in known.globals:
            name = known.names.unique(f"__constant_{'x'.join(map(str, type.shape))}x{type.element}")
            made = known.globals[key] = memref.Global(name, buffer_type, key[0], "private", True, alignment)
            with self.excursion():
                self.move_to_start(known.block).insert(made)
        return known.globals[key]
