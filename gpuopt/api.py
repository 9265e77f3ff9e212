"""The functions of the public Python API. `docs/python.md` describes it."""

from __future__ import annotations

import sys
from collections.abc import Callable, Collection, Sequence
from contextlib import AbstractContextManager
from typing import Literal, TypeVar, overload

from gpuopt.bytecode import MAGIC
from gpuopt.driver.command import RECURSION_LIMIT
from gpuopt.ir.interned import Attribute, Type
from gpuopt.ir.operation import Op
from gpuopt.ir.registry import UPSTREAM_DIALECTS, find_op, is_complete
from gpuopt.ir.rules import Rules
from gpuopt.ir.strings import from_bytes
from gpuopt.ir.verify.verifier import verify as verify
from gpuopt.parser import parse_attribute as read_attribute, parse_module, parse_type as read_type
from gpuopt.passes import registry
from gpuopt.passes.manager import PassManager
from gpuopt.passes.pipeline import parse_pipeline
from gpuopt.passes.table import ANY
from gpuopt.printer import print_op
from gpuopt.rewrite.conversion import Converter as Converter
from gpuopt.rewrite.greedy import apply_greedily

PassFunction = TypeVar("PassFunction", bound=Callable[..., None])


def _allow_deep_nesting() -> None:
    sys.setrecursionlimit(max(sys.getrecursionlimit(), RECURSION_LIMIT))


def _check_op(op: object) -> None:
    if not isinstance(op, Op):
        raise TypeError(f"expected an op, as gpuopt.parse gives, but got {op!r:.60}")


def parse(text: str | bytes, name: str = "<string>", *, allow_unregistered: bool = False) -> Op:
    """The verified module that `text` holds, which may be bytecode. `name` is the file name in locations."""
    if not isinstance(text, (str, bytes)):
        raise TypeError(f"expected the text or the bytes of a module, but got {text!r:.60}")
    _allow_deep_nesting()
    if isinstance(text, bytes) and text.startswith(MAGIC):
        from gpuopt.bytecode.reader import read_bytecode

        module, _ = read_bytecode(text, name, allow_unregistered=allow_unregistered)
    else:
        source = text if isinstance(text, str) else from_bytes(text)
        module = parse_module(source, name, allow_unregistered=allow_unregistered)
    verify(module)
    return module


def parse_type(text: str, *, allow_unregistered: bool = False) -> Type:
    """The type that is written so, such as `memref<4x?xf32>`."""
    _allow_deep_nesting()
    return read_type(text, allow_unregistered=allow_unregistered)


def parse_attribute(text: str, *, allow_unregistered: bool = False) -> Attribute:
    """The attribute that is written so, such as `dense<[1, 2]> : vector<2xi32>`."""
    _allow_deep_nesting()
    return read_attribute(text, allow_unregistered=allow_unregistered)


def to_text(op: Op, *, generic: bool = False, debug_info: bool = False) -> str:
    """The text of a valid op, ending in a newline."""
    _check_op(op)
    return print_op(op, generic=generic, debug_info=debug_info)


def run_pipeline(op: Op, pipeline: str) -> None:
    """Run passes on `op`, in place: `builtin.module(cse,func.func(canonicalize))`."""
    _check_op(op)
    PassManager().run(parse_pipeline(pipeline), op)


@overload
def translate(op: Op, emit: Literal["spirv"], *, module: str | None = None) -> bytes: ...


@overload
def translate(
    op: Op,
    emit: Literal["ptx", "amdgcn", "llvm"],
    *,
    module: str | None = None,
    chip: str | None = None,
    opt_level: int | None = None,
    index_bitwidth: int | None = None,
    bare_pointers: bool = False,
    line_info: bool = False,
) -> str: ...


def translate(
    op: Op,
    emit: str,
    *,
    module: str | None = None,
    chip: str | None = None,
    opt_level: int | None = None,
    index_bitwidth: int | None = None,
    bare_pointers: bool = False,
    line_info: bool = False,
) -> str | bytes:
    """What `gpuopt-translate --emit` writes of a module, which is left as it is: `ptx`, `amdgcn`, `llvm` or `spirv`."""
    from gpuopt.passes.translation import EMITTERS, Options, emit_as

    options = Options(module, chip, opt_level, index_bitwidth, bare_pointers, line_info)
    if not isinstance(op, Op) or op.name != "builtin.module":
        raise TypeError(f"expected a module, as gpuopt.parse gives, but got {op!r:.60}")
    if emit not in EMITTERS:
        raise ValueError(f"emit must be one of {', '.join(EMITTERS)}, not {emit!r}")
    if emit == "spirv" and options != Options(module):
        raise ValueError("emit='spirv' takes no option but module")
    if opt_level not in (None, 0, 1, 2, 3):
        raise ValueError(f"opt_level must be from 0 to 3, not {opt_level!r}")
    if index_bitwidth not in (None, 32, 64):
        raise ValueError(f"index_bitwidth must be 32 or 64, not {index_bitwidth!r}")
    verify(op)
    return emit_as(emit, op.clone(), options)


def rewrite_greedily(op: Op, rules: Rules) -> None:
    """Apply `rules` to all that is in `op`, fold, and remove dead code, until nothing changes."""
    _check_op(op)
    apply_greedily(op, rules, top_down=True, simplify="normal", max_iterations=-1)


def convert(
    op: Op,
    rules: Rules,
    *,
    illegal: Collection[str] | Callable[[Op], bool] = (),
    types: Callable[[Type], Type | None] = lambda type: None,
) -> None:
    """Replace each illegal op in `op` by way of `rules`, and each type by what `types` gives for it, unless None.

    `illegal` has names of ops and dialects, or is a test. A rule is `rule(op, new, rw)`, where `new` is the op with
    its operands converted. It returns the op's replacement, or raises `Decline`. Other ops get the new types.
    """
    from gpuopt.rewrite.lowering import lower

    _check_op(op)
    if not isinstance(rules, Rules) or not callable(types):
        raise TypeError("convert: 'rules' must be a Rules, and 'types' a function of a type")
    if callable(illegal):
        return lower(op, rules, illegal, types)
    names = {illegal} if isinstance(illegal, str) else set(illegal)
    for name in names:
        if not isinstance(name, str) or not _is_known(name):
            raise ValueError(f"{name!r} is not the name of an op or a dialect")
    return lower(op, rules, lambda each: each.name in names or each.dialect in names, types)


def _is_known(name: str) -> bool:
    dialect = name.partition(".")[0]
    if not is_complete(dialect):
        return dialect in UPSTREAM_DIALECTS
    return name == dialect or find_op(name) is not None


def tracing_rules() -> AbstractContextManager[None]:
    """Within `with`, print which fold, pattern or conversion rule changes what, as `--trace-rules` does."""
    from gpuopt.driver.messages import printable
    from gpuopt.rewrite.trace import RuleTrace

    def say(heading: str, lines: Sequence[str]) -> None:
        print(printable("\n  ".join([heading, *lines])), file=sys.stderr)

    return RuleTrace(say)


def register_pass(name: str | None = None, *, on: str = ANY) -> Callable[[PassFunction], PassFunction]:
    """A decorator that makes a function a pass. `on` is an op name, `function` or `any`."""
    if callable(name):
        raise TypeError("register_pass needs parentheses: write @gpuopt.register_pass()")

    def register(function: PassFunction) -> PassFunction:
        registry.register_pass(function, name, on)
        return function

    return register
