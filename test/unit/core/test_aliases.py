"""What the printer names, numbers and elides depends on the one output, and on nothing printed before."""

import re

import pytest

import gpuopt
from gpuopt.ir import DialectType, Type
from gpuopt.printer import print_op

FIRST, SECOND = "affine_map<(d0) -> (d0 + 1)>", "affine_map<(d0) -> (d0 + 2)>"


class Box(DialectType, name="aliased.box"):
    """With its syntax by hand, as a plugin's may be."""

    element: Type

    @classmethod
    def parse(cls, p):
        (element,) = p.delimited("<", p.type, ">")
        return cls(element)

    def body(self):
        return f"<{self.element.text}>"


def test_a_type_has_other_aliases_in_another_module():
    one = gpuopt.parse(f"func.func private @f(memref<4xi8, {FIRST}>, !aliased.box<memref<4xi8, {SECOND}>>)")
    other = gpuopt.parse(f"func.func private @f(!aliased.box<memref<4xi8, {SECOND}>>)")
    assert "(memref<4xi8, #map>, !aliased.box<memref<4xi8, #map1>>)" in gpuopt.to_text(one)
    assert gpuopt.to_text(other).startswith(f"#map = {SECOND}\n")
    assert "(!aliased.box<memref<4xi8, #map>>)" in gpuopt.to_text(other)
    assert str(other.walk()[1].function_type) == f"(!aliased.box<memref<4xi8, {SECOND}>>) -> ()"


def test_in_generic_form_an_ops_attributes_are_visited_after_its_regions():
    text = f'"user.a"() ({{ "user.b"() {{m = {SECOND}}} : () -> () }}) {{m = {FIRST}}} : () -> ()'
    printed = gpuopt.to_text(gpuopt.parse(text, allow_unregistered=True))
    assert printed.startswith(f"#map = {SECOND}\n#map1 = {FIRST}\n")


def test_an_alias_inside_an_unknown_attribute_is_named_anew():
    text = f'#b = {SECOND}\n#n = 3 : i8\n"user.a"() {{a = #user.x<#b, #n, "#b">}} : () -> ()'
    printed = gpuopt.to_text(gpuopt.parse(text, allow_unregistered=True))
    assert printed.startswith(f"#map = {SECOND}\n")
    assert '#user.x<#map, 3 : i8, "#b">' in printed


def test_elements_are_elided_in_one_output_only():
    module = gpuopt.parse("module attributes {user.a = [dense<[1, 2, 3]> : tensor<3xi8>]} {}")
    texts = [print_op(module, elide_elements_above=limit) for limit in (None, 2, None)]
    assert ["__elided__" in text for text in texts] == [False, True, False]


def test_a_string_that_holds_a_nul_is_only_text():
    module = gpuopt.parse(f'module attributes {{user.a = "\\00u0\\00", user.b = {FIRST}}} {{}}')
    assert '{user.a = "\\00u0\\00", user.b = #map}' in gpuopt.to_text(module)


def test_a_record_inside_itself_is_its_name():
    a, b = "!fir.type<a{x:!fir.ptr<%s>}>", "!fir.type<b{y:!fir.ptr<%s>}>"
    signature = f"({a % (b % '!fir.type<a>')}, {b % (a % '!fir.type<b>')})"
    assert signature in gpuopt.to_text(gpuopt.parse(f"func.func private @f{signature}"))


@pytest.mark.parametrize("generic", [False, True])
def test_functions_with_and_without_aliases_are_each_printed_right(generic):
    attributes = [
        "1",
        FIRST,
        "distinct[7]<>",
        "dense_resource<blob> : tensor<1xi8>",
        "2",
        FIRST,
        "dense<[1, 2, 3]> : tensor<3xi8>",
    ]
    functions = [f"func.func private @f{i}() attributes {{user.a = {each}}}\n" for i, each in enumerate(attributes)]
    resources = '{-# dialect_resources: {builtin: {blob: "0x0100000005"}} #-}'
    module = gpuopt.parse(f"{''.join(functions[:3])}module {{{''.join(functions[3:])}}}{resources}")
    printed = print_op(module, generic=generic, elide_elements_above=2)
    assert re.findall(r"user\.a = ([^ }]*)", printed) == [
        *("1", "#map", "distinct[0]<>", "dense_resource<blob>", "2", "#map", "dense_resource<__elided__>")
    ]
    assert printed.startswith(f"#map = {FIRST}\n") and 'blob: "0x0100000005"' in printed
