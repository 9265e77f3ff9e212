"""Turns the math ops that need a loop into calls of functions that are added to the module."""

from __future__ import annotations

from collections.abc import Callable
from string import Template

from gpuopt.dialects import func, math
from gpuopt.ir import Builder, Decline, FloatType, IntegerType, Op, Rules, element_of, index, symbols
from gpuopt.ir.builtin.types import element_width
from gpuopt.parser import parse_module
from gpuopt.passes.arith.math_calls import element_by_element
from gpuopt.rewrite.conversion import Target, convert
from gpuopt.semantics.integers import extremes

# In each function, `$T` is the type of the result and `$N` that of the integer operand.
_HEAD = "func.func private @$name"
_LINKAGE = "attributes {llvm.linkage = #llvm.linkage<linkonce_odr>}"

_INTEGER_POWER = f"""{_HEAD}(%base: $T, %power: $T) -> $T {_LINKAGE} {{
  %zero = arith.constant 0 : $T
  %one = arith.constant 1 : $T
  %minus_one = arith.constant -1 : $T
  %is_zeroth = arith.cmpi eq, %power, %zero : $T
  cf.cond_br %is_zeroth, ^zeroth, ^other
^zeroth:
  return %one : $T
^other:
  %is_negative = arith.cmpi sle, %power, %zero : $T
  cf.cond_br %is_negative, ^negative, ^loop(%one, %base, %power : $T, $T, $T)
^negative:
  %is_of_zero = arith.cmpi eq, %base, %zero : $T
  cf.cond_br %is_of_zero, ^of_zero, ^not_of_zero
^of_zero:
  %undefined = arith.divsi %one, %zero : $T
  return %undefined : $T
^not_of_zero:
  %is_of_one = arith.cmpi eq, %base, %one : $T
  cf.cond_br %is_of_one, ^of_one, ^not_of_one
^of_one:
  return %one : $T
^not_of_one:
  %is_of_minus_one = arith.cmpi eq, %base, %minus_one : $T
  cf.cond_br %is_of_minus_one, ^of_minus_one, ^fraction
^of_minus_one:
  %parity = arith.andi %power, %one : $T
  %is_odd = arith.cmpi ne, %parity, %zero : $T
  cf.cond_br %is_odd, ^odd, ^even
^odd:
  return %minus_one : $T
^even:
  return %one : $T
^fraction:
  return %zero : $T
^loop(%product: $T, %square: $T, %bits: $T):
  %bit = arith.andi %bits, %one : $T
  %counts = arith.cmpi ne, %bit, %zero : $T
  cf.cond_br %counts, ^multiply, ^shift(%product : $T)
^multiply:
  %more = arith.muli %product, %square : $T
  cf.br ^shift(%more : $T)
^shift(%so_far: $T):
  %rest = arith.shrui %bits, %one : $T
  %is_done = arith.cmpi eq, %rest, %zero : $T
  cf.cond_br %is_done, ^done, ^again
^done:
  return %so_far : $T
^again:
  %next = arith.muli %square, %square : $T
  cf.br ^loop(%so_far, %next, %rest : $T, $T, $T)
}}"""

# The least integer cannot be negated, so the greatest stands in for it, and the missing factor is made up later.
_FLOAT_POWER = f"""{_HEAD}(%base: $T, %power: $N) -> $T {_LINKAGE} {{
  %unit = arith.constant 1.0 : $T
  %zero = arith.constant 0 : $N
  %one = arith.constant 1 : $N
  %least = arith.constant $least : $N
  %greatest = arith.constant $greatest : $N
  %is_zeroth = arith.cmpi eq, %power, %zero : $N
  cf.cond_br %is_zeroth, ^zeroth, ^other
^zeroth:
  return %unit : $T
^other:
  %is_negative = arith.cmpi sle, %power, %zero : $N
  %is_least = arith.cmpi eq, %power, %least : $N
  %negated = arith.subi %zero, %power : $N
  %size = arith.select %is_negative, %negated, %power : $N
  %count = arith.select %is_least, %greatest, %size : $N
  cf.br ^loop(%unit, %base, %count : $T, $T, $N)
^loop(%product: $T, %square: $T, %bits: $N):
  %bit = arith.andi %bits, %one : $N
  %counts = arith.cmpi ne, %bit, %zero : $N
  cf.cond_br %counts, ^multiply, ^shift(%product : $T)
^multiply:
  %more = arith.mulf %product, %square : $T
  cf.br ^shift(%more : $T)
^shift(%so_far: $T):
  %rest = arith.shrui %bits, %one : $N
  %is_done = arith.cmpi eq, %rest, %zero : $N
  cf.cond_br %is_done, ^done(%so_far : $T), ^again
^again:
  %next = arith.mulf %square, %square : $T
  cf.br ^loop(%so_far, %next, %rest : $T, $T, $N)
^done(%nearly: $T):
  cf.cond_br %is_least, ^make_up, ^whole(%nearly : $T)
^make_up:
  %made_up = arith.mulf %nearly, %base : $T
  cf.br ^whole(%made_up : $T)
^whole(%positive: $T):
  cf.cond_br %is_negative, ^invert, ^exit(%positive : $T)
^invert:
  %inverse = arith.divf %unit, %positive : $T
  cf.br ^exit(%inverse : $T)
^exit(%found: $T):
  return %found : $T
}}"""

