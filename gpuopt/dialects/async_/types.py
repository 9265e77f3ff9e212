"""The async dialect's types."""

from __future__ import annotations

from gpuopt.ir import Attribute, DialectType, Parser, Type


class TokenType(DialectType, name="async.token"):
    """Stands for the completion of a region."""


class ValueType(DialectType, name="async.value"):
    """A value that will be ready later."""

    payload: Type

    @classmethod
    def parse(cls, p: Parser) -> Attribute:
        p.expect("<")
        payload = p.type()
        p.expect(">")
        return cls(payload)

    def body(self) -> str:
        return f"<{self.payload.text}>"
