"""Fuses an elementwise `linalg.generic` into the one that reads its result."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeVar

from gpuopt.dialects import affine, arith, cf, linalg, tensor
from gpuopt.dialects.linalg.indexing import composed, inverted, is_permutation, sizes_all_loops
from gpuopt.dialects.linalg.patterns.identities import yield_of_operands
from gpuopt.dialects.linalg.patterns.shapes import static_shapes
from gpuopt.dialects.vector.maps import picked_dims
from gpuopt.interfaces.effects import is_effect_free
from gpuopt.interfaces.slices import without
from gpuopt.ir import AffineMap, Block, DenseAttr, Op, Region, Rewriter, Rules, TensorType, Value
from gpuopt.ir.builtin.elements import storage_bytes
from gpuopt.passes.linalg.expansion import expansion_rules
from gpuopt.passes.linalg.operands import constant_operands, unused_operands
from gpuopt.passes.linalg.reshape_motion import expand_before_collapse
from gpuopt.passes.linalg.rule_sets import Control, canonical_of, has_one_use
from gpuopt.rewrite.greedy import apply_greedily

T = TypeVar("T")


def _may_repeat(op: linalg.Generic) -> bool:
    """An assertion is the one effect that does no harm twice."""
    return is_effect_free(op) or all([isinstance(each, cf.Assert) or is_effect_free(each) for each in op.body.ops])


class Fusion:
    """Of the producer of one input of `consumer` into it. The fused op has the consumer's loops."""

    def __init__(self, producer: linalg.Generic, consumer: linalg.Generic, number: int, to_producer: AffineMap) -> None:
        self.producer, self.consumer, self.number = producer, consumer, number
        self.to_producer = to_producer  # from the consumer's loops to the producer's
        self.kept = self._kept_inits()
        theirs = [composed(map, to_producer) for map in producer.indexing_maps]
        self.maps = tuple(self._merged(theirs, consumer.indexing_maps))

    def _merged(self, of_producer: Sequence[T], of_consumer: Sequence[T]) -> list[T]:
        """From something for each operand of the two ops, the same for each operand of the fused op."""
        first_init = self.consumer.num_inputs
        inputs = list(of_consumer[:first_init])
        inputs[self.number : self.number + 1] = of_producer[: self.producer.num_inputs]
        return [*inputs, *[of_producer[init] for init in self.kept], *of_consumer[first_init:]]

    def _has_other_uses(self, result: Value) -> bool:
        """Than the one that is fused."""
        is_fused = result is self.consumer.operands[self.number]
        return result.use_count > 1 if is_fused else result.is_used

    @staticmethod
    def of(consumer: linalg.Generic, number: int) -> Fusion | None:
        """None if the input of that number cannot be computed in place."""
        value = consumer.operands[number]
        producer = value.op
        if not isinstance(producer, linalg.Generic) or not producer.is_all_parallel or not _may_repeat(producer):
            return None
        written = producer.indexing_maps[producer.tied_operand(value)]
        if not is_permutation(written) or (from_result := inverted(written)) is None:
            return None
        fusion = Fusion(producer, consumer, number, composed(from_result, consumer.indexing_maps[number]))
        return fusion if fusion._is_sound() else None

    def _kept_inits(self) -> list[int]:
        """The numbers of the producer's inits that are read, give a loop its size, or whose results others use."""
        producer, consumer = self.producer, self.consumer
        others = without(consumer.indexing_maps, [self.number])
        kept: list[int] = []
        dropped: list[int] = []
        for init, result in zip(producer.init_span(), producer.results, strict=True):
            maps = without(producer.indexing_maps, [*dropped, init]) + others
            is_needed = self._has_other_uses(result) or producer.reads(init)
            if is_needed or not sizes_all_loops(maps, len(producer.iterator_types)):
                kept.append(init)
            else:
                dropped.append(init)
        return kept

    def _is_sound(self) -> bool:
        consumer = self.consumer
        if not consumer.is_all_parallel:
            # The size of a reduction must not come from an init that the fused op would write.
            fused = consumer.operands[self.number]
            maps = [
                map for map, value in zip(consumer.indexing_maps, consumer.operands, strict=True) if value is not fused
            ]
            maps += self.maps[self.number : self.number + self.producer.num_inputs]
            if len({loop for map in maps for loop in picked_dims(map)}) != len(consumer.iterator_types):
                return False
        if any([self._would_spoil(init) for init in self.kept]):
            return False
        return sizes_all_loops(self.maps, len(consumer.iterator_types))

    def _would_spoil(self, init: int) -> bool:
        """Whether keeping this init is wrong, because the consumer does not visit each of its elements just once."""
        producer = self.producer
        result = producer.tied_result(init)
        is_seen = self._has_other_uses(result)
        if is_seen and any([not self.consumer.is_before(user) for user in self._users_beside(result)]):
            return True
        visits = picked_dims(self.to_producer)
        if is_seen and len(set(visits)) != len(self.to_producer.results):
            return True
        return producer.reads(init) and len(set(visits)) != self.to_producer.num_dims

    def _users_beside(self, result: Value) -> list[Op]:
        """For each use but the fused one, the op around it in the consumer's block; the consumer if there is none."""
        block, fused = self.consumer.parent, (self.consumer, self.number)
        users = [use.op for use in result.uses if (use.op, use.index) != fused]
        return [next((op for op in (user, *user.ancestors()) if op.parent is block), self.consumer) for user in users]

    def apply(self, rw: Rewriter) -> linalg.Generic:
        """Replace both ops. The producer's body is taken over as it is, so a long chain fuses in linear time.

        A copy of a producer with assertions stays behind, since the consumer may not visit all its iterations.
        """
        producer, consumer = self.producer, self.consumer
        if not is_effect_free(producer):
            rw.move_before(producer).clone(producer)
        rw.build_at(consumer)
        operands = self._merged(producer.operands, consumer.operands)
        first_init = consumer.num_inputs - 1 + producer.num_inputs
        inputs, inits = operands[:first_init], operands[first_init:]
        indices = producer.index_ops()
        kept_results = [producer.tied_result(init) for init in self.kept]
        body, moved = self._merged_body()
        fused = rw.insert(linalg.Generic.build(inputs, inits, self.maps, consumer.iterator_types, Region(body)))
        self._renumber_indices(rw, fused, indices)
        rw.note_inserted(moved)
        rw.replace(consumer, fused.results[len(self.kept) :])
        for old, new in zip(kept_results, fused.results, strict=False):
            rw.replace_uses(old, new)
        rw.erase(producer)
        return fused

    def _merged_body(self) -> tuple[Block, Sequence[Op]]:
        """And the ops in it that were the consumer's."""
        producer, consumer, number = self.producer, self.consumer, self.number
        body, theirs = producer.body, consumer.body
        yielded = list(producer.yielded)
        first_init = producer.num_inputs
        moved = consumer.regions[0].walk()
        assert body.last is not None and theirs.last is not None
        body.last.erase()
        theirs.last.set_operands([*[yielded[init - first_init] for init in self.kept], *theirs.last.operands])
        body.take_ops(theirs)
        own, taken = list(body.args), []
        for position, arg in enumerate(theirs.args):
            taken.append(body.add_arg(arg.type, arg.loc))
            arg.replace_uses(yielded[consumer.operands[number].index] if position == number else taken[-1])
        body.args = self._merged(own, taken)
        return body, moved

    def _renumber_indices(self, rw: Rewriter, fused: linalg.Generic, indices: Sequence[linalg.Index]) -> None:
        """`indices` are the producer's."""
        if not indices:
            return
        with rw.excursion():
            rw.move_to_start(fused.body)
            point = [rw(linalg.Index(loop)) for loop in range(self.to_producer.num_dims)]
            for old in indices:
                rw.replace(old, affine.Apply(self.to_producer.with_results([self.to_producer.results[old.dim]]), point))


