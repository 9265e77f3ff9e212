"""Seeded programs with one kernel each, for trying the back ends.

They have odd widths, views, calls, atomics, shuffles, shared memory and awkward names. Each is valid MLIR and has only
a few of these, so that a back end that refuses one thing is still tried on the others. They are not meant to be run.
"""

import random

from gpuopt.ir.strings import quote

INTEGERS = ["i32"] * 8 + ["i64", "i64", "i16", "i8", "i1", "i4", "i24", "i48", "i128"]
FLOATS = ["f32"] * 8 + ["f64", "f64", "f16", "f16", "bf16"]
NAMES = [
    "model.forward",
    "a-b",
    "0day",
    "_",
    "$",
    "%x",
    "a b",
    "größe",
    'q"\n',
    "WARP_SZ",
    "main",
    "exit",
    "x$1",
    "a_b",
]
WORKGROUP = "#gpu.address_space<workgroup>"
PRIVATE = "#gpu.address_space<private>"

INTEGER_OPS = ["addi", "subi", "muli", "divsi", "divui", "remsi", "remui", "ceildivsi", "floordivsi"]
INTEGER_OPS += ["andi", "ori", "xori", "shli", "shrsi", "maxsi", "minui"]
FLOAT_OPS = ["addf", "subf", "mulf", "divf", "remf", "maximumf", "minnumf"]
INTEGER_MATH = ["absi", "ctlz", "cttz", "ctpop"]
FLOAT_MATH = ["sqrt", "rsqrt", "exp", "log", "sin", "tanh", "absf", "floor", "round", "roundeven", "erf"]
INTEGER_ATOMICS = ["addi", "andi", "ori", "maxs", "minu", "muli", "assign"]
FLOAT_ATOMICS = ["addf", "maximumf", "minnumf", "mulf", "assign"]


