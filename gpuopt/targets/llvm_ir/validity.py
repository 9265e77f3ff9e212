"""Refuses what the dialect's verifier passes and LLVM's own does not."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import llvm
from gpuopt.ir import Decline, DictAttr, IntegerType, Op, Rules, StringAttr, Value

# Of each group, a parameter may have one.
_EXCLUSIVE = (
    ("byval", "inalloca", "preallocated", "inreg", "nest", "byref"),
    ("byval", "inalloca", "preallocated", "sret", "nest", "byref"),
    ("readnone", "readonly", "writeonly"),
    ("signext", "zeroext"),
    ("inalloca", "readonly"),
    ("sret", "returned"),
)
_ONLY_OF_INTRINSICS = "llvm.elementtype", "llvm.immarg"
# What `llvm.assume` can say, and the operands that each takes: `p` is a pointer, `i` an integer and `x` anything.
_ASSUMPTIONS = {
    "align": ("pi", "pii"),
    "cold": ("",),
    "dereferenceable": ("pi",),
    "dereferenceable_or_null": ("pi",),
    "nonnull": ("p",),
    "noundef": ("p", "i", "x"),
    "separate_storage": ("pp",),
}

checks = Rules()


def check_parameters(parameters: Sequence[DictAttr], callee: str | None) -> None:
    for attrs in parameters:
        for group in _EXCLUSIVE:
            if len(found := [word for word in group if "llvm." + word in attrs]) > 1:
                raise Decline(f"an argument cannot be both 'llvm.{found[0]}' and 'llvm.{found[1]}'")
        for key in _ONLY_OF_INTRINSICS:
            if key in attrs and not (callee or "").startswith("llvm."):
                raise Decline(f"only an intrinsic takes an argument with '{key}'")


@checks.on(llvm.Call)
def call(op: llvm.Call, symbols: dict[str, Op]) -> None:
    check_parameters(op.arg_attrs or (), op.callee)
    callee = symbols.get(op.callee or "")
    parameters = list(op.arg_attrs or ())
    if isinstance(callee, llvm.Func):
        parameters += callee.arg_attrs or ()
    is_prepared = op.tail_call_kind == "musttail" or StringAttr("preallocated") in (op.op_bundle_tags or ())
    if not is_prepared and any("llvm.preallocated" in attrs for attrs in parameters):
        raise Decline("an 'llvm.preallocated' argument needs the bundle \"preallocated\", or 'musttail'")


@checks.on(llvm.VaStart)
def variadic_start(op: llvm.VaStart, symbols: dict[str, Op]) -> None:
    function = op.enclosing(llvm.Func)
    if function is None or not function.function_type.is_variadic:
        raise Decline("its function is not variadic")


@checks.on(llvm.LifetimeStart, llvm.LifetimeEnd)
def lifetime(op: llvm.OnPointer, symbols: dict[str, Op]) -> None:
    if not isinstance(op.ptr.op, (llvm.Alloca, llvm.Poison)):
        raise Decline("its pointer must be the result of an 'llvm.alloca'")


def _letter(value: Value) -> str:
    if isinstance(value.type, llvm.PointerType):
        return "p"
    return "i" if isinstance(value.type, IntegerType) else "x"


@checks.on(llvm.Assume)
def assumption(op: llvm.Assume, symbols: dict[str, Op]) -> None:
    if op.op_bundle_tags and not (isinstance(op.cond.op, llvm.Constant) and op.cond.const):
        raise Decline("with bundles, its condition must be the constant true")
    for tag, values in op.bundles:
        given = "".join(map(_letter, values))
        if tag not in (*_ASSUMPTIONS, "ignore"):
            raise Decline(f"'{tag}' is none of the assumptions {', '.join(_ASSUMPTIONS)}")
        if tag != "ignore" and given not in _ASSUMPTIONS[tag]:
            raise Decline(f"the assumption '{tag}' does not take these operands")


@checks.on(llvm.InlineAsm)
def inline_assembly(op: llvm.InlineAsm, symbols: dict[str, Op]) -> None:
    """A constraint is an output (`=`), an input or a clobber (`~`). An output in memory (`=*`) takes an operand."""
    constraints = op.constraints.split(",") if op.constraints else []
    outputs = [each for each in constraints if each.startswith("=") and not each.startswith("=*")]
    inputs = [each for each in constraints if each not in outputs and not each.startswith("~")]
    if op.out is None:
        results = 0
    elif isinstance(op.out.type, llvm.StructType):
        results = len(op.out.type.members)
    else:
        results = 1
    if (len(outputs), len(inputs)) != (results, len(op.args)):
        named = f"{len(outputs)} outputs and {len(inputs)} inputs"
        raise Decline(f"its constraints name {named}, but it has {results} and {len(op.args)}")
    if len(outputs) == 1 and op.out and isinstance(op.out.type, llvm.StructType):
        raise Decline("a single output cannot be a struct")
    ranks = [{"=": 0, "~": 2}.get(each[:1], 1) for each in constraints]
    if ranks != sorted(ranks) or not all(each.strip("=*&~") for each in constraints):
        raise Decline("its constraints must be outputs, then inputs, then clobbers, and none may be empty")
    typed = {at for at, attrs in enumerate(op.operand_attrs or ()) if isinstance(attrs, DictAttr) and attrs.items}
    if typed != {at for at, each in enumerate(inputs) if each.lstrip("=").startswith("*")}:
        raise Decline("the operands with an 'elementtype' must be those whose constraint has a '*'")
