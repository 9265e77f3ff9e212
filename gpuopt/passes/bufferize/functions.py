"""Bufferizes the functions of a module, callees first, since a call depends on what its callee does."""

from __future__ import annotations

from collections import defaultdict

from gpuopt.dialects import func, memref
from gpuopt.dialects.bufferization.checks import BUFFER_LAYOUT, WRITABLE
from gpuopt.interfaces.calls import returns_of
from gpuopt.interfaces.functions import attrs_list
from gpuopt.ir import SYMBOL_TABLE, DictAttr, FunctionType, Op, Value, hint
from gpuopt.ir.builtin.types import TENSORS
from gpuopt.passes.bufferize.analysis import Analysis
from gpuopt.passes.bufferize.conversion import convert
from gpuopt.passes.bufferize.copies import insert_copies
from gpuopt.passes.bufferize.facts import TensorFacts, has_tensor_signature, tensor_ops
from gpuopt.passes.bufferize.models.func import Func as FunctionModel
from gpuopt.passes.bufferize.rewriter import Bufferizer


class Functions:
    """Those directly in a module, and the other ops there."""

    def __init__(self, module: Op) -> None:
        self.module = module
        ops = module.children
        functions = [op for op in ops if isinstance(op, func.Func)]
        self.nested_modules = [op for op in ops if op.traits & SYMBOL_TABLE]
        self.callers: dict[Op, list[func.Func]] = defaultdict(list)
        self.named: set[str] = set()  # by `func.constant`
        waiting = {function: self._note_uses(function) for function in functions}  # for so many callees
        self.ordered = [function for function in functions if not waiting[function]]
        for function in self.ordered:  # which grows
            if has_tensor_signature(function):
                for caller in self.callers[function]:
                    waiting[caller] -= 1
                    if not waiting[caller]:
                        self.ordered.append(caller)
        self.recursive = {function: None for function in functions if waiting[function]}  # or calling one

    def _note_uses(self, function: func.Func) -> int:
        """Of the functions that it calls or names. Gives the number of its callees that take or return tensors."""
        users = [op for op in function.walk() if op.dialect == "func"]
        self.named.update([op.value for op in users if isinstance(op, func.Constant)])
        callees = dict.fromkeys(filter(None, [op.resolve() for op in users if isinstance(op, func.Call)]))
        for callee in callees:
            self.callers[callee].append(function)
        return len(list(filter(has_tensor_signature, callees)))

    def _others(self) -> list[Op]:
        ops = self.module.children
        return [op for op in ops if not isinstance(op, func.Func) and not op.traits & SYMBOL_TABLE]

    def analyze(self, analysis: Analysis) -> None:
        for function in (*self.ordered, *self.recursive):
            model = analysis.model(function)
            if isinstance(model, FunctionModel) and function.sym_name not in analysis.options.no_analysis_func_filter:
                analysis.analyze(function)
                if function not in self.recursive:
                    model.summarize()
        for op in self._others():
            analysis.give_up_on(op)

    def convert(self, rw: Bufferizer) -> None:
        options, done = rw.options, set()
        for function in (*self.ordered, *self.recursive):
            was_tensor = [isinstance(type, TENSORS) for type in function.function_type.results]
            is_unanalyzed = options.copy_before_write or function.sym_name in options.no_analysis_func_filter
            self._convert(function, rw, is_unanalyzed)
            done.add(function)
            callers = self.callers[function]
            # A call takes on a new type only for a tensor, and only if it is still to be bufferized.
            if options.function_boundary_type_conversion == "infer-layout-map" and done.isdisjoint(callers):
                is_unused = not callers and function.sym_name not in self.named
                _return_uncast(function, [each or is_unused for each in was_tensor], rw)
            _drop_directives(function)
        for op in self._others():
            self._convert(op, rw, options.copy_before_write)
        for nested in self.nested_modules:
            if tensor_ops(nested):
                hint(nested.loc, "the tensors in a nested module are left alone; run one-shot-bufferize on that module")

    def _convert(self, op: Op, rw: Bufferizer, copies_all: bool) -> None:
        if copies_all:
            insert_copies([op], TensorFacts(rw.options._replace(copy_before_write=True)), rw.listener)
        convert(op, rw)


def _before_cast(value: Value) -> Value:
    return value.op.source if isinstance(value.op, memref.Cast) else value


def _return_uncast(function: func.Func, may_change: list[bool], rw: Bufferizer) -> None:
    """Give each result the type that it has before its cast, if all returns agree on that."""
    returns = returns_of(function) or []
    types = list(function.function_type.results)
    for number in range(len(types)):
        sources = [_before_cast(end.operands[number]) for end in returns]
        if may_change[number] and len({source.type for source in sources}) == 1:
            types[number] = sources[0].type
            for end, source in zip(returns, sources, strict=True):
                end.set_operand(number, source)
                rw.changed(end)
    if tuple(types) != function.function_type.results:
        function.function_type = FunctionType(function.function_type.inputs, tuple(types))


def _drop_directives(function: func.Func) -> None:
    if function.arg_attrs and not function.is_declaration:
        kept = [
            {name: attr for name, attr in attrs.items if name not in (BUFFER_LAYOUT, WRITABLE)}
            for attrs in function.arg_attrs
        ]
        function.set_attr("arg_attrs", attrs_list(list(map(DictAttr.of, kept))))
