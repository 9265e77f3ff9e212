"""Seeded transform scripts for any program that has structured ops on tensors.

A step that does not apply is passed over, and must then have left the program right.
"""

import itertools
import random

from random_linalg import random_op

import gpuopt
from gpuopt.dialects import linalg
from gpuopt.dialects.vector.maps import picked_dims
from gpuopt.ir import DYNAMIC

SIZES = 1, 2, 2, 3, 4, 4, 5, 8
TENSOR_PATTERNS = """canonicalization linalg.tiling_canonicalization linalg.fold_unit_extent_dims_via_reshapes
    linalg.fold_unit_extent_dims_via_slices linalg.decompose_pad linalg.pad_vectorization linalg.decompose_pack_unpack
    linalg.erase_unnecessary_inputs linalg.fold_add_into_dest tensor.fold_into_pack_and_unpack
    tensor.fold_tensor_subset_ops"""
VECTOR_PATTERNS = """lower_masked_transfers transfer_permutation_patterns reduction_to_contract sink_ops
    cast_away_vector_leading_one_dim drop_unit_dims_with_shape_cast fold_arith_extension lower_multi_reduction
    lower_contraction lower_outerproduct elementwise_to_vector lower_masks"""
BUFFER_PATTERNS = """vector.rank_reducing_subview_patterns vector.drop_inner_most_unit_dims_from_xfer_ops
    vector.split_transfer_full_partial vector.lower_transfer vector.sink_mem_ops
    memref.extract_address_computations"""

_LOWERED = {
    "pack": "tensor.pad tensor.expand_shape linalg.transpose",
    "unpack": "tensor.empty linalg.transpose tensor.collapse_shape tensor.extract_slice",
}


