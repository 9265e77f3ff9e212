"""Functions on tensors, each with its arguments and with NumPy's answer."""

import re
from typing import NamedTuple

import numpy as np

ELEMENTS = {"float16": "f16", "float32": "f32", "float64": "f64", "bool": "i1", "complex64": "complex<f32>"}
ELEMENTS |= {f"int{width}": f"i{width}" for width in (8, 16, 32, 64)}
CONSTANTS = " ".join([f"%c{n} = arith.constant {n} : index" for n in range(9)])
CONSTANTS += " %zero = arith.constant 0.0 : f32 %one = arith.constant 1.0 : f32"
random = np.random.default_rng(0)


class Case(NamedTuple):
    text: str
    arguments: list
    expected: tuple


def numbers(*shape, dtype=np.float32):
    """Small and whole, so that sums are exact in any order."""
    return random.integers(-4, 5, shape).astype(dtype)


def type_of(array, is_dynamic=False):
    return (
        f"tensor<{''.join(['?x' if is_dynamic else f'{size}x' for size in array.shape])}{ELEMENTS[array.dtype.name]}>"
    )


def case(body, arguments, *expected, dynamic=False, before=""):
    """The arguments are `%a`, `%b`... of types `A`, `B`..., and the results `%r`, `%s`... of types `R`, `S`..."""
    expected = tuple(map(np.asarray, expected))
    given = {name: type_of(array, dynamic) for name, array in zip("abcd", arguments, strict=False)}
    found = {name: type_of(array, dynamic) for name, array in zip("rstu", expected, strict=False)}
    body = re.sub(r"\b[A-DR-U]\b", lambda name: (given | found)[name[0].lower()], body)
    results = ", ".join(found.values())
    text = f"""{before}
    func.func @f({", ".join([f"%{name}: {type}" for name, type in given.items()])}) -> ({results}) {{ {CONSTANTS}
      {body}
      return {", ".join([f"%{name}" for name in found])} : {results}
    }}"""
    return Case(text, arguments, expected)


def generic(loops, maps, ins, outs, body):
    """`loops` has a letter for each, in upper case for a reduction. The body's arguments are `%x0`, `%x1`..."""
    dims = ", ".join(loops.lower())
    indexing = ", ".join([f"affine_map<({dims}) -> ({each.strip()})>" for each in maps.split("|")])
    kinds = ", ".join(['"reduction"' if loop.isupper() else '"parallel"' for loop in loops])
    elements, code = body.split(":", 1)
    arguments = ", ".join([f"%x{number}: {type}" for number, type in enumerate(elements.split())])
    return f"""linalg.generic {{indexing_maps = [{indexing}], iterator_types = [{kinds}]}} {f"ins({ins})" * bool(ins)}
        outs({outs}) {{ ^bb0({arguments}): {code} }} -> ({outs.partition(":")[2]})"""


def replaced(array, key, part):
    array = array.copy()
    array[key] = part
    return array


def softmax(array, axis):
    powers = np.exp(array - array.max(axis, keepdims=True))
    return powers / powers.sum(axis, keepdims=True)


def recurrence(state, weights):
    start = state
    for _ in range(3):
        state = np.minimum(state @ weights + start, weights)
    return state


ADD = "f32 f32: %y = arith.addf %x0, %x1 : f32 linalg.yield %y : f32"
ARGMAX = """f32 f32 i64: %i = linalg.index 1 : index %n = arith.index_cast %i : index to i64
    %m = arith.maximumf %x0, %x1 : f32 %is = arith.cmpf ogt, %x0, %x1 : f32
    %at = arith.select %is, %n, %x2 : i64 linalg.yield %m, %at : f32, i64"""
