"""PyTorch's layers in the ops that torch-mlir writes for them. Each also works out its result with NumPy."""

import math
import re
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from tensor_cases import ELEMENTS, Case, generic

BATCH = 7  # in a dynamic model, each size that is a multiple of this is `?`
LOOPS = "abcdefgh"


class Tensor(NamedTuple):
    name: str
    array: np.ndarray

    @property
    def shape(self):
        return self.array.shape

    @property
    def element(self):
        return ELEMENTS[self.array.dtype.name]


class Export:
    """A function that is being written. In a body, `E` is the type of the first input's elements."""

    def __init__(self, is_dynamic):
        self.is_dynamic, self.random = is_dynamic, np.random.default_rng(0)
        self.lines, self.resources, self.inputs = [], [], []

    def case(self, *results):
        head = f"({self.declared(self.inputs)}) -> ({self.types(results)})"
        lines = "\n".join([*self.lines, f"return {self.listed(results)}"])
        resources = f"{{-# dialect_resources: {{ builtin: {{ {', '.join(self.resources)} }} }} #-}}"
        text = f"func.func @f{head} {{\n{lines}\n}}\n{resources}"
        return Case(text, [each.array for each in self.inputs], tuple([each.array for each in results]))

    # Text.

    def is_unknown(self, size):
        return self.is_dynamic and size % BATCH == 0

    def type(self, array):
        sizes = ["?x" if self.is_unknown(size) else f"{size}x" for size in array.shape]
        return f"tensor<{''.join(sizes)}{ELEMENTS[array.dtype.name]}>"

    def types(self, tensors):
        return ", ".join([self.type(each.array) for each in tensors])

    def listed(self, tensors):
        return f"{', '.join([each.name for each in tensors])} : {self.types(tensors)}" if tensors else ""

    def declared(self, tensors):
        return ", ".join([self.listed([each]) for each in tensors])

    def value(self, text):
        self.lines.append(f"%v{len(self.lines)} = {text}")
        return f"%v{len(self.lines) - 1}"

    def tensor(self, text, array):
        return Tensor(self.value(re.sub(r"\bR\b", self.type(array), text)), array)

    def number(self, value, element):
        if element.startswith("f"):
            value = "0xFF800000" if value == -math.inf else f"{value:e}"
        return self.value(f"arith.constant {value} : {element}")

    def dim(self, x, axis):
        return self.value(f"tensor.dim {x.name}, {self.number(axis, 'index')} : {self.type(x.array)}")

    def size(self, size, near=()):
        """Of an operand that has it, or else from the batch's."""
        if not self.is_unknown(size):
            return str(size)
        if holders := [each for each in near if size in each.shape]:
            return self.dim(holders[0], holders[0].shape.index(size))
        return self.value(f"arith.muli {self.dim(self.inputs[0], 0)}, {self.number(size // BATCH, 'index')} : index")

    # Tensors.

    def input(self, *shape, below=None):
        array = self.random.integers(0, below, shape) if below else self.random.standard_normal(shape, np.float32)
        self.inputs.append(Tensor(f"%arg{len(self.inputs)}", array))
        return self.inputs[-1]

    def weight(self, *shape, least=-0.3):
        array, name = self.random.uniform(least, least + 0.6, shape).astype(np.float32), f"w{len(self.resources)}"
        self.resources.append(f'{name}: "0x04000000{array.tobytes().hex()}"')
        return self.tensor(f"arith.constant dense_resource<{name}> : R", array)

    def empty(self, like, near=()):
        sizes = [self.size(size, near) for size in like.shape if self.is_unknown(size)]
        return self.tensor(f"tensor.empty({', '.join(sizes)}) : R", like)

    def full(self, like, value, near=()):
        empty = self.empty(like, near)
        scalar = f"{self.number(value, empty.element)} : {empty.element}"
        return self.tensor(f"linalg.fill ins({scalar}) outs({self.listed([empty])}) -> R", np.full_like(like, value))

    def named(self, name, inputs, init, array):
        return self.tensor(f"linalg.{name} ins({self.listed(inputs)}) outs({self.listed([init])}) -> R", array)

    def map(self, code, array, *inputs):
        """`code` makes `%y`; with none it copies. The inputs are broadcast, after a check of their dynamic sizes."""
        loops, empty = LOOPS[: array.ndim], self.empty(array, inputs)
        maps = []
        for each in inputs:
            pairs = zip(loops[::-1], each.shape[::-1], array.shape[::-1], strict=False)
            maps.append(", ".join([loop if size == whole else "0" for loop, size, whole in pairs][::-1]))
            if each is not inputs[0] and each.array.ndim == array.ndim and self.is_unknown(each.shape[0]):
                same = self.value(f"arith.cmpi eq, {self.dim(empty, 0)}, {self.dim(each, 0)} : index")
                self.lines.append(f'cf.assert {same}, "mismatched size for broadcast"')
        elements = " ".join([each.element for each in (*inputs, empty)])
        body = re.sub(
            r"\bE\b",
            elements.split()[0],
            f"{elements}: {code} linalg.yield {'%y' if code else '%x0'} : {empty.element}",
        )
        maps = " | ".join([*maps, ", ".join(loops)])
        return self.tensor(generic(loops, maps, self.listed(inputs), self.listed([empty]), body), array)

    def binary(self, name, x, y):
        function = {"addf": np.add, "subf": np.subtract, "mulf": np.multiply, "divf": np.divide}[name]
        return self.map(f"%y = arith.{name} %x0, %x1 : E", function(x.array, y.array), x, y)

    def scaled(self, x, factor):
        code = f"%k = arith.constant {factor:e} : E %y = arith.mulf %x0, %k : E"
        return self.map(code, x.array * x.array.dtype.type(factor), x)

    def to(self, x, dtype):
        name = "extf" if np.dtype(dtype).itemsize > x.array.itemsize else "truncf"
        return self.map(f"%y = arith.{name} %x0 : E to {ELEMENTS[np.dtype(dtype).name]}", x.array.astype(dtype), x)

    # Shapes.

    def permute(self, x, *order):
        empty = self.empty(x.array.transpose(order), [x])
        text = f"linalg.transpose ins({self.listed([x])}) outs({self.listed([empty])}) permutation = {list(order)}"
        return self.tensor(text, empty.array)

    def collapse(self, x, groups):
        array = x.array.reshape([math.prod([x.shape[axis] for axis in group]) for group in groups])
        return self.tensor(f"tensor.collapse_shape {x.name} {groups} : {self.type(x.array)} into R", array)

    def expand(self, x, groups, *shape):
        sizes = f"output_shape [{', '.join([self.size(size, [x]) for size in shape])}]"
        text = f"tensor.expand_shape {x.name} {groups} {sizes} : {self.type(x.array)} into R"
        return self.tensor(text, x.array.reshape(shape))

    def view(self, x, *shape):
        sizes = [self.size(size, [x]) for size in shape]
        sizes = [
            self.value(f"arith.index_cast {s} : index to i64") if "%" in s else self.number(s, "i64") for s in sizes
        ]
        listed = self.value(f"tensor.from_elements {', '.join(sizes)} : tensor<{len(shape)}xi64>")
        text = f"tensor.reshape {x.name}({listed}) : ({self.type(x.array)}, tensor<{len(shape)}xi64>) -> R"
        return self.tensor(text, x.array.reshape(shape))

    def slice(self, x, axis, start, stop, step=1):
        array = x.array.take(range(start, stop, step), axis)
        offsets, strides = (
            [n if each == axis else other for each in range(array.ndim)] for n, other in ((start, 0), (step, 1))
        )
        sizes = ", ".join([self.size(size, [x]) for size in array.shape])
        return self.tensor(
            f"tensor.extract_slice {x.name}{offsets} [{sizes}] {strides} : {self.type(x.array)} to R", array
        )

    def cat(self, axis, *parts):
        text = f"tensor.concat dim({axis}) {', '.join([each.name for each in parts])} : ({self.types(parts)}) -> R"
        return self.tensor(text, np.concatenate([each.array for each in parts], axis))

    def pad(self, x, width, value=0.0):
        widths, scalar = [0, 0, width, width], self.number(value, "f32")
        body = f"^bb0(%i: index, %j: index, %k: index, %l: index): tensor.yield {scalar} : f32"
        text = f"tensor.pad {x.name} low{widths} high{widths} {{ {body} }} : {self.type(x.array)} to R"
        return self.tensor(text, np.pad(x.array, list(zip(widths, widths, strict=True)), constant_values=value))

    def upsample(self, x):
        indices = " ".join([f"%i{loop} = linalg.index {loop} : index" for loop in range(4)])
        code = f"""{indices} %two = arith.constant 2 : index
            %h = arith.floordivsi %i2, %two : index %w = arith.floordivsi %i3, %two : index
            %y = tensor.extract {x.name}[%i0, %i1, %h, %w] : {self.type(x.array)}"""
        return self.map(code, x.array.repeat(2, 2).repeat(2, 3))

    # Reductions, which keep their dimensions.

    def _reduce(self, x, axes, inits, body):
        loops = "".join([loop.upper() if axis in axes else loop for axis, loop in enumerate(LOOPS[: x.array.ndim])])
        kept = ", ".join(["0" if loop.isupper() else loop for loop in loops])
        maps = " | ".join([", ".join(loops.lower()), *[kept] * len(inits)])
        return generic(loops, maps, self.listed([x]), self.listed(inits), body.replace("E", x.element))

    def sum(self, x, *axes):
        array, body = x.array.sum(axes, keepdims=True), "E E: %y = arith.addf %x0, %x1 : E linalg.yield %y : E"
        return self.tensor(self._reduce(x, axes, [self.full(array, 0, [x])], body), array)

    def mean(self, x, *axes):
        return self.scaled(self.sum(x, *axes), 1 / math.prod([x.shape[axis] for axis in axes]))

    def max(self, x, axis):
        """The greatest elements, and where they are."""
        arrays = x.array.max(axis, keepdims=True), x.array.argmax(axis, keepdims=True)
        body = f"""E E i64: %i = linalg.index {axis} : index %n = arith.index_cast %i : index to i64
            %y = arith.maximumf %x0, %x1 : E %more = arith.cmpf ogt, %x0, %x1 : E
            %z = arith.select %more, %n, %x2 : i64 linalg.yield %y, %z : E, i64"""
        inits = [self.full(arrays[0], -math.inf, [x]), self.full(arrays[1], 0, [x])]
        text, name = self._reduce(x, [axis], inits, body), f"%v{len(self.lines)}"
        self.lines.append(f"{name}:2 = {text}")
        return [Tensor(f"{name}#{number}", array) for number, array in enumerate(arrays)]

    # Activations and normalization.

    def relu(self, x):
        code = "%k = arith.constant 0.0 : E %c = arith.cmpf ugt, %x0, %k : E %y = arith.select %c, %x0, %k : E"
        return self.map(code, np.maximum(x.array, 0), x)

    def tanh(self, x):
        return self.map("%y = math.tanh %x0 : E", np.tanh(x.array), x)

    def sigmoid(self, x):
        code = """%k = arith.constant 1.0 : E %n = arith.negf %x0 : E %e = math.exp %n : E
            %d = arith.addf %e, %k : E %y = arith.divf %k, %d : E"""
        return self.map(code, 1 / (1 + np.exp(-x.array)), x)

    def gelu(self, x):
        code = """%k = arith.constant 1.0 : E %half = arith.constant 0.5 : E %root = arith.constant 1.41421354 : E
            %q = arith.divf %x0, %root : E %e = math.erf %q : E %s = arith.addf %e, %k : E
            %h = arith.mulf %s, %half : E %y = arith.mulf %x0, %h : E"""
        return self.map(code, x.array * (1 + np.vectorize(math.erf, "f")(x.array / math.sqrt(2))) / 2, x)

    def softmax(self, x):
        last = x.array.ndim - 1
        shifted = self.binary("subf", x, self.max(x, last)[0])
        powers = self.map("%y = math.exp %x0 : E", np.exp(shifted.array), shifted)
        return self.binary("divf", powers, self.sum(powers, last))

    def _normalized(self, x, mean, variance, shape):
        code = """%wide = arith.constant 1.0e-5 : f64 %k = arith.truncf %wide : f64 to E
            %s = arith.addf %x0, %k : E %y = math.rsqrt %s : E"""
        factor = self.map(code, 1 / np.sqrt(variance.array + 1e-5), variance)
        x = self.binary("mulf", self.binary("subf", x, mean), factor)
        return self.binary("addf", self.binary("mulf", x, self.weight(*shape, least=0.7)), self.weight(*shape))

    def batch_norm(self, x):
        channels, groups = x.shape[1], [[0, 1, 2]]
        mean, variance = (self.expand(self.weight(channels, least=n), groups, channels, 1, 1) for n in (-0.3, 0.7))
        return self._normalized(x, mean, variance, mean.shape)

    def layer_norm(self, x):
        """The variance is worked out in `f64`."""
        last, wide = x.array.ndim - 1, self.to(x, np.float64)
        centred = self.binary("subf", wide, self.mean(wide, last))
        squares = self.map("%k = arith.constant 2 : i64 %y = math.fpowi %x0, %k : E, i64", centred.array**2, centred)
        return self._normalized(x, self.mean(x, last), self.to(self.mean(squares, last), np.float32), x.shape[-1:])

    # Products and windows.

    def matmul(self, x, y):
        array = x.array @ y.array
        return self.named("matmul" if array.ndim == 2 else "batch_matmul", [x, y], self.full(array, 0, [x]), array)

    def linear(self, x, features):
        weights = self.permute(self.weight(features, x.shape[-1]), 1, 0)
        if x.array.ndim == 3:
            weights = self.map("", np.stack([weights.array] * x.shape[0]), weights)
        return self.binary("addf", self.matmul(x, weights), self.weight(features))

    def _windowed(self, name, stride, inputs, init, array):
        steps = f"{{dilations = dense<1> : vector<2xi64>, strides = dense<{stride}> : vector<2xi64>}}"
        return self.named(f"{name} {steps}", inputs, init, array)

    def _biased(self, like, x):
        bias, empty = self.weight(like.shape[1]), self.empty(like, [x])
        text = f"linalg.broadcast ins({self.listed([bias])}) outs({self.listed([empty])}) dimensions = [0, 2, 3]"
        return self.tensor(text, np.zeros_like(like) + bias.array[:, None, None])

    def conv(self, x, filters, side=3, stride=1, groups=1):
        x, (batch, channels, *_) = self.pad(x, side // 2) if side > 1 else x, x.shape
        weights, windows = self.weight(filters, channels // groups, side, side), _windows(x, side, stride)
        grouped = windows.reshape(batch, groups, -1, *windows.shape[2:])
        sums = np.einsum("ngchwyx,gfcyx->ngfhw", grouped, weights.array.reshape(groups, -1, *weights.shape[1:]))
        init = self._biased(sums.reshape(batch, filters, *sums.shape[3:]), x)
        array = init.array + sums.reshape(init.shape)
        if groups == 1:
            return self._windowed("conv_2d_nchw_fchw", stride, [x, weights], init, array)
        if groups == channels:
            inputs = [x, self.collapse(weights, [[0, 1], [2], [3]])]
            return self._windowed("depthwise_conv_2d_nchw_chw", stride, inputs, init, array)
        split = [[0], [1, 2], [3], [4]]
        x, init = (
            self.expand(each, split, batch, groups, each.shape[1] // groups, *each.shape[2:]) for each in (x, init)
        )
        weights = self.expand(weights, [[0, 1], [2], [3], [4]], groups, filters // groups, *weights.shape[1:])
        return self.collapse(
            self._windowed("conv_2d_ngchw_gfchw", stride, [x, weights], init, array.reshape(init.shape)), split
        )

    def pool(self, x, kind, side, stride):
        array, window = getattr(np, kind)(_windows(x, side, stride), (4, 5)), self.empty(np.zeros((side, side), "f"))
        init = self.full(array, -math.inf if kind == "max" else 0, [x])
        return self._windowed(f"pooling_nchw_{kind}", stride, [x, window], init, array)

    def embedding(self, tokens, count, features):
        table = self.weight(count, features)
        code = f"""%row = arith.index_cast %x0 : i64 to index %column = linalg.index 2 : index
            %count = arith.constant {count} : index %k = arith.constant 0 : i64
            %below = arith.cmpi slt, %row, %count : index cf.assert %below, "index must be smaller than dim size"
            %above = arith.cmpi sge, %x0, %k : i64 cf.assert %above, "index must be larger or equal to 0"
            %y = tensor.extract {table.name}[%row, %column] : {self.type(table.array)}"""
        return self.map(code, table.array[tokens.array], self.expand(tokens, [[0], [1, 2]], *tokens.shape, 1))

    def attention(self, x, heads):
        """Causal, with one projection that is cut in three."""
        (batch, length, features), merged = x.shape, [[0, 1], [2], [3]]
        projected, split = self.linear(x, 3 * features), (batch, length, heads, features // heads)
        parts = [self.slice(projected, 2, start, start + features) for start in range(0, 3 * features, features)]
        queries, keys, values = (
            self.collapse(self.permute(self.expand(part, [[0], [1], [2, 3]], *split), 0, 2, 1, 3), merged)
            for part in parts
        )
        scores = self.scaled(self.matmul(queries, self.permute(keys, 0, 2, 1)), split[-1] ** -0.5)
        code = "%i = linalg.index 0 : index %j = linalg.index 1 : index %y = arith.cmpi sle, %j, %i : index"
        mask = self.map(code, np.tri(length, dtype=bool))
        code = "%k = arith.constant 0xFF800000 : E %y = arith.select %x1, %x0, %k : E"
        scores = self.map(code, np.where(mask.array, scores.array, -np.inf), scores, mask)
        mixed = self.expand(self.matmul(self.softmax(scores), values), merged, batch, heads, length, split[-1])
        return self.linear(self.collapse(self.permute(mixed, 0, 2, 1, 3), [[0], [1], [2, 3]]), features)


def _windows(x, side, stride):
    return sliding_window_view(x.array, (side, side), (2, 3))[:, :, ::stride, ::stride]
