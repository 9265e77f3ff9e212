"""The base of ops whose syntax has `prop-dict attr-dict`: the properties as `<{...}>`, then the other attributes."""

from __future__ import annotations

from gpuopt.ir import Attribute, DictAttr, Directive, Op, Parser, Printer


class PropertyDict(Op):
    def __init_subclass__(cls, name: str = "", traits: int = 0) -> None:
        super().__init_subclass__(name, traits)
        if name and cls.syntax:
            both = Directive(cls._parse_dictionaries, lambda p, op, attrs: op._print_dictionaries(p))
            cls.syntax = cls.syntax.replace("prop-dict attr-dict", f"{both}(attr-dict)")

    @classmethod
    def _parse_dictionaries(cls, p: Parser) -> dict[str, Attribute]:
        """Like the generic form, it drops the properties that the op lacks."""
        found: dict[str, Attribute] = {}
        if p.accept("<"):
            given = p.attribute()
            p.expect(">")
            invalid = f"invalid properties {given} for op {cls.name}"
            if not isinstance(given, DictAttr):
                raise p.plain_error(f"{invalid}: expected DictionaryAttr to set properties", p.op_start)
            for field in cls.declaration.props:
                if (attr := given.get(field.key)) is not None:
                    if not field.kind.stores(attr):
                        fault = f"Invalid attribute `{field.key}` in property conversion: {attr}"
                        raise p.plain_error(f"{invalid}: {fault}", p.op_start)
                    found[field.key] = attr
        return found | p.attr_dict()

    def _print_dictionaries(self, p: Printer) -> None:
        elsewhere = (self.syntax or "").replace(")", " ").split()
        keys = [field.key for field in self.declaration.props if f"${field.name}" not in elsewhere]
        shown = DictAttr.of({key: self.get_attr(key) for key in keys})
        if shown.items:
            p.write(f"<{shown.text}>")
        p.attr_dict(self, self.declaration.keys)