class _Script:
    def __init__(self, choose):
        self.choose, self.lines, self.count = choose, [], 0

    def add(self, text, results=1):
        """Gives the handles."""
        names = [f"%h{self.count + number}" for number in range(results)]
        self.count += results
        types = "(!op) -> !op" if results == 1 else f"(!op) -> ({', '.join(['!op'] * results)})"
        self.lines.append(f"{', '.join(names)} = transform.{text} : {types}")
        return names

    def match(self, what):
        return self.add(f"structured.match {what} in %root")[0]

    def maybe(self, chance):
        return self.choose.random() < chance

    def tile(self, handle, kinds, extents):
        """Gives the tile, its loops, and the bounds of its sizes."""
        how = self.choose.choice(["tile_using_for", "tile_using_for", "fuse", "tile_using_forall"])
        may_cut = [kind == "parallel" or how != "tile_using_forall" for kind in kinds]
        sizes = [
            self.choose.choice(SIZES) if cut and (extent == DYNAMIC or self.maybe(0.7)) else 0
            for cut, extent in zip(may_cut, extents, strict=True)
        ]
        if not any(sizes):
            return handle, [], extents
        count = 1 if how == "tile_using_forall" else sum(map(bool, sizes))
        tile, *loops = self.add(f"structured.{how} {handle} tile_sizes {sizes}", 1 + count)
        bounds = [
            size if size and (extent == DYNAMIC or size < extent) else extent
            for size, extent in zip(sizes, extents, strict=True)
        ]
        return tile, loops, bounds

    def pad(self, handle, op, loops, extents):
        multiples = [self.choose.choice([1, 1, 2, 4]) for _ in extents]
        rounded = [
            size if size == DYNAMIC else -(-size // by) * by for size, by in zip(extents, multiples, strict=True)
        ]
        if self.maybe(0.3):
            return self.add(
                f"structured.pad_tiling_interface {handle} to padding_sizes {multiples} pad_to_multiple_of", 2
            )[0], rounded
        back = self.choose.choice(["none", "linalg.copy", "bufferization.materialize_in_destination"])
        nofold = [int(self.maybe(0.3)) for _ in op.operands]
        options = f'padding_dimensions = {list(range(len(extents)))}, nofold_flags = {nofold}, copy_back_op = "{back}"'
        padded = self.add(f"structured.pad {handle} pad_to_multiple_of {multiples} {{{options}}}", 3)[0]
        if loops and self.maybe(0.5):
            self.lines.append(f"transform.apply_licm to {loops[-1]} : !op")
            (pad,) = self.add(f"get_producer_of_operand {padded}[{self.choose.randrange(len(op.operands))}]")
            self.add(f"structured.hoist_pad {pad} by {self.choose.randint(1, len(loops))} loops")
        return padded, rounded

    def vectorize(self, handle, extents):
        sizes = [16 if size == DYNAMIC else size + self.choose.choice([0, 0, 1, 3]) for size in extents]
        options = "vectorize_nd_extract" + (", create_named_contraction" if self.maybe(0.3) else "")
        if DYNAMIC not in extents:
            self.lines.append(f"transform.structured.vectorize {handle} vector_sizes {sizes} {{{options}}} : !op")

    def reshape(self, handle, op, extents):
        """One of the rewrites that give the op other loops."""
        order, sizes = (
            self.choose.sample(range(len(extents)), len(extents)),
            self.choose.choices([0, *SIZES], k=len(extents)),
        )
        steps = [
            (f"pack {handle} packed_sizes = {sizes}", 1),
            (f"pack_greedily {handle} matmul_packed_sizes = [2, 4, 3] matmul_inner_dims_order = [2, 0, 1]", 1),
            (f"flatten_elementwise {handle}", 1),
        ]
        if "reduction" in op.iterator_types:
            option = self.choose.choice(["", ", inner_parallel", ", use_scaling_algorithm"])
            steps += [(f"split_reduction {handle} {{split_factor = {self.choose.choice([2, 3])}{option}}}", 4)] * 2
        if isinstance(op, linalg.Convolution):
            steps += [(f"convert_conv2d_to_img2col {handle}", 2), (f"decompose {handle}", 1)]
        if self.maybe(0.2):
            (generic,) = self.add(f"structured.generalize {handle}")
            self.add(f"structured.interchange {generic} iterator_interchange = {order}")
        else:
            text, results = self.choose.choice(steps)
            self.add(f"structured.{text}", results)

    def schedule(self, op, tag):
        handle, loops, extents = self.match(f"attributes {{{tag}}}"), [], list(op.static_loop_ranges)
        for _ in range(self.choose.choice([0, 1, 1, 1, 2])):
            handle, more, extents = self.tile(handle, op.iterator_types, extents)
            loops = more or loops
        if self.maybe(0.25):
            return self.reshape(handle, op, extents)
        if self.maybe(0.45):
            handle, extents = self.pad(handle, op, loops, extents)
        return self.vectorize(handle, extents) if self.maybe(0.7) else None

    def patterns(self, names):
        chosen = " ".join(
            [f"transform.apply_patterns.{name}" for name in self.choose.sample(names, self.choose.randint(1, 3))]
        )
        functions = self.match('ops{["func.func"]}')
        self.lines.append(f"transform.apply_patterns to {functions} {{ {chosen} }} : !op")

    def finish(self):
        functions = 'ops{["func.func"]}'
        if self.maybe(0.5):
            self.patterns(TENSOR_PATTERNS.split())
        for name, results in _LOWERED.items():
            given, types = f'!transform.op<"linalg.{name}">', [f'!transform.op<"{each}">' for each in results.split()]
            self.lines += [
                f'%{name} = transform.structured.match ops{{["linalg.{name}"]}} in %root : (!op) -> {given}',
                f"transform.structured.lower_{name} %{name} : ({given}) -> ({', '.join(types)})",
            ]
        if self.maybe(0.3):
            self.add(f"structured.vectorize_children_and_apply_patterns {self.match(functions)} {{vectorize_padding}}")
        for _ in range(self.choose.choice([0, 1, 2])):
            self.patterns([f"vector.{name}" for name in VECTOR_PATTERNS.split()])

    def on_buffers(self):
        if self.maybe(0.5):
            self.add(f"structured.promote {self.match('interface{LinalgOp}')}")
        self.patterns(["canonicalization", "vector.lower_masked_transfers", "memref.fold_memref_alias_ops"])
        functions = self.match('ops{["func.func"]}')
        self.add(f"structured.hoist_redundant_vector_transfers {functions}")
        self.patterns(BUFFER_PATTERNS.split())

    def text(self):
        body = "\n".join(self.lines)
        return f"""!op = !transform.any_op
module attributes {{transform.with_named_sequence}} {{
transform.named_sequence @__transform_main(%module: !op) {{
transform.sequence %module : !op failures(suppress) {{
^bb0(%root: !op):
{body}
}}
transform.yield }} }}"""


def scheduled(text, seed):
    """The program with a script, and a script for it once it has been bufferized."""
    choose, module = random.Random(seed), gpuopt.parse(text)
    script, later = _Script(choose), _Script(choose)
    ops = [op for op in module.walk() if isinstance(op, linalg.Structured) and op.iterator_types]
    chosen = choose.sample(ops, min(len(ops), choose.randint(1, 4)))
    # Consumers come first, so that there are producers to fuse.
    for number, op in enumerate([op for op in reversed(ops) if op in chosen]):
        op.set_attrs({f"step{number}": gpuopt.parse_attribute("unit")})
        script.schedule(op, f"step{number}")
    script.finish()
    later.on_buffers()
    return with_script(module, script.text()), later.text()


def with_script(module, script):
    """As one text. The script stands beside the functions."""
    return f"{gpuopt.to_text(module)}\n{script}"


def small_op(seed):
    """Like `random_op`, for one whose iterations are few, and whose parallel loops really are."""
    for attempt in itertools.count(seed * 1000):
        text, arguments = random_op(attempt)
        op = gpuopt.parse(text).find(linalg.Generic)[0]
        written = [sorted(picked_dims(op.indexing_maps[number])) for number in op.init_span()]
        if all([0 < each.size < 600 for each in arguments]) and written == [op.loops_of("parallel")] * len(written):
            return text, arguments