def elementwise_rules(control: Control = has_one_use) -> Rules:
    """Fusion where `control` allows it, and the rules that tidy the operands of what is fused."""
    rules = Rules()

    @rules.on(linalg.Generic)
    def fuse_producer(op: linalg.Generic, rw: Rewriter) -> bool:
        for number, value in enumerate(op.inputs):
            if isinstance(value.op, linalg.Generic) and control(op, value) and (fusion := Fusion.of(op, number)):
                fusion.apply(rw)
                return True
        return False

    return rules + constant_operands + unused_operands


def _transposed(constant: DenseAttr, type: TensorType, order: Sequence[int]) -> DenseAttr:
    """Dimension `i` of the result is dimension `order[i]` of the constant."""
    if constant.is_splat:
        return DenseAttr(type, constant.data)
    import numpy

    elements = numpy.frombuffer(constant.data, f"V{storage_bytes(type.element)}").reshape(constant.type.shape)
    return DenseAttr(type, elements.transpose(order).tobytes())


def constant_rules(control: Control = has_one_use) -> Rules:
    rules = Rules()

    @rules.on(linalg.Structured)
    def transpose_constant(op: linalg.Structured, rw: Rewriter) -> Op | None:
        constant = op.operands[0].const_attr if len(op.operands) == 2 else None
        if not isinstance(constant, DenseAttr) or len(op.results) != 1:
            return None
        type, maps = op.result.type, op.indexing_maps
        only_copies = op.body.first is op.body.last and op.yielded[0] is op.body.args[0]
        if not only_copies or not all(map(is_permutation, maps)):
            return None
        if not isinstance(type, TensorType) or not type.is_static or not isinstance(constant.type, TensorType):
            return None
        if not control(op, op.operands[0]):
            return None
        return arith.Constant(_transposed(constant, type, [maps[0].results.index(loop) for loop in maps[1].results]))

    return rules


def fusion_rules(control: Control = has_one_use) -> Rules:
    """All that `-linalg-fuse-elementwise-ops` applies."""
    rules = elementwise_rules(control) + expansion_rules(control)
    rules.add(tensor.ExpandShape, expand_before_collapse)
    rules.add(linalg.Generic, yield_of_operands)
    rules.extend(canonical_of(affine.Apply, tensor.ExpandShape, tensor.CollapseShape))
    return rules + static_shapes + constant_rules(control)


def linalg_fuse_elementwise_ops(root: Op) -> None:
    """Fuse each elementwise `linalg.generic` on tensors into its only user, and move reshapes out of the way.

        %0 = linalg.generic {...} ins(%a : ...) outs(%e : ...) { ... math.exp ... }
        %1 = linalg.generic {...} ins(%0, %b : ...) outs(%e : ...) { ... arith.addf ... }

    becomes

        %1 = linalg.generic {...} ins(%a, %b : ...) outs(%e : ...) { ... math.exp ... arith.addf ... }
    """
    apply_greedily(root, fusion_rules(), top_down=True)
