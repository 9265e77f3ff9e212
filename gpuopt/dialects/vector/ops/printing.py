"""The op that prints a value or a string, for tests and debugging."""

from __future__ import annotations

from gpuopt.dialects.vector.attributes import PUNCTUATION
from gpuopt.ir import WRITE, FloatType, IndexType, IntegerType, Op, Value, VectorType, optional_operand, prop
from gpuopt.ir.constraints import instance_of
from gpuopt.ir.properties import STRING


class Print(Op, name="vector.print"):
    """Prints `source` and then `punctuation`, or else `string_literal`."""

    source: Value | None = optional_operand(instance_of((VectorType, IntegerType, IndexType, FloatType), ""))
    punctuation: str = prop(PUNCTUATION, default="newline")
    string_literal: str | None = prop(STRING, "stringLiteral", optional=True)
    syntax = "($source^ `:` type($source))? oilist(`str` $string_literal | `punctuation` $punctuation) attr-dict"
    global_effects = WRITE

    def verify(self) -> None:
        is_alone = self.string_literal is None or (self.source is None and self.punctuation == "newline")
        if not is_alone:
            raise self.error("failed to verify that `source` or `punctuation` are not set when printing strings")
