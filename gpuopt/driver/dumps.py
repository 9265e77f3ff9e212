"""`--mlir-print-ir-*`: the IR before and after passes, on standard error or in a tree of files."""

from __future__ import annotations

import os
import re
from collections.abc import Callable

from gpuopt.driver.files import STDIO, refuse_overwriting, write_output
from gpuopt.driver.flags import Options
from gpuopt.driver.messages import Say, printable
from gpuopt.ir.diagnostics import CompileError
from gpuopt.ir.operation import Op
from gpuopt.ir.strings import symbol_text
from gpuopt.passes.manager import Observer
from gpuopt.passes.pipeline import Step
from gpuopt.passes.registry import find_pass
from gpuopt.printer import print_op

_LONGEST_FOLDER = 60  # characters, of up to four bytes


def header(what: str, step: Step, outcome: str = "", scope: str = "") -> str:
    return f"// -----// IR {what} {step.definition.title}{outcome} ({step.definition.name}){scope} //----- //\n"


def operation_text(op: Op) -> str:
    """`'func.func' operation: @main`."""
    return f"'{op.name}' operation" + ("" if op.symbol_name is None else f": {symbol_text(op.symbol_name)}")


def _folder(op: Op) -> str:
    symbol = "no-symbol-name" if op.symbol_name is None else op.symbol_name
    return re.sub(r"[/\\\0-\x1f]", "_", f"{op.name.replace('.', '_')}_{symbol}")[:_LONGEST_FOLDER]


class _Tree:
    """A folder for each op, in which a file's name begins with how many dumps it and the ops around it have had."""

    def __init__(self, options: Options) -> None:
        self.options = options
        self.counts: dict[tuple[str, ...], int] = {}

    def write(self, step: Step, op: Op, text: str) -> None:
        folders = tuple([_folder(each) for each in reversed([op, *op.ancestors()])])
        self.counts[folders] = self.counts.get(folders, -1) + 1
        numbers = [str(self.counts.setdefault(folders[: depth + 1], 0)) for depth in range(len(folders))]
        path = os.path.join(self.options.tree_dir, *folders, f"{'_'.join(numbers)}_{step.definition.name}.mlir")
        refuse_overwriting([*(self.options.inputs or [STDIO]), *self.options.definitions], [("a dump", path)])
        write_output(path, text, make_folder=True)


class Dumps(Observer):
    def __init__(self, options: Options, text_of: Callable[[Op], str], say: Say) -> None:
        self.options = options
        self.text_of = text_of
        self.say = say
        self.ahead = _pass_names(options.print_before)
        self.behind = _pass_names(options.print_after)
        self.tree = _Tree(options) if options.tree_dir else None
        self.ran: dict[str, None] = {}
        self.fingerprints: list[str] = []  # for each pass that is running

    def _dump(self, what: str, step: Step, op: Op, outcome: str = "") -> None:
        is_whole = self.options.module_scope
        title = header(what, step, outcome, f" ({operation_text(op)})" if is_whole else "")
        shown = [op, *op.ancestors()][-1] if is_whole else op
        is_file = shown.parent is None and not self.options.local_scope
        text = self.text_of(shown) + ("\n\n" if is_file else "\n")
        if self.tree:
            self.tree.write(step, op, title + text)
        else:
            self.say([(printable(title), "bold"), (printable(text), "")])

    def _fingerprint(self, op: Op) -> str:
        return print_op(op, generic=True, debug_info=True) if self.options.print_after_change else ""

    def before(self, step: Step, op: Op) -> None:
        self.ran[step.definition.name] = None
        if _is_chosen(step, self.ahead, self.options.print_before_all):
            self._dump("Dump Before", step, op)
        self.fingerprints.append(self._fingerprint(op))

    def after(self, step: Step, op: Op) -> None:
        options, old = self.options, self.fingerprints.pop()
        wants_all = options.print_after_all or (options.print_after_change and not self.behind)
        if options.print_after_failure or not _is_chosen(step, self.behind, wants_all):
            return
        if not options.print_after_change or self._fingerprint(op) != old:
            self._dump("Dump After", step, op)

    def failed(self, step: Step, op: Op, error: CompileError) -> None:
        self.fingerprints.pop()
        if _is_chosen(step, self.behind, self.options.print_after_all or self.options.print_after_failure):
            self._dump("Dump After", step, op, " Failed")

    def hints(self) -> list[str]:
        """One for each pass that was named and never ran."""
        ran = f"those that ran are {', '.join(self.ran)}" if self.ran else "no pass ran"
        missed = [name for name in dict.fromkeys(self.ahead + self.behind) if name not in self.ran]
        return [f"there is no dump for the pass '{name}', since it never ran; {ran}" for name in missed]


def _pass_names(lists: list[str]) -> list[str]:
    return [find_pass(name).name for names in lists for name in names.split(",")]


def _is_chosen(step: Step, names: list[str], wants_all: bool) -> bool:
    return step.definition.name in names or (wants_all and not step.definition.is_pipeline)
