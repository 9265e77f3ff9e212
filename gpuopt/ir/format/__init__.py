"""An op's `syntax` string, from which its custom form is both read and printed.

The notation and the spacing are those of MLIR's declarative assembly format:

| Element | Meaning |
|---|---|
| `` `to` ``, `` `,` `` | a keyword or punctuation |
| ` `` `, `` ` ` ``, `` `\\n` `` | no space here, one space, a new line |
| `$field` | an operand, property, region or successor; `qualified($field)` prints an attribute in full |
| `operands`, `regions`, `successors` | all of them |
| `type($field)`, `type(operands)`, `type(results)` | types; other types follow from `like` or are fixed |
| `functional-type(inputs, results)` | `(a, b) -> c` |
| `attr-dict`, `attr-dict-with-keyword` | the attributes that stand nowhere else |
| `( ... $field^ ... )?`, `( ... ):( ... )?` | there if the field marked `^` is; else the second group |
| `oilist( ... \\| ... )` | optional clauses in any order, each led by a keyword |
| `f"{DIRECTIVE}($a, type($b), ref($c))"` | hand-written syntax for some fields: see `Directive` |
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

DIRECTIVES: list[Directive] = []


class Directive:
    """Hand-written syntax for a part of an op, named in `syntax` through an f-string.

    `parse(p, *refs)` returns one value for each argument that is not a `ref`, in a tuple if there
    are several. `print(p, op, *arguments)` gets every argument; with no `print`, the directive only
    works fields out and has no text. Properties are the fields' plain
    values, operands are read as `Use`s, and a field of many is a sequence. `attr-dict` is read as
    a dict, and is printed from `op`. If the directive leads an optional group, `parse` returns None
    when the group is absent.
    """

    def __init__(self, parse: Callable[..., Any], print: Callable[..., None] | None = None) -> None:
        self.parse = parse
        self.print = print
        self._number = len(DIRECTIVES)
        DIRECTIVES.append(self)

    def __str__(self) -> str:
        return f"custom<{self._number}>"
