"""Properties of the parser and the printer, over seeded random input."""

import math
import re
import struct

import pytest
import random_ir
from hypothesis import given, settings, strategies as st

import gpuopt
from gpuopt.ir import CompileError
from gpuopt.ir.builtin.floats import FORMATS
from gpuopt.ir.locations import file_position
from gpuopt.parser import parse_attribute


def parse(text):
    return gpuopt.parse(text, allow_unregistered=True)


@given(random_ir.attributes)
def test_an_attribute_prints_as_it_then_reads(text):
    # An affine expression may simplify once more when it is read again, as it does in mlir-opt.
    printed = str(parse_attribute(str(parse_attribute(text))))
    assert str(parse_attribute(printed)) == printed
    if "affine_map" not in text and "distinct" not in text:
        assert parse_attribute(printed) is parse_attribute(text)


@given(random_ir.programs())
def test_print_then_parse_is_the_identity_in_both_forms(text):
    module = parse(text)
    wanted = gpuopt.to_text(module, generic=True, debug_info=True)
    for generic in (False, True):
        again = parse(gpuopt.to_text(module, generic=generic, debug_info=True))
        assert gpuopt.to_text(again, generic=True) == gpuopt.to_text(module, generic=True)
    assert gpuopt.to_text(parse(wanted), generic=True, debug_info=True) == wanted


@settings(max_examples=200)
@given(random_ir.programs(), st.data())
def test_a_mutated_input_gives_output_or_a_located_error(text, data):
    start = data.draw(st.integers(0, len(text)))
    patch = data.draw(st.sampled_from(["", "%v2", "%x#1", "(", ">", '"', "\n", "i32", ",", "^bb", "é", "#a", "-", "{"]))
    text = text[:start] + patch + text[start + data.draw(st.integers(0, 6)) :]
    try:
        printed = gpuopt.to_text(parse(text))
    except CompileError as error:
        assert file_position(error.diagnostics[0].loc), error
    else:
        assert gpuopt.to_text(parse(printed)) == printed


def test_a_text_that_is_cut_short_anywhere_leaves_nothing_for_the_next():
    text = """func.func @f(%x: i32, %m: memref<i32>) {
      %a = arith.addi %x, %x overflow<nsw> {user.tag} : i32
      scf.execute_region { scf.execute_region { memref.store %a, %m[] {nontemporal = true} : memref<i32>
        scf.yield } {user.inner} scf.yield } {user.outer}
      return }"""
    plain = re.sub(r"overflow<nsw>|\{(user|nontemporal).*?\}", "", text)
    wanted = gpuopt.to_text(parse(plain), generic=True)
    for end in range(1, len(text)):
        with pytest.raises(CompileError):
            parse(text[:end] + '"')
        assert gpuopt.to_text(parse(plain), generic=True) == wanted


@pytest.mark.parametrize(("name", "code"), [("f16", "<e"), ("f32", "<f")])
@given(value=st.floats(-65000, 65000))
def test_rounding_agrees_with_the_hardware(name, code, value):
    bits = int.from_bytes(struct.pack(code, value), "little")
    assert FORMATS[name].round(math.copysign(1, value) < 0, *abs(value).as_integer_ratio()) == bits
    assert FORMATS[name].decode(bits) == struct.unpack(code, struct.pack(code, value))[0]


def test_a_detached_op_prints_without_the_names_of_its_operands():
    module = parse("func.func @f(%x: i32) {\n  %0 = arith.addi %x, %x : i32\n  return\n}")
    unknown = "<<UNKNOWN SSA VALUE>>"
    assert gpuopt.to_text(module.walk()[2].clone()).strip() == f"%0 = arith.addi {unknown}, {unknown} : i32"
