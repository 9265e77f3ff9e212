"""Reproducers: files that hold IR and, as a resource, the pipeline to run on it."""

from __future__ import annotations

from gpuopt.driver.dumps import operation_text
from gpuopt.driver.files import write_output
from gpuopt.driver.flags import Options
from gpuopt.ir.diagnostics import CompileError
from gpuopt.ir.operation import Op
from gpuopt.ir.strings import quote
from gpuopt.passes.manager import Observer
from gpuopt.passes.pipeline import Pipeline, Step
from gpuopt.printer import print_op


def _pipeline_text(pipeline: Pipeline, separator: str = ",") -> str:
    groups = pipeline.groups()
    parts = [str(each) if isinstance(each, Step) else ",".join(map(_pipeline_text, each)) for each in groups]
    return f"{pipeline.anchor_text}({separator.join(parts)})"


def _file_text(root: Op, pipeline: str, single_threaded: bool, verify_each: bool) -> str:
    switches = {"disable_threading": single_threaded, "verify_each": verify_each}
    stored = {"pipeline": quote(pipeline)} | {key: str(value).lower() for key, value in switches.items()}
    return print_op(root, external_resources={"mlir_reproducer": stored})


def write_reproducer(path: str, pipeline: Pipeline, root: Op) -> None:
    """That of `--mlir-generate-reproducer`."""
    write_output(path, _file_text(root, _pipeline_text(pipeline), False, False))


class CrashReproducer(Observer):
    """If a pass fails, writes the input and the whole pipeline; or, if local, that pass and its own input."""

    def __init__(self, options: Options) -> None:
        self.options = options
        self.depth = 0  # what runs within a pass cannot be run without it

    def _text(self, root: Op, pipeline: str) -> str:
        return _file_text(root, pipeline, self.options.single_threaded, self.options.verify_each)

    def start(self, pipeline: Pipeline, root: Op) -> None:
        if not self.options.local_reproducer:
            self.whole = self._text(root, _pipeline_text(pipeline, ", "))

    def before(self, step: Step, op: Op) -> None:
        self.depth += 1
        if self.depth == 1 and self.options.local_reproducer:
            self.copy = op.clone()

    def after(self, step: Step, op: Op) -> None:
        self.depth -= 1

    def failed(self, step: Step, op: Op, error: CompileError) -> None:
        self.depth -= 1
        if self.depth:
            return
        path, is_local = self.options.reproducer, self.options.local_reproducer
        write_output(path, self._local_text(step, op) if is_local else self.whole)
        doing = f"`{step.definition.title}` on {operation_text(op)}"
        doing = doing if is_local else f"[{doing}]"
        error.hint(op.loc, f"Pipeline failed while executing {doing}: reproducer generated at `{path}`")

    def _local_text(self, step: Step, op: Op) -> str:
        """Only `op` can have changed, so its copy stands in for it meanwhile."""
        nest, pipeline = [op, *op.ancestors()], str(step)
        for each in nest:
            pipeline = f"{each.name}({pipeline})"
        if op.parent is None:
            return self._text(self.copy, pipeline)
        _swap(op, self.copy)
        text = self._text(nest[-1], pipeline)
        _swap(self.copy, op)
        return text


def _swap(old: Op, new: Op) -> None:
    block, following = old.parent, old.next
    assert block
    old.detach()
    block.insert(new, following)