_LEADING_ZEROS = f"""{_HEAD}(%x: $T) -> $T {_LINKAGE} {{
  %all = arith.constant $width : $T
  %zero = arith.constant 0 : $T
  %is_zero = arith.cmpi eq, %x, %zero : $T
  %found = scf.if %is_zero -> $T {{
    scf.yield %all : $T
  }} else {{
    %step = arith.constant 1 : index
    %one = arith.constant 1 : $T
    %end = arith.constant $width : index
    %none = arith.constant 0 : $T
    %last:2 = scf.for %i = %step to %end step %step iter_args(%bits = %x, %count = %none) -> ($T, $T) {{
      %is_found = arith.cmpi slt, %bits, %zero : $T
      %next:2 = scf.if %is_found -> ($T, $T) {{
        scf.yield %bits, %count : $T, $T
      }} else {{
        %more = arith.addi %count, %one : $T
        %shifted = arith.shli %bits, %one : $T
        scf.yield %shifted, %more : $T, $T
      }}
      scf.yield %next#0, %next#1 : $T, $T
    }}
    scf.yield %last#1 : $T
  }}
  return %found : $T
}}"""

_TEXTS: dict[type[Op], str] = {
    math.IPowI: _INTEGER_POWER,
    math.FPowI: _FLOAT_POWER,
    math.CountLeadingZeros: _LEADING_ZEROS,
}
_rules = Rules()
_rules.on(*_TEXTS)(element_by_element)


def convert_math_to_funcs(root: Op, *, min_width_of_fpowi_exponent: int = 1, convert_ctlz: bool = False) -> None:
    """Turn `math.ipowi` and `math.fpowi` into calls of functions that are added to the module.

        %0 = math.ipowi %a, %b : i32

    becomes

        %0 = call @__mlir_math_ipowi_i32(%a, %b) : (i32, i32) -> i32

    min-width-of-fpowi-exponent: leave a `math.fpowi` whose exponent has fewer bits.
    convert-ctlz: do `math.ctlz` too.
    """

    def stays(op: Op) -> bool:
        if isinstance(op, math.FPowI):
            return element_width(op.rhs.type) < min_width_of_fpowi_exponent
        return isinstance(op, math.CountLeadingZeros) and (not convert_ctlz or element_of(op.result.type) is index)

    call_functions(root, stays)


def call_functions(root: Op, stays: Callable[[Op], bool]) -> None:
    # An op that then folds away gets its function too, as in mlir-opt.
    for op in root.walk_post():
        if type(op) in _TEXTS and not stays(op) and isinstance(element_of(op.operands[-1].type), IntegerType):
            _define(op)
    legal = "arith", "cf", "func", "scf", "vector"
    convert(root, _rules, Target(legal, dynamic={kind.name: stays for kind in _TEXTS}))


def _function_name(op: Op) -> str:
    types = op.operand_types if isinstance(op, math.FPowI) else op.result_types
    return "_".join(["__mlir", *op.name.split("."), *[str(element_of(type)) for type in types]])


def _define(op: Op) -> None:
    table, name = symbols.nearest_table(op), _function_name(op)
    if table is None or name in symbols.symbols_of(table):
        return
    integer = element_of(op.operands[-1].type)
    width = element_width(integer)
    least, greatest = extremes(width, is_signed=True)
    numbers = {"width": width, "least": least, "greatest": greatest}
    text = Template(_TEXTS[type(op)]).substitute(numbers, name=name, T=element_of(op.result.type), N=integer)
    function = parse_module(text).regions[0].entry.ops[0]
    for each in function.walk():
        each.loc = table.loc
        for block in [block for region in each.regions for block in region.blocks]:
            for arg in block.args:
                arg.place = table.loc
    table.regions[0].entry.insert(function)


@_rules.on(*_TEXTS)
def call_function(op: Op, new: Op, rw: Builder) -> Op:
    type = op.result.type
    if not isinstance(type, (IntegerType, FloatType)) or not isinstance(op.operands[-1].type, IntegerType):
        raise Decline("it has functions only for scalars and vectors of fixed-width numbers")
    return func.Call(_function_name(op), new.operands, [type])
