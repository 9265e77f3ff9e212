"""Puts contractions of small matrices on tensor cores, with all the vector ops that they are connected to."""

from __future__ import annotations

from collections.abc import Iterable

from gpuopt.analysis.flow import owner_of
from gpuopt.dialects import scf, vector
from gpuopt.ir import Decline, Op, Value, VectorType, hint
from gpuopt.passes.tensor_cores.vector_to_gpu.fragments import Fragments
from gpuopt.passes.tensor_cores.vector_to_gpu.preparing import preparing_patterns
from gpuopt.passes.tensor_cores.vector_to_gpu.subgroups import SubgroupMatrices
from gpuopt.rewrite.greedy import apply_greedily


def convert_vector_to_gpu(root: Op, *, use_nvgpu: bool = False) -> None:
    """Put `vector.contract` on tensor cores, with the reads, writes, loops and elementwise ops around it.

        %a = vector.transfer_read %A[%i, %k], %zero {in_bounds = [true, true]} : memref<64x64xf16>, vector<16x16xf16>
        %d = vector.contract {...} %a, %b, %c : vector<16x16xf16>, vector<16x16xf16> into vector<16x16xf32>
        // becomes
        %a = gpu.subgroup_mma_load_matrix %A[%i, %k] {...} : ... -> !gpu.mma_matrix<16x16xf16, "AOp">
        %d = gpu.subgroup_mma_compute %a, %b, %c : ... -> !gpu.mma_matrix<16x16xf32, "COp">

    All lanes of a subgroup must run these ops, on the same values. The ops that become dead stay until
    `-canonicalize`. A hint says why a contraction was left.

    use-nvgpu: make `nvgpu.mma.sync` and `nvgpu.ldmatrix`, in which each lane has its own part of a matrix.
    """
    kind = Fragments if use_nvgpu else SubgroupMatrices
    apply_greedily(root, preparing_patterns(kind.maps))
    ops, seen = root.walk(), set[Op]()
    order = {op: position for position, op in enumerate(ops)}
    for start in ops:
        if start not in seen and kind.starts_at(start):
            group = sorted(connected(start), key=order.__getitem__)
            seen.update(group)
            try:
                conversion = kind(group)
            except Decline as reason:
                for product in [op for op in group if isinstance(op, vector.Contraction)][:1]:
                    hint(product.loc, f"'{product.name}' was not put on tensor cores: {reason}")
            else:
                conversion.run()


def _vectors(values: Iterable[Value]) -> list[Value]:
    return [value for value in values if isinstance(value.type, VectorType)]


def connected(start: Op) -> set[Op]:
    """The ops that hand vectors to each other, and to `start`."""
    found, pending = {start}, [start]
    while pending:
        op = pending.pop()
        made = [*op.results, *op.iter_args] if isinstance(op, scf.For) else op.results
        neighbours = [user for value in _vectors(made) for user in value.users]
        for value in _vectors(op.operands):
            owner = owner_of(value)
            neighbours += [owner] if owner and _vectors(owner.results) else []
        if isinstance(op, (scf.For, scf.Yield)):
            neighbours += filter(None, [op.body.last if isinstance(op, scf.For) else op.parent_op])
        for neighbour in neighbours:
            if neighbour not in found:
                found.add(neighbour)
                pending.append(neighbour)
    return found
