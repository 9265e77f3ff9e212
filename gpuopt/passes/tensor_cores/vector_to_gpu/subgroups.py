"""Converts vector ops to the gpu dialect's ops on the matrices of a subgroup."""

from __future__ import annotations

from gpuopt.dialects import arith, gpu, vector
from gpuopt.dialects.vector.kinds import as_vector
from gpuopt.dialects.vector.maps import picks_of
from gpuopt.ir import DYNAMIC, Decline, IntegerType, Op, Type, Value, VectorType, element_of, f16, f32, f64, i8, i32
from gpuopt.passes.tensor_cores.vector_to_gpu.conversion import Conversion, Step, role_of, splat_of, strides_of
from gpuopt.passes.tensor_cores.vector_to_gpu.preparing import K, N, product_maps

_ELEMENTWISE: dict[type[Op], str] = {
    **{kind: kind.name.removeprefix("arith.") for kind in (arith.AddF, arith.SubF, arith.MulF, arith.DivF, arith.ExtF)},
    **{kind: kind.name.removeprefix("arith.") for kind in (arith.AddI, arith.SubI, arith.MulI)},
    **{arith.MaximumF: "maxf", arith.MinimumF: "minf", arith.NegF: "negatef", arith.DivSI: "divs", arith.DivUI: "divu"},
}


def _matrix(value: Value, element: Type | None = None, role: str = "") -> gpu.MMAMatrixType:
    given = as_vector(value.type)
    type = gpu.MMAMatrixType(given.shape, element or given.element, f"{role or role_of(value)}Op")
    if type.fault():
        raise Decline(f"a subgroup has no matrices of '{type.element}'")
    return type


def _widening(value: Value) -> Op | None:
    """The op that alone uses bytes, and says whether they have a sign."""
    users = value.users
    return users[0] if len(users) == 1 and isinstance(users[0], (arith.ExtSI, arith.ExtUI)) else None


def _rows(op: vector.Transfer) -> tuple[int, bool]:
    """The distance between the rows in memory, 0 for a broadcast; and whether they are the matrix's columns."""
    strides, picks = strides_of(op), picks_of(op.permutation_map)
    last = len(strides) - 1
    if last not in picks or not {*picks} <= {last, last - 1, None}:
        raise Decline(f"a '{op.name}' does not run along the last two dimensions of its buffer")
    is_transposed = picks[0] == last
    other = picks[1] if is_transposed else picks[0]
    if other is not None and strides[other] == DYNAMIC:
        raise Decline(f"the distance between the rows of '{op.base_type}' is not static")
    return 0 if other is None else strides[other], is_transposed


class SubgroupMatrices(Conversion):
    maps = product_maps(K, N)

    @classmethod
    def starts_at(cls, op: Op) -> bool:
        is_elementwise = type(op) in _ELEMENTWISE and isinstance(op.result.type, VectorType)
        return is_elementwise or isinstance(op, vector.Contraction)

    def plan(self, op: Op) -> tuple[Type | None, Step]:
        rw, values = self.rw, self.values
        match op:
            case vector.TransferRead():
                return self._read(op)
            case vector.TransferWrite():
                return None, self._write(op)
            case vector.Contraction():
                return self._product(op)
            case arith.ExtSI() | arith.ExtUI() if isinstance(op.input.op, vector.TransferRead) and _widening(op.input):
                if all(isinstance(user, vector.Contraction) for user in op.out.users):
                    return self.types[op.input], lambda: values[op.input]
            case arith.Constant() if element_of(op.result.type) is not f64:
                type, splat = _matrix(op.result), splat_of(op)
                return type, lambda: rw(gpu.SubgroupMmaConstantMatrix(rw(arith.Constant(splat)), type))
            case vector.Broadcast() if op.source.type in (f16, f32, i32):
                filled = _matrix(op.out)
                return filled, lambda: rw(gpu.SubgroupMmaConstantMatrix(op.source, filled))
            case _ if op.__class__ in _ELEMENTWISE:
                return self._elementwise(op)
        raise Decline(f"it is connected to a '{op.name}' that the matrices of a subgroup do not have")

    def _matrix_for(self, value: Value) -> gpu.MMAMatrixType:
        type = self.types[value]
        assert isinstance(type, gpu.MMAMatrixType)
        return type

    def _elementwise(self, op: Op) -> tuple[Type, Step]:
        first = self._matrix_for(op.operands[0])
        self.require_types(op, op.operands, [first] * len(op.operands))
        result = _matrix(op.result, role=first.operand[0])

        def compute() -> Value:
            operands = [self.values[each] for each in op.operands]
            return self.rw(gpu.SubgroupMmaElementwise(_ELEMENTWISE[type(op)], operands, result))

        return result, compute

    def _read(self, op: vector.TransferRead) -> tuple[Type, Step]:
        (distance, is_transposed), widening = _rows(op), _widening(op.out)
        signed = None
        if widening and op.vector_type.element is i8:
            signed = IntegerType(8, "s" if isinstance(widening, arith.ExtSI) else "u")
        type = _matrix(op.out, signed)
        return type, lambda: self.rw(gpu.SubgroupMmaLoadMatrix(op.base, op.indices, distance, type, is_transposed))

    def _write(self, op: vector.TransferWrite) -> Step:
        distance, is_transposed = _rows(op)
        if is_transposed:
            raise Decline(f"a '{op.name}' transposes")
        self.require_types(op, [op.value_to_store], [_matrix(op.value_to_store, role="C")])

        def store() -> None:
            self.rw.insert(gpu.SubgroupMmaStoreMatrix(self.values[op.value_to_store], op.base, op.indices, distance))

        return store

    def _product(self, op: vector.Contraction) -> tuple[Type, Step]:
        elements = [self._matrix_for(value).element for value in op.operands]
        types = [_matrix(*each) for each in zip(op.operands, elements, "ABC", strict=True)]
        self.require_types(op, op.operands, types)
        if i32 in elements[:2] or elements[2] not in (i32, f16, f32, f64):
            raise Decline("integer factors must be bytes that 'arith.extsi' or 'arith.extui' widens")
        values = self.values
        return types[2], lambda: self.rw(gpu.SubgroupMmaCompute(values[op.lhs], values[op.rhs], values[op.acc]))
