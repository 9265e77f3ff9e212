"""Turns an op's syntax into a function that prints it, as straight-line code.

    $lhs `,` $rhs (`exact` $is_exact^)? attr-dict `:` type($out)
    # becomes, with each `t` a table of the text that depends on the attributes alone
    p.write("".join([c0, op.operands[0].name, c1, op.operands[1].name, t2[op.attrs], op.results[0].type.text]))

Where the spaces go is settled here, from the syntax alone, whichever optional parts an op turns
out to have. That is what mlir-opt does, and why it sometimes prints two.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from itertools import groupby
from operator import attrgetter
from typing import TYPE_CHECKING, Any

from gpuopt.ir import generated
from gpuopt.ir.blocks import Region
from gpuopt.ir.builtin.attributes import DictAttr, attr_dict_text
from gpuopt.ir.builtin.types import results_text
from gpuopt.ir.declare.declaration import SEGMENT_KEYS, Declaration
from gpuopt.ir.declare.fields import Field, PropField
from gpuopt.ir.format.elements import Element, Whole
from gpuopt.ir.lazy import Memo

if TYPE_CHECKING:
    from gpuopt.ir.operation import Op
    from gpuopt.ir.syntax import Printer


class _Expression:
    """Source that gives text."""

    def __init__(self, source: str) -> None:
        self.source = source


Text = str | Callable[[DictAttr], str]  # what the attributes alone decide
Lines = list[str]  # source that writes for itself
Part = Text | _Expression | Lines


def _is_text(part: Part) -> bool:
    return isinstance(part, str) or callable(part)


def _spell(texts: Sequence[Any], attrs: DictAttr) -> str:
    spelled = ""
    for text in texts:
        spelled += text if text.__class__ is str else text(attrs)
    return spelled


def _write_regions(op: Op, p: Printer, regions: Sequence[Region]) -> None:
    for position, region in enumerate(regions):
        last = region.first.last if region.first else None
        implied = op.implicit_terminator and last and not (last.operands or last.results or last.attrs.items)
        p.write(", " if position else "")
        p.region(region, terminators=not implied)


_name, _type, _type_text = attrgetter("name"), attrgetter("type"), attrgetter("type.text")
# What the generated code calls. It is kept short, since compiling it is much of a small run's printing.
_HELPERS: dict[str, Callable[..., Any]] = {
    "names": lambda values: ", ".join(map(_name, values)),
    "types": lambda values: ", ".join(map(_type_text, values)),
    "types_of": lambda values: list(map(_type, values)),
    "present": generated.present,
    "results": results_text,
    "regions": _write_regions,
}


def _fields(element: Element) -> list[Field]:
    """The fields of which any makes the element present."""
    if isinstance(element.value, Field):
        return [element.value]
    return [field for part in element.parts if part.kind != "ref" for field in _fields(part)]


class _Compiler:
    def __init__(self, declaration: Declaration) -> None:
        self.declaration = declaration
        self.wants_space = True
        self.after_punctuation = False
        self.scope: dict[str, Any] = dict(_HELPERS)

    def named(self, letter: str, value: object) -> str:
        """Source for any value."""
        name = f"{letter}{len(self.scope)}"
        self.scope[name] = value
        return name

    def lines(self, parts: list[Part]) -> Lines:
        """All the text up to the next statement is one write."""
        lines: Lines = []
        run: Any
        for are_lines, run in groupby(parts, lambda part: isinstance(part, list)):
            if are_lines:
                lines += [line for part in run for line in part]
                continue
            sources: list[str] = []
            for are_texts, group in groupby(run, _is_text):
                same = list(group)
                sources += [self.text(same)] if are_texts else [part.source for part in same]
            lines.append(f"p.write({sources[0]})" if len(sources) == 1 else f"p.write(''.join([{', '.join(sources)}]))")
        return lines

    def text(self, texts: list[Any]) -> str:
        if all([isinstance(text, str) for text in texts]):
            return self.named("c", "".join(texts))
        return self.named("t", Memo(partial(_spell, [text for text in texts if text]))) + "[op.attrs]"

    def parts(self, elements: list[Element]) -> list[Part]:
        return [part for element in elements if not element.is_flag for part in self.element(element)]

    def element(self, element: Element) -> list[Part]:
        value = element.value
        match element.kind:
            case "literal":
                tight = ">)}]," if self.after_punctuation else "<>(){}[],"
                text = " " * (self.wants_space and not (len(value) == 1 and value in tight)) + value
                self.wants_space = value not in ("<", "(", "{", "[")
                self.after_punctuation = not (value[0].isalpha() or value[0] == "_")
                return [text]
            case "space" if value == "\n":
                return [["p.newline()"]]
            case "space":
                self.wants_space, self.after_punctuation = False, not value
                return [value]
            case "attr-dict":
                self.after_punctuation = False
                return [self.attr_dict(value)]
            case "group":
                return [self.group(element)]
            case "oilist":
                return self.parts(element.parts)
        space = self.wants_space or not self.after_punctuation
        self.wants_space, self.after_punctuation = True, False
        if space and isinstance(value, PropField) and value.arity == "optional" and not value.default:
            # An optional attribute that is absent takes its space with it.
            return [lambda attrs: " " * (value.key in attrs), *self.content(element)]
        return [" " * space, *self.content(element)]

    def group(self, group: Element) -> Part:
        anchors = [each for each in group.walk() if each.is_anchor][:1] or group.parts
        anchors = [part for part in group.parts if part.is_anchor] or anchors
        fields = [field for anchor in anchors for field in _fields(anchor)]
        keys, defaults = [field.key for field in fields if isinstance(field, PropField)], self.declaration.defaults
        present, absent = self.parts(group.parts), self.parts(group.value)

        def is_set(attrs: DictAttr) -> bool:
            for key, attr in attrs.items:  # noqa: SIM110 (a generator is slower)
                if key in keys and attr is not defaults.get(key):
                    return True
            return False

        if len(keys) == len(fields) and all(map(_is_text, present + absent)):
            return lambda attrs: _spell(present, attrs) if is_set(attrs) else _spell(absent, attrs) if absent else ""
        tests = [self.named("s", Memo(is_set)) + "[op.attrs]"] if keys else []
        for field in fields:
            if not isinstance(field, PropField):
                tests.append(self.value(field) + ".first" * (field.role == "region" and field.arity == "one"))
        lines = [f"if {' or '.join(tests)}:", *[" " + line for line in self.lines(present) or ["pass"]]]
        return lines + ["else:"] * bool(absent) + [" " + line for line in self.lines(absent)]

    def attr_dict(self, keyword: bool) -> Text:
        declaration = self.declaration
        fields = [each.value for element in declaration.syntax for each in element.walk()]
        shown = {field.key for field in fields if isinstance(field, PropField)}
        shown.update(SEGMENT_KEYS[role] for role in declaration.segmented)
        default = declaration.defaults.get

        def spell(attrs: DictAttr) -> str:
            rest = []
            for key, attr in attrs.items:
                if key not in shown and attr is not default(key):
                    rest.append((key, attr))
            return attr_dict_text(rest, keyword) if rest else ""

        return spell

    def value(self, field: Field) -> str:
        """Source for the field, as its accessor gives it."""
        is_plain = field.arity != "optional" and not isinstance(field, PropField | Whole)
        if is_plain and field.role not in self.declaration.segmented:
            return self.declaration.accessor_source(field)
        return f"op.{field.name}"

    def members(self, field: Field) -> str:
        value = self.value(field)
        return {"one": f"[{value}]", "optional": f"present({value})", "many": value}[field.arity]

    def types(self, field: Field) -> str:
        return f"types_of({self.members(field)})"

    def argument(self, element: Element) -> str:
        """Source for an element's value, as a directive sees it."""
        if element.kind == "ref":
            return self.argument(element.parts[0])
        if element.kind == "attr-dict":
            return "op.attrs"
        value = self.value(element.value)
        if element.kind != "type":
            return value
        return self.types(element.value) if element.value.arity == "many" else f"{value} and {value}.type"

    def content(self, element: Element) -> list[Part]:
        field = element.value
        if element.kind == "custom" and field.print is None:
            return []
        if element.kind == "custom":
            return [[f"{self.named('d', field.print)}(p, op, {', '.join(map(self.argument, element.parts))})"]]
        if element.kind == "functional-type":
            inputs, results = self.members(element.parts[0].value), self.types(element.parts[1].value)
            return ["(", _Expression(f"types({inputs})"), ") -> ", _Expression(f"results({results})")]
        if field.role == "prop":
            default, key = self.declaration.defaults.get(field.key), field.key
            spell = (lambda attr: attr.text) if element.kind == "qualified" else field.kind.spell
            return [lambda attrs: spell(attr) if (attr := attrs.get(key) or default) else ""]
        if field.role == "region":
            return [[f"regions(op, p, {self.members(field)})"]]
        if field.arity == "one":
            return [_Expression(self.value(field) + (".type.text" if element.kind == "type" else ".name"))]
        return [_Expression(f"{'types' if element.kind == 'type' else 'names'}({self.members(field)})")]


def make_writer(declaration: Declaration) -> Callable[[Op, Printer], None]:
    compiler = _Compiler(declaration)
    return generated.function(["op", "p"], compiler.lines(compiler.parts(declaration.syntax)), compiler.scope)
