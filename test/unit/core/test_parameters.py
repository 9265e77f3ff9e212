"""Types and attributes that are declared with parameters and a syntax string."""

import pytest

import gpuopt
from gpuopt.ir import CompileError, DialectAttr, DialectType, Enum, Flags, IntegerAttr, f32, f64, i32, parameter
from gpuopt.ir.declare import parameters as kinds
from gpuopt.ir.declare.body import tuple_of
from gpuopt.ir.declare.parameters import INTEGER, KEYWORD, PRESENT, TYPE, Together, attribute_of, list_of
from gpuopt.ir.properties import I32_ARRAY


class Row(DialectType, name="declared.row"):
    size: int = parameter(INTEGER)
    element: object = parameter(TYPE, default=f32)
    is_packed: bool = parameter(PRESENT, default=False)
    syntax = "`<` $size (`of` $element^)? (`,` `packed` $is_packed^)? `>`"

    def fault(self):
        return "a row cannot be empty" if self.size < 1 else None


class WideRow(Row, name="declared.wide_row"):
    element: object = f64
    faults_at_name = True


class Point(DialectAttr, name="declared.point"):
    x: int = parameter(INTEGER)
    y: int = parameter(INTEGER)
    syntax = "`<` struct($x, $y) `>`"


class Pen(DialectAttr, name="declared.pen"):
    at: Point = parameter(attribute_of(Point))
    style: frozenset = parameter(Flags("bold thin", separator="|"), default=frozenset())
    dash_pattern: tuple = parameter(I32_ARRAY, default=(), key="dashes")
    syntax = "`<` struct($at, $style, $dash_pattern) `>`"


class Lamp(DialectAttr, name="declared.lamp"):
    color: str = parameter(Enum("red green"), default=None)
    syntax = "`<` ($color^):(`off`)? `>`"


class Table(DialectType, name="declared.table"):
    columns: tuple = parameter(list_of(tuple_of("$name `` `:` $type", name=KEYWORD, type=TYPE), "[]"))
    syntax = "`<` $columns `>`"


def read_span(p, base):
    start = base + p.integer()
    p.expect("+")
    return start, start + p.integer()


SPAN = Together(read_span, lambda start, stop: f"{start}+{stop - start}")


class Span(DialectAttr, name="declared.span"):
    base: int = parameter(INTEGER)
    start: int
    stop: int
    syntax = f"`<` $base `,` {SPAN}(ref($base), $start, $stop) `>`"


class ByHand(DialectType, name="declared.by_hand"):
    size: int

    @classmethod
    def parse(cls, p):
        return cls(len(p.delimited("<", p.keyword, ">")))

    def body(self):
        return f"<{', '.join('a' * self.size)}>"


class Doubled(Row, name="declared.doubled"):
    @classmethod
    def parse(cls, p):
        found = super().parse(p)
        return found.replace(size=2 * found.size)


def read(text):
    return gpuopt.parse(f"module attributes {{user.a =\n{text}}} {{}}").get_attr("user.a")


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("!declared.row<4>", Row(4)),
        ("!declared.row<4 of i32, packed>", Row(4, i32, True)),
        ("!declared.wide_row<4>", WideRow(4, f64)),
        ("!declared.wide_row<4 of f32>", WideRow(4, f32)),
        ("#declared.pen<at = <x = 1, y = -2>>", Pen(Point(1, -2))),
        (
            "#declared.pen<at = <x = 0, y = 0>, style = bold|thin, dashes = [1, 2]>",
            Pen(Point(0, 0), frozenset(["bold", "thin"]), (1, 2)),
        ),
        ("#declared.lamp<green>", Lamp("green")),
        ("!declared.table<[]>", Table(())),
        ("!declared.table<[a: f32, b: !declared.row<1>]>", Table((("a", f32), ("b", Row(1))))),
        ("#declared.span<0, 2+3>", Span(0, 2, 5)),
        ("!declared.by_hand<a, a>", ByHand(2)),
    ],
)
def test_read_and_printed(text, value):
    assert read(text) is value
    assert str(value) == text


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("!declared.row<4 of f32>", Row(4)),
        ("#declared.point<y = 2, x = 1>", Point(1, 2)),
        ("#declared.pen<style = none, at = #declared.point<x = 1, y = 2>>", Pen(Point(1, 2))),
        ("#declared.lamp<off>", Lamp()),
        ("#declared.span<10, 2+3>", Span(10, 12, 15)),
        ("!declared.doubled<4>", Doubled(8)),
    ],
)
def test_only_read(text, value):
    assert read(text) is value


@pytest.mark.parametrize(
    ("text", "column", "message"),
    [
        ("!declared.row<0>", 14, "a row cannot be empty"),
        ("!declared.wide_row<0>", 11, "a row cannot be empty"),
        ("!declared.row<4, loose>", 18, "expected 'packed'"),
        ("#declared.point<>", 17, "expected valid keyword"),
        ("#declared.point<x = 1>", 22, "expected ','"),
        ("#declared.point<x = 1, y = 2, z = 3>", 29, "expected '>'"),
        ("#declared.point<x = 1, x = 2>", 28, "duplicate or unknown struct parameter name: x"),
        ("#declared.pen<style = bold>", 27, "struct is missing required parameter: at"),
        ("#declared.pen<at = #ub.poison>", 20, "invalid kind of attribute specified"),
    ],
)
def test_refusals(text, column, message):
    with pytest.raises(CompileError) as caught:
        read(text)
    assert f":2:{column}: error: {message}\n" in f"{caught.value}\n"


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        (kinds.UINT32, "4294967295"),
        (kinds.UINT64, "18446744073709551615"),
        (kinds.BOOLEAN, "true"),
        (kinds.EXTENT, "?"),
        (kinds.DIMENSIONS, "4x?x"),
        (kinds.STRING, r'"a\22\0A"'),
        (kinds.ATTRIBUTE, "[1, unit]"),
        (kinds.BARE_MAP, "(d0) -> (d0 + 1)"),
        (attribute_of(IntegerAttr), "1 : i8"),
        (attribute_of(Point, stripped=False), "#declared.point<x = 1, y = 2>"),
        (list_of(INTEGER, separator=","), "1,2"),
    ],
)
def test_kinds(kind, text):
    name = f"declared.kind{id(kind)}"

    class Holder(DialectAttr, name=name):
        value: object = parameter(kind)
        syntax = "`<` $value `>`"

    assert str(read(f"#{name}<{text}>")) == f"#{name}<{text}>"


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ("`<` $size $weight `>`", "is no field"),
        ("`<` $size $plain `>`", "'plain' is no `parameter`"),
        ("(`<` $size^ `>`)?", "'size' may be left out, so it needs a default"),
        ("`<` $size ($flag^)? `>`", "an optional group must begin with"),
        ("`<` $size attr-dict `>`", "cannot have 'attr-dict'"),
    ],
)
def test_mistakes_in_a_declaration(written, message):
    class Wrong(DialectAttr, name="declared.wrong"):
        size: int = parameter(INTEGER)
        flag: bool = parameter(PRESENT, default=False)
        plain: int = 0
        syntax = written

    with pytest.raises(TypeError, match=f"in the syntax of 'declared.wrong': .*{message}"):
        Wrong(1).body()


def test_the_constructor_needs_what_has_no_default():
    assert Row(size=4) is Row(4, f32, False)
    with pytest.raises(TypeError, match="is missing 'size': int"):
        Row()


def test_nesting_is_limited():
    with pytest.raises(CompileError, match="nested more than 500 deep"):
        read("!declared.row<1 of " * 600 + "f32" + ">" * 600)