m, row, wide, square = numbers(4, 6), numbers(6), numbers(40, 70), numbers(20, 20)
picks, waves = np.array([[3, 1], [0, 5], [2, 2]]), (m + 1j * m[::-1]).astype(np.complex64)
packed = np.pad(m, [(0, 2), (0, 2)], constant_values=1).reshape(2, 3, 2, 4).transpose(2, 0, 3, 1)
image, kernel = numbers(2, 3, 11, 11), numbers(9, 3, 3, 3)
windows = np.lib.stride_tricks.sliding_window_view(image, (5, 5), (2, 3))[:, :, ::2, ::2, ::2, ::2]
convolved = np.einsum("nchwyx,fcyx->nfhw", windows, kernel)

CASES = {
    "dim_and_rank": case(
        """%u = tensor.cast %a : A to tensor<*xf32> %n = tensor.rank %u : tensor<*xf32>
        %d = tensor.dim %u, %c1 : tensor<*xf32> %both = tensor.from_elements %n, %d : tensor<2xindex>
        %wide = arith.index_cast %both : tensor<2xindex> to tensor<2xi64>
        %r = tensor.cast %wide : tensor<2xi64> to R""",
        [m],
        [2, 6],
        dynamic=True,
    ),
    "bitcast": case("%r = tensor.bitcast %a : A to R", [m], m.view(np.int32)),
    "regroup": case(
        """%flat = tensor.collapse_shape %a [[0, 1]] : A into tensor<?xf32>
        %r = tensor.expand_shape %flat [[0, 1, 2]] output_shape [%c2, %c4, %c3] : tensor<?xf32> into R""",
        [m],
        m.reshape(2, 4, 3),
        dynamic=True,
    ),
    "reshape": case(
        """%shape = tensor.from_elements %c3, %c8 : tensor<2xindex>
        %r = tensor.reshape %a(%shape) : (A, tensor<2xindex>) -> R""",
        [m],
        m.reshape(3, 8),
        dynamic=True,
    ),
    "rank_0": case(
        """%x = tensor.extract %a[] : A %r = tensor.insert %one into %a[] : A %twice = arith.addf %a, %a : A
        %s = tensor.expand_shape %twice [] output_shape [1, 1] : A into S %t = tensor.splat %x : T""",
        [np.array(3, np.float32)],
        np.float32(1),
        np.float32([[6]]),
        np.float32([3, 3]),
    ),
    "concat": case(
        "%r = tensor.concat dim(1) %a, %b, %a : (A, B, A) -> R", [m, m[:, :0]], np.hstack([m, m]), dynamic=True
    ),
    "generate": case(
        """%r = tensor.generate %c6, %c4 { ^bb0(%i: index, %j: index):
          %x = tensor.extract %a[%j, %i] : A tensor.yield %x : f32 } : R""",
        [m],
        m.T,
        dynamic=True,
    ),
    "pad": case(
        """%r = tensor.pad %a low[1, %c0] high[%c2, 3] { ^bb0(%i: index, %j: index): tensor.yield %one : f32 } : A to R
        %s = tensor.pad %b low[2] high[0] { ^bb0(%i: index): %j = arith.subi %c2, %i : index
          %x = tensor.extract %b[%j] : B tensor.yield %x : f32 } : B to S""",
        [m, row],
        np.pad(m, [(1, 2), (0, 3)], constant_values=1),
        np.pad(row, (2, 0), "reflect"),
        dynamic=True,
    ),
    "slices": case(
        """%r = tensor.extract_slice %a[%c1, 1] [1, 3] [1, %c2] : A to R
        %s = tensor.insert_slice %r into %a[1, %c4] [3, 1] [1, 1] : R into A
        %back = arith.constant -2 : index %t = tensor.extract_slice %a[0, %c5] [4, 3] [1, %back] : A to T""",
        [m],
        m[1, 1::2],
        replaced(m, np.s_[1:, 4], m[1, 1::2]),
        m[:, ::-2],
    ),
    "gather_and_scatter": case(
        """%r = tensor.gather %a[%b] gather_dims([0, 1]) : (A, B) -> R
        %s = tensor.gather %a[%c] gather_dims([1]) : (A, C) -> S %minus = arith.negf %s : S
        %t = tensor.scatter %minus into %a[%c] scatter_dims([1]) unique : (S, A, C) -> A""",
        [m, picks, picks[:, 1:]],
        m[tuple(picks.T)],
        m.T[picks[:, 1], :, None],
        replaced(m, np.s_[:, picks[:, 1]], -m[:, picks[:, 1]]),
    ),
    "elementwise": case(
        """%s = arith.cmpf olt, %a, %b : A %e = math.absf %a : A %r = arith.select %s, %e, %b : S, A
        %t = arith.fptosi %r : A to T""",
        [m, m[::-1]],
        np.where(m < m[::-1], abs(m), m[::-1]),
        m < m[::-1],
        np.where(m < m[::-1], abs(m), m[::-1]).astype(np.int64),
        dynamic=True,
    ),
    "complex": case("%r = linalg.mul ins(%a, %a : A, A) outs(%a : A) -> A", [waves], waves * waves),
    "resource": case(
        "%w = arith.constant dense_resource<w> : A %r = arith.addf %a, %w : A",
        [row],
        row + m[0],
        before=f'{{-# dialect_resources: {{ builtin: {{ w: "0x04000000{m[0].tobytes().hex()}" }} }} #-}}',
    ),
    "globals": case(
        """%old = ml_program.global_load @sum : A %w = ml_program.global_load_const @w : A
        %r = arith.addf %old, %w : A ml_program.global_store @sum = %a : A
        %s = ml_program.global_load @sum : A %t = arith.negf %old : A""",
        [row],
        np.full(6, 5, np.float32),
        row,
        np.full(6, -2, np.float32),
        before="""ml_program.global private mutable @sum(dense<2.0> : tensor<6xf32>) : tensor<6xf32>
        ml_program.global private @w(dense<3.0> : tensor<6xf32>) : tensor<6xf32>
        ml_program.global private mutable @global_seed(dense<0> : tensor<i64>) : tensor<i64>""",
    ),
    "transfers": case(
        """%v = vector.transfer_read %a[%c3, %c4], %one {permutation_map = affine_map<(i, j) -> (j, i)>}
        : A, vector<3x2xf32>
        %r = vector.transfer_write %v, %a[%c2, %c0] : vector<3x2xf32>, A
        %mask = vector.create_mask %c2 : vector<4xi1> %ones = vector.broadcast %one : f32 to vector<4xf32>
        %s = vector.mask %mask { vector.transfer_write %ones, %b[%c1] : vector<4xf32>, B } : vector<4xi1> -> B
        %at = arith.constant dense<[7, 1, 99, 99]> : vector<4xi32>
        %g = vector.gather %a[%c0, %c0][%at], %mask, %ones : A, vector<4xi32>, vector<4xi1>, vector<4xf32>
        into vector<4xf32>
        %t = vector.transfer_write %g, %b[%c0] : vector<4xf32>, B""",
        [m, row],
        replaced(m, np.s_[2:, :2], [[m[3, 4], 1], [m[3, 5], 1]]),
        replaced(row, np.s_[1:3], 1),
        replaced(row, np.s_[:4], [m[1, 1], m[0, 1], 1, 1]),
    ),
    "forall": case(
        """%r = scf.forall (%i) in (4) shared_outs(%o = %a) -> A {
          %part = tensor.extract_slice %o[%i, 0] [1, 3] [1, 1] : A to tensor<3xf32>
          %new = arith.negf %part : tensor<3xf32>
          scf.forall.in_parallel { tensor.parallel_insert_slice %new into %o[%i, 0] [1, 3] [1, 1] : tensor<3xf32>
          into A }
        } %s = arith.addf %a, %a : A""",
        [m],
        replaced(m, np.s_[:, :3], -m[:, :3]),
        2 * m,
    ),
    "cumsum": case(
        """%r = scf.for %i = %c1 to %c6 step %c1 iter_args(%sums = %a) -> A {
          %j = arith.subi %i, %c1 : index %x = tensor.extract %sums[%j] : A %y = tensor.extract %sums[%i] : A
          %z = arith.addf %x, %y : f32 %new = tensor.insert %z into %sums[%i] : A scf.yield %new : A
        }""",
        [row],
        row.cumsum(),
    ),
    "old_values_stay": case(
        """%r, %s = scf.for %i = %c0 to %c3 step %c1 iter_args(%now = %a, %before = %a) -> (A, A) {
          %new = tensor.insert %one into %now[%i] : A scf.yield %new, %now : A, A
        } %t = tensor.insert %zero into %r[%c0] : A %u = tensor.insert %zero into %t[%c1] : A""",
        [row],
        replaced(row, np.s_[:3], 1),
        replaced(row, np.s_[:2], 1),
        replaced(row, np.s_[:3], [0, 1, 1]),
        replaced(row, np.s_[:3], [0, 0, 1]),
    ),
    "recurrence": case(
        """%r = scf.for %i = %c0 to %c3 step %c1 iter_args(%h = %a) -> A {
          %x = linalg.matmul ins(%h, %b : A, B) outs(%a : A) -> A %next = arith.minimumf %x, %b : A scf.yield %next : A
        }""",
        [square, square.T],
        recurrence(square, square.T),
    ),
    "softmax": case(
        "%r = linalg.softmax dimension(0) ins(%a : A) outs(%a : A) -> A", [wide], softmax(wide, 0), dynamic=True
    ),
    "pack": case(
        """%e = tensor.empty() : R
        %r = linalg.pack %a padding_value(%one : f32) outer_dims_perm = [1, 0] inner_dims_pos = [1, 0]
            inner_tiles = [4, 3] into %e : A -> R %zeros = tensor.splat %zero : A
        %s = linalg.unpack %b outer_dims_perm = [1, 0] inner_dims_pos = [1, 0] inner_tiles = [4, 3]
        into %zeros : B -> A""",
        [m, packed],
        packed,
        m,
    ),
    "primitives": case(
        """%e = tensor.empty() : R %r = linalg.transpose ins(%a : A) outs(%e : R) permutation = [1, 0]
        %z = arith.constant dense<0.0> : S %s = linalg.reduce { arith.addf } ins(%a : A) outs(%z : S) dimensions = [0]
        %all = linalg.broadcast ins(%s : S) outs(%a : A) dimensions = [0]
        %t = linalg.map { arith.subf } ins(%all, %a : A, A) outs(%a : A)""",
        [wide],
        wide.T,
        wide.sum(0),
        wide.sum(0) - wide,
    ),
    "sum_to_rank_0": case(
        "%z = tensor.splat %one : R %r = " + generic("IJ", "i, j |", "%a : A", "%z : R", ADD),
        [wide],
        wide.sum() + np.float32(1),
    ),
    "spread_results": case(
        "%ones = tensor.splat %one : R %r = " + generic("ij", "i, j | 7 * i + j + 2", "%a : A", "%ones : R", ADD),
        [m],
        np.append([0, 0], np.pad(m, [(0, 0), (0, 1)])).astype(np.float32) + 1,
    ),
    "only_an_assertion": case(
        """%r = tensor.splat %one : R
        %at = tensor.generate { ^bb0(%i: index): tensor.yield %i : index } : tensor<6xindex>
        linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
          ins(%at : tensor<6xindex>) { ^bb0(%i: index):
          %fits = arith.cmpi ult, %i, %c6 : index cf.assert %fits, "too far" linalg.yield }""",
        [row],
        np.ones_like(row),
    ),
    "last_of_no_terms": case(
        "%r = " + generic("iJ", "i, j | i", "%a : A", "%b : B", "f32 f32: linalg.yield %x0 : f32"),
        [m[:, :0], m[:, 0]],
        m[:, 0],
        dynamic=True,
    ),
    "diagonal": case(
        "%r = " + generic("i", "i | i, i", "%a : A", "%b : B", ADD), [square[0], square], square + np.diag(square[0])
    ),
    "argmax": case(
        "%r, %s = " + generic("iJ", "i, j | i | i", "%a : A", "%b, %c : B, C", ARGMAX),
        [wide, np.full(40, -np.inf, np.float32), np.zeros(40, np.int64)],
        wide.max(1),
        wide.argmax(1),
    ),
    "embedding": case(
        "%e = tensor.empty() : R %r = "
        + generic(
            "ijk",
            "i, j | i, j, k",
            "%b : B",
            "%e : R",
            """i64 f32: %i = arith.index_cast %x0 : i64 to index %k = linalg.index 2 : index
            %fits = arith.cmpi ult, %i, %c6 : index cf.assert %fits, "no such row"
            %y = tensor.extract %a[%i, %k] : A linalg.yield %y : f32""",
        ),
        [m.T, picks],
        m.T[picks],
    ),
    "branch_in_a_body": case(
        "%r = "
        + generic(
            "ij",
            "i, j",
            "",
            "%a : A",
            """f32: %j = linalg.index 1 : index %fits = arith.cmpi ult, %j, %c4 : index
            %y = scf.if %fits -> f32 { %x = tensor.extract %a[%j, %c0] : A scf.yield %x : f32 }
            else { scf.yield %x0 : f32 }
            linalg.yield %y : f32""",
        ),
        [m],
        replaced(m, np.s_[:, :4], m[:, 0]),
    ),
    "call_in_a_body": case(
        "%r = "
        + generic("ij", "i, j", "", "%a : A", "f32: %y = func.call @g(%x0) : (f32) -> f32 linalg.yield %y : f32"),
        [m],
        -m,
        before="func.func private @g(%x: f32) -> f32 { %y = arith.negf %x : f32 return %y : f32 }",
    ),
    "convolution": case(
        """%z = arith.constant dense<0.0> : R %r = linalg.conv_2d_nchw_fchw
            {strides = dense<2> : tensor<2xi64>, dilations = dense<2> : tensor<2xi64>}
            ins(%a, %b : A, B) outs(%z : R) -> R""",
        [image, kernel],
        convolved,
    ),
    "widening_matmul": case(
        """%z = arith.constant dense<0> : R %e = tensor.empty() : tensor<70x40xi8>
        %turned = linalg.transpose ins(%a : A) outs(%e : tensor<70x40xi8>) permutation = [1, 0]
        %r = linalg.matmul ins(%turned, %a : tensor<70x40xi8>, A) outs(%z : R) -> R""",
        [30 * wide.astype(np.int8)],
        (900 * wide.T @ wide).astype(np.int32),
    ),
    "no_elements": case(
        "%r = linalg.matmul ins(%a, %b : A, B) outs(%c : C) -> C %s = arith.negf %a : A",
        [m[:, :0], m[:0], m],
        m,
        m[:, :0],
        dynamic=True,
    ),
    "results_that_are_arguments": case(
        """%r = tensor.cast %a : A to A %s = tensor.extract_slice %a[1] [2] [2] : A to S
        %t = arith.constant dense<1.0> : T""",
        [row],
        row,
        row[1:4:2],
        np.ones(2, np.float32),
    ),
    "buffers": case(
        """%m = bufferization.to_buffer %a read_only : A to memref<6xf32, strided<[?], offset: ?>>
        %own = memref.alloc() : memref<6xf32>
        memref.copy %m, %own : memref<6xf32, strided<[?], offset: ?>> to memref<6xf32>
        %seen = bufferization.to_tensor %own restrict : memref<6xf32> to A %r = arith.negf %seen : A
        %other = memref.alloc() : memref<6xf32>
        bufferization.materialize_in_destination %r in writable %other : (A, memref<6xf32>) -> ()
        %x = memref.load %other[%c1] : memref<6xf32> %new = bufferization.alloc_tensor() copy(%a) : A
        %s = tensor.insert %x into %new[%c0] : A memref.dealloc %own : memref<6xf32>
        memref.dealloc %other : memref<6xf32>""",
        [row],
        -row,
        replaced(row, 0, -row[1]),
    ),
}
