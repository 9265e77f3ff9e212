"""Translates what a module says to the linker: aliases, ifuncs, constructors, options and flags."""

from __future__ import annotations

from gpuopt.dialects import llvm
from gpuopt.dialects.llvm.attributes.module_flags import CallGraphEntryAttr, ProfileSummaryAttr
from gpuopt.dialects.llvm.ops.linking import Alias, GlobalCtors, Hooks, IFunc, LinkerOptions, ModuleFlags
from gpuopt.ir import ArrayAttr, Attribute, Decline, IntegerAttr, Rules, StringAttr, SymbolRef, i64
from gpuopt.targets.llvm_ir.module import CONSTRUCTORS, DESTRUCTORS, ModuleWriter
from gpuopt.targets.llvm_ir.operands import Address, constant_of, integer
from gpuopt.targets.llvm_ir.spelling import global_name, linkage_text, metadata_string, type_text, words
from gpuopt.targets.llvm_ir.symbols import value_of_region

rules = Rules()  # each takes an op of the module and the `ModuleWriter`

_COUNTS = "total_count", "max_count", "max_internal_count", "max_function_count", "num_counts", "num_functions"


def _head(op: Alias | IFunc) -> str:
    return words(global_name(op.sym_name), "=", linkage_text(op.linkage), op.dso_local and "dso_local", op.visibility)


@rules.on(Alias)
def alias(op: Alias, module: ModuleWriter) -> None:
    target = value_of_region(op.initializer, module)
    is_expression = not isinstance(target, Address) or target.offset  # LLVM reads those without a type
    start = words(_head(op), op.thread_local and "thread_local", op.unnamed_addr, "alias", type_text(op.alias_type))
    module.globals.append(f"{start}, {target.text if is_expression else target}")


@rules.on(IFunc)
def ifunc(op: IFunc, module: ModuleWriter) -> None:
    resolver = Address(op.resolver_type, op.resolver)
    module.globals.append(words(_head(op), op.unnamed_addr, f"ifunc {type_text(op.i_func_type)}, {resolver}"))


def _pointer(symbol: Attribute | None, module: ModuleWriter) -> Address:
    name = symbol.root if isinstance(symbol, SymbolRef) else None
    if name is not None and name not in module.symbols:
        raise Decline(f"there is no symbol {symbol}")
    return Address(llvm.ptr, name)


@rules.on(Hooks)
def hooks(op: Hooks, module: ModuleWriter) -> None:
    for name, priority, data in zip(op.functions, op.priorities, op.data, strict=True):
        module.add_hook(
            CONSTRUCTORS if isinstance(op, GlobalCtors) else DESTRUCTORS,
            priority,
            global_name(name),
            _pointer(data, module).text,
        )


@rules.on(LinkerOptions)
def linker_options(op: LinkerOptions, module: ModuleWriter) -> None:
    node = module.metadata(*[metadata_string(option) for option in op.options])
    module.named_metadata.setdefault("llvm.linker.options", []).append(node)


@rules.on(ModuleFlags)
def module_flags(op: ModuleFlags, module: ModuleWriter) -> None:
    for flag in op.flags:
        module.add_flag(flag.behavior, flag.key, _flag_value(flag.value, module))


def _flag_value(value: Attribute, module: ModuleWriter) -> str:
    match value:
        case IntegerAttr():
            return str(integer(value.value))
        case StringAttr():
            return metadata_string(value.value)
        case ArrayAttr():
            return module.nodes.distinct(value, *[_flag_value(each, module) for each in value.items])
        case CallGraphEntryAttr():
            ends = [_function_or_null(each, module) for each in (value.caller, value.callee)]
            return module.metadata(*ends, integer(value.count, i64))
    assert isinstance(value, ProfileSummaryAttr)
    return _profile_summary(value, module)


def _function_or_null(symbol: SymbolRef | None, module: ModuleWriter) -> Address | str:
    """A profile may name a function that has since been removed."""
    return _pointer(symbol, module) if symbol and symbol.root in module.symbols else "null"


def _profile_summary(summary: ProfileSummaryAttr, module: ModuleWriter) -> str:
    entries: dict[str, object] = {"ProfileFormat": metadata_string(summary.format)}
    for field in (*_COUNTS, "is_partial_profile"):
        if (count := getattr(summary, field)) is not None:
            entries[field.title().replace("_", "")] = integer(count, i64)
    if ratio := summary.partial_profile_ratio:
        entries["PartialProfileRatio"] = constant_of(ratio, ratio.type)
    rows = [[integer(number, i64) for number in cutoff.field_values] for cutoff in summary.detailed_summary]
    entries["DetailedSummary"] = module.metadata(*[module.metadata(*row) for row in rows])
    return module.metadata(*[module.metadata(f'!"{key}"', value) for key, value in entries.items()])