class Kernel:
    """A kernel as it is written. Each step takes a value of the element type, and gives another."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.is_float = self.random.random() < 0.5
        self.element = self.random.choice(FLOATS if self.is_float else INTEGERS)
        self.buffer = f"memref<64x{self.element}>"
        self.lines = []
        self.symbols = []  # what stands beside the kernel in its module
        self.attributions = []
        self.names = set()
        self.count = 0

    def fresh(self):
        self.count += 1
        return f"%v{self.count}"

    def value(self, text):
        name = self.fresh()
        self.lines.append(f"{name} = {text}")
        return name

    def name(self, plain):
        name = self.random.choice(NAMES) if self.random.random() < 0.25 else plain
        while name in self.names:
            name += self.random.choice("._x")
        self.names.add(name)
        return "@" + quote(name)

    def operator(self):
        return "arith." + self.random.choice(FLOAT_OPS if self.is_float else INTEGER_OPS)

    def exchange(self, x, memory, type, barrier=False):
        self.lines.append(f"memref.store {x}, {memory}[%tx] : {type}")
        if barrier:
            self.lines.append("gpu.barrier")
        return self.value(f"memref.load {memory}[%c1] : {type}")

    def arithmetic(self, x):
        other = self.value(f"memref.load %b[%tx] : {self.buffer}")
        return self.value(f"{self.operator()} {x}, {other} : {self.element}")

    def math(self, x):
        name = self.random.choice(FLOAT_MATH if self.is_float else INTEGER_MATH)
        flags = " fastmath<fast>" if self.is_float and self.random.random() < 0.2 else ""
        return self.value(f"math.{name} {x}{flags} : {self.element}")

    def conversion(self, x):
        other = self.random.choice(INTEGERS if self.is_float else FLOATS)
        there, back = ("fptosi", "uitofp") if self.is_float else ("sitofp", "fptoui")
        converted = self.value(f"arith.{there} {x} : {self.element} to {other}")
        return self.value(f"arith.{back} {converted} : {other} to {self.element}")

    def vector(self, x):
        type = f"vector<{self.random.choice([1, 2, 3, 4, 5, 8])}x{self.element}>"
        spread = self.value(f"vector.broadcast {x} : {self.element} to {type}")
        loaded = self.value(f"vector.load %b[%tx] : {self.buffer}, {type}")
        result = self.value(f"{self.operator()} {spread}, {loaded} : {type}")
        self.lines.append(f"vector.store {result}, %a[%tx] : {self.buffer}, {type}")
        return self.value(f"vector.extract {result}[0] : {self.element} from {type}")

    def subview(self, memory):
        offset, stride = self.random.choice([0, 1, 3]), self.random.choice([1, 2, 3])
        type = f"memref<8x{self.element}, strided<[{stride}], offset: {offset}>>"
        return self.value(f"memref.subview {memory}[{offset}] [8] [{stride}] : {self.buffer} to {type}"), type

    def view(self, x):
        return self.exchange(x, *self.subview("%b"))

    def copy(self, x):
        (source, source_type), (target, target_type) = self.subview("%a"), self.subview("%b")
        self.lines.append(f"memref.copy {source}, {target} : {source_type} to {target_type}")
        return x

    def call(self, x):
        name, element = self.name("helper"), self.element
        signature = f"({element}, {element}) -> {element}"
        if self.random.random() < 0.1:
            self.symbols.append(f"func.func private {name}{signature}")
        else:
            visibility = self.random.choice(["", "private "])
            self.symbols.append(
                f"func.func {visibility}{name}(%x: {element}, %y: {element}) -> {element} {{\n"
                f"      %r = {self.operator()} %x, %y : {element}\n      return %r : {element}\n    }}"
            )
        return self.value(f"func.call {name}({x}, %scalar) : {signature}")

    def atomic(self, x):
        memory, type = self.shared_memory() if self.random.random() < 0.3 else ("%b", self.buffer)
        if self.random.random() < 0.2:
            return self.value(
                f"memref.generic_atomic_rmw {memory}[%c1] : {type} {{\n      ^bb0(%old: {self.element}):\n"
                f"        %new = {self.operator()} %old, {x} : {self.element}\n"
                f"        memref.atomic_yield %new : {self.element}\n      }}"
            )
        kind = self.random.choice(FLOAT_ATOMICS if self.is_float else INTEGER_ATOMICS)
        return self.value(f"memref.atomic_rmw {kind} {x}, {memory}[%c1] : ({self.element}, {type}) -> {self.element}")

    def shuffle(self, x):
        offset = self.value(f"arith.constant {self.random.choice([1, 2, 5])} : i32")
        width = self.value(f"arith.constant {self.random.choice([8, 16, 32, 32])} : i32")
        mode, result = self.random.choice(["xor", "up", "down", "idx"]), self.fresh()
        self.lines.append(f"{result}, {self.fresh()} = gpu.shuffle {mode} {x}, {offset}, {width} : {self.element}")
        return result

    def reduction(self, x):
        op, kind = self.random.choice(["all_reduce", "subgroup_reduce"]), self.random.choice(["add", "mul"])
        body = " {}" if op == "all_reduce" else ""
        return self.value(f"gpu.{op} {kind} {x} uniform{body} : ({self.element}) -> {self.element}")

    def shared_memory(self):
        size = self.random.choice([32, 33, 64, 100, 1024, 4096, 12288, 70000])
        type = f"memref<{size}x{self.element}, {WORKGROUP}>"
        way = self.random.choice(["attribution"] * 4 + ["alloc", "alloca", "global", "dynamic"])
        if way == "attribution":
            name = self.fresh()
            self.attributions.append(f"{name} : {type}")
            return name, type
        if way == "global":
            name = self.name("tile")
            self.symbols.append(f'memref.global "private" {name} : {type} = uninitialized')
            return self.value(f"memref.get_global {name} : {type}"), type
        if way == "dynamic":
            all_bytes = f"memref<?xi8, {WORKGROUP}>"
            memory = self.value(f"gpu.dynamic_shared_memory : {all_bytes}")
            return self.value(f"memref.view {memory}[%c0][] : {all_bytes} to {type}"), type
        return self.value(f"memref.{way}() : {type}"), type

    def shared(self, x):
        return self.exchange(x, *self.shared_memory(), barrier=True)

    def scratch(self, x):
        way, space = self.random.choice([("alloca", ""), ("alloca", ", " + PRIVATE), ("alloc", "")])
        if self.random.random() < 0.2:
            type = f"memref<?x{self.element}{space}>"
            return self.exchange(x, self.value(f"memref.{way}(%n) : {type}"), type)
        type = f"memref<32x{self.element}{space}>"
        return self.exchange(x, self.value(f"memref.{way}() : {type}"), type)

    def table(self, x):
        name, type = self.name("table"), f"memref<32x{self.element}>"
        one = "1.0" if self.is_float else "1"
        kind, start = self.random.choice(
            [('"private" constant', f" = dense<{one}>")] * 3 + [('"public"', f" = dense<{one}>"), ('"private"', "")]
        )
        self.symbols.append(f"memref.global {kind} {name} : {type}{start}")
        memory = self.value(f"memref.get_global {name} : {type}")
        entry = self.value(f"memref.load {memory}[%tx] : {type}")
        return self.value(f"{self.operator()} {x}, {entry} : {self.element}")

    def loop(self, x):
        element = self.element
        return self.value(
            f"scf.for %i = %c0 to %n step %c1 iter_args(%sum = {x}) -> {element} {{\n"
            f"        %item = memref.load %b[%i] : {self.buffer}\n"
            f"        %next = {self.operator()} %sum, %item : {element}\n        scf.yield %next : {element}\n      }}"
        )

    def message(self, x):
        condition = self.value("arith.cmpi ult, %tx, %n : index")
        printf = f'gpu.printf "{"%f" if self.is_float else "%d"}\\n", {x} : {self.element}'
        others = [f'cf.assert {condition}, "too far"', f"vector.print {x} : {self.element}"]
        self.lines.append(self.random.choice([printf, printf, *others]))
        return x

    def program(self):
        steps = [self.arithmetic, self.math, self.view, self.call, self.atomic, self.shuffle, self.shared] * 2
        steps += [self.conversion, self.vector, self.copy, self.reduction, self.scratch, self.table, self.loop]
        steps += [self.message]
        module, kernel = self.name("kernels"), self.name("kernel")
        x = self.value(f"memref.load %a[%tx] : {self.buffer}")
        for step in self.random.choices(steps, k=self.random.randint(1, 4)):
            x = step(x)
        buffer, element = self.buffer, self.element
        parameters = f"%a: {buffer}, %b: {buffer}, %scalar: {element}, %n: index"
        workgroup = f" workgroup({', '.join(self.attributions)})" if self.attributions else ""
        symbols = "".join(f"    {symbol}\n" for symbol in self.symbols)
        body = "".join(f"      {line}\n" for line in self.lines)
        return f"""module attributes {{gpu.container_module}} {{
  gpu.module {module} {{
{symbols}    gpu.func {kernel}({parameters}){workgroup} kernel {{
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %tx = gpu.thread_id x
{body}      memref.store {x}, %a[%tx] : {buffer}
      gpu.return
    }}
  }}
  func.func @host({parameters}) {{
    %c1 = arith.constant 1 : index
    %c32 = arith.constant 32 : index
    gpu.launch_func {module}::{kernel} blocks in (%c1, %c1, %c1) threads in (%c32, %c1, %c1)
        args(%a : {buffer}, %b : {buffer}, %scalar : {element}, %n : index)
    return
  }}
}}
"""


def kernel_program(seed):
    """The text of a host function that launches the one kernel of a `gpu.module`."""
    return Kernel(seed).program()
