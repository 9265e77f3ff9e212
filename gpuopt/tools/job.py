"""Takes one input through gpuopt: text, parser, verifier, passes, printer, text."""

from __future__ import annotations

from collections.abc import Iterator

from gpuopt.ir.diagnostics import CompileError, Diagnostic, Handler, handling_diagnostics
from gpuopt.ir.locations import Source
from gpuopt.ir.operation import Op
from gpuopt.ir.verifier import verify
from gpuopt.parser import Reader, read_module
from gpuopt.passes.manager import PassManager
from gpuopt.passes.pipeline import Pipeline, Step, parse_pipeline
from gpuopt.passes.registry import ANY, PASSES
from gpuopt.printer import print_op
from gpuopt.tools.flags import Options, unknown_flag


def pipeline_of(options: Options) -> Pipeline:
    """From `--pass-pipeline`, or else from the pass flags."""
    pipeline = Pipeline()
    for name, given in options.passes:
        if name not in PASSES:
            raise unknown_flag(name)
        pipeline.add(Step(PASSES[name], given))
    if options.pipeline is not None:
        if pipeline.items:
            raise CompileError("'--pass-pipeline' option can't be used with individual pass options")
        return parse_pipeline(options.pipeline)
    if options.no_implicit_module:
        pipeline.anchor = ANY
    return pipeline


def _parts(text: str, name: str, marker: str) -> Iterator[Source]:
    """The input, or its parts between markers, each with the line number that it has in the file."""
    line = 1
    for part in text.split(marker) if marker else [text]:
        yield Source(part, name, line)
        line += part.count("\n") if marker else 0


class Job:
    """`failed` says whether any part of the input had an error, which went to `handler`."""

    def __init__(self, options: Options, pipeline: Pipeline, handler: Handler) -> None:
        self.options = options
        self.pipeline = pipeline
        self.handler = handler
        self.failed = False

    def run(self, text: str, name: str) -> str:
        outputs = [self._checked(source) for source in _parts(text, name, self.options.split_marker)]
        return (self.options.output_marker and self.options.output_marker + "\n").join(outputs)

    def _report(self, diagnostic: Diagnostic) -> None:
        self.failed |= diagnostic.severity == "error"
        if not (diagnostic.is_hint and self.options.no_hints):
            self.handler(diagnostic)

    def _checked(self, source: Source) -> str:
        if not self.options.verify_diagnostics:
            return self._handled(source, self._report)
        from gpuopt.tools.expectations import Expectations

        expectations = Expectations(source)
        output = self._handled(source, expectations)
        for problem in expectations.problems():
            if self.options.verify_diagnostics != "only-expected" or not problem.message.startswith("unexpected"):
                self._report(problem)
        return output

    def _handled(self, source: Source, handler: Handler) -> str:
        try:
            with handling_diagnostics(handler):
                return self._transform(source)
        except CompileError as error:
            for diagnostic in error.diagnostics:
                handler(diagnostic)
            return ""

    def _transform(self, source: Source) -> str:
        options = self.options
        reader = Reader(source, options.allow_unregistered)
        root = read_module(reader, not options.no_implicit_module)
        verify(root)
        if options.verify_roundtrip:
            _check_roundtrip(root)
        PassManager(options.verify_each).run(self.pipeline, root)
        if self.pipeline.items and not options.verify_each:
            verify(root)  # custom syntax can print only valid ops
        text = print_op(
            root,
            generic=options.generic,
            debug_info=options.debug_info,
            local_scope=options.local_scope,
            elide_elements_above=options.elide_above,
            external_resources=reader.external_resources,
        )
        return text if options.local_scope else text + "\n"


def _check_roundtrip(root: Op) -> None:
    wanted = print_op(root, generic=True)
    for form, text in (("generic", wanted), ("custom", print_op(root))):
        again = read_module(Reader(Source(text, f"<{form} form>"), allow_unregistered=True), implicit_module=False)
        if print_op(again, generic=True) != wanted:
            raise root.plain_error(f"roundtrip testing failed: the {form} form reads back as different IR")
