"""Takes one input through gpuopt: text, parser, verifier, passes, printer, text."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from gpuopt.bytecode import NEWEST_VERSION
from gpuopt.driver.command import stack_of
from gpuopt.driver.files import Pages, display_name, read_input, split_parts
from gpuopt.driver.flags import Options, unknown_flag
from gpuopt.ir.diagnostics import CompileError, Diagnostic, Handler, handling_diagnostics
from gpuopt.ir.locations import FileLoc, Source
from gpuopt.ir.operation import Op
from gpuopt.ir.plugins import load_plugin
from gpuopt.ir.strings import unquote
from gpuopt.ir.verify.verifier import verify
from gpuopt.parser import Reader, read_module
from gpuopt.passes.manager import PassManager
from gpuopt.passes.pipeline import Pipeline, Step, parse_pipeline
from gpuopt.passes.registry import PASSES, has_pass
from gpuopt.passes.table import ANY
from gpuopt.printer import print_op, print_pages

if TYPE_CHECKING:
    from gpuopt.driver.messages import Span
    from gpuopt.driver.watch import Watch

UPGRADE = "upgrade-legacy-syntax"
Resources = dict[str, dict[str, str]]  # a file's external ones, by group and key
_HIDDEN = {"errors": ("warning", "remark"), "warnings": ("remark",), "remarks": ()}  # by level of verbosity


def read_file(path: str, allow_unregistered: bool) -> tuple[Op, Resources]:
    """The verified module of a file of text or bytecode."""
    content, name = read_input(path), display_name(path)
    if isinstance(content, bytes):
        from gpuopt.bytecode.reader import read_bytecode

        module, resources = read_bytecode(content, name, allow_unregistered=allow_unregistered)
    else:
        reader = Reader(Source(content, name), allow_unregistered)
        module, resources = read_module(reader), reader.external_resources
    verify(module)
    return module, resources


def load_definitions(options: Options) -> None:
    """Make known what the plugins and the irdl file declare."""
    for plugin in options.plugins:
        load_plugin(plugin)
    if options.irdl_file:
        from gpuopt.dialects.irdl.loading import load_dialects

        load_dialects(read_file(options.irdl_file, allow_unregistered=False)[0])


def pipeline_of(options: Options) -> Pipeline:
    """From `--pass-pipeline`, or else from the pass flags."""
    pipeline = Pipeline()
    for name, given in options.passes:
        if not has_pass(name):
            raise unknown_flag(name)
        pipeline.add(Step(PASSES[name], given))
    if options.pipeline is not None:
        if pipeline.items:
            raise CompileError("'--pass-pipeline' option can't be used with individual pass options")
        return parse_pipeline(options.pipeline)
    if options.no_implicit_module:
        pipeline.anchor = ANY
    return pipeline


class Job:
    """`failed` says whether any part of the input had an error. All messages go to `say`."""

    def __init__(self, options: Options, pipeline: Pipeline, say: Callable[[list[Span]], None]) -> None:
        self.options = options
        self.pipeline = pipeline
        self.say = say
        self.failed = False
        self._hints: set[str] = set()  # the verifier would repeat its own after each pass
        self._root: Op | None = None  # of the part that is being worked on
        self.watch: Watch | None = None
        if options.watches_passes:
            from gpuopt.driver import watch

            self.watch = watch.Watch(options, self._dump_text, say)

    def run(self, content: str | bytes, name: str) -> Pages | bytes:
        """Bytes, given or returned, are bytecode."""
        options = self.options
        if isinstance(content, bytes):
            outputs = [self._checked(Source("", name), content)]
        elif options.emit_bytecode and options.split_marker and options.split_marker in content:
            raise CompileError("bytecode holds one module, and --split-input-file makes several of this input")
        else:
            outputs = [self._checked(source) for source in split_parts(content, name, options.split_marker)]
        if self.watch:
            for message in () if self.failed else self.watch.dumps.hints():
                self._report(Diagnostic("warning", FileLoc(name, 0, 0), message, is_hint=True))
            self.watch.finish(name)
        if options.emit_bytecode:
            return outputs[0]
        parts = [each for each in outputs if isinstance(each, list)]
        if options.generate_checks:
            from gpuopt.driver.checks import checks_for

            parts = [[checks_for("".join(pages))] for pages in parts]
        marker = options.output_marker + "\n" if options.output_marker else ""
        return [page for pages in parts for page in (marker, *pages)][1:]

    def _pages(self, op: Op, generic: bool, resources: Resources) -> Pages:
        options = self.options
        if options.has_rare_style:
            from gpuopt.printer.styles import Style, print_styled

            style = Style(*[getattr(options, field) for field in Style._fields])
            return [print_styled(op, style._replace(generic=generic), resources)]
        return print_pages(op, generic, options.debug_info, options.local_scope, options.elide_above, resources)

    def _needs_generic_form(self, op: Op) -> bool:
        """For IR that may be invalid, such as after a pass that failed."""
        from gpuopt.printer.display import is_valid

        return self.options.generic or not (self.options.assume_verified or is_valid(op))

    def _dump_text(self, op: Op) -> str:
        return "".join(self._pages(op, self._needs_generic_form(op), {}))

    def _report(self, diagnostic: Diagnostic) -> None:
        from gpuopt.driver.messages import as_error, spans_of

        if diagnostic.is_hint:
            is_hidden = self.options.no_hints or self.options.verbosity == "errors"
            if (is_hidden and not self.options.fatal_hints) or str(diagnostic) in self._hints:
                return
            self._hints.add(str(diagnostic))
            if self.options.fatal_hints:
                diagnostic = as_error(diagnostic)
        self.failed |= diagnostic.severity == "error"
        self.say(spans_of(diagnostic, with_notes=not self.options.no_notes))

    def _deliver(self, handler: Handler, diagnostic: Diagnostic, error: CompileError | None = None) -> None:
        options = self.options
        if diagnostic.severity in _HIDDEN[options.verbosity] and not diagnostic.is_hint:
            return
        if (options.notes_op or options.notes_stack) and not diagnostic.is_hint:
            from gpuopt.driver.notes import note_op, note_stack

            if options.notes_stack:
                note_stack(diagnostic, error)
            if options.notes_op and self._root is not None:
                note_op(diagnostic, self._root)
        handler(diagnostic)

    def _checked(self, source: Source, bytecode: bytes | None = None) -> Pages | bytes:
        if not self.options.verify_diagnostics:
            return self._handled(source, bytecode, self._report)
        from gpuopt.driver.expectations import Expectations

        expectations = Expectations(source, only_expected=self.options.verify_diagnostics == "only-expected")

        def handle(diagnostic: Diagnostic) -> None:
            if diagnostic.is_hint and self.options.fatal_hints:
                self._report(diagnostic)
            else:
                expectations(diagnostic)

        output = self._handled(source, bytecode, handle)
        for problem in expectations.problems():
            self._report(problem)
        return output

    def _handled(self, source: Source, bytecode: bytes | None, handler: Handler) -> Pages | bytes:
        try:
            with handling_diagnostics(lambda diagnostic: self._deliver(handler, diagnostic)):
                return self._transform(source, bytecode)
        except CompileError as error:
            if self.options.traceback:
                self.say([(stack_of(error), "")])
            for diagnostic in error.diagnostics:
                self._deliver(handler, diagnostic, error)
            return []

    def _read(self, source: Source, bytecode: bytes | None) -> tuple[Op, Resources, bool]:
        """The IR, its resources, and whether it is in the syntax of 2019."""
        is_lenient = self.options.allow_unregistered
        is_wrapped = not self.options.no_implicit_module
        if bytecode is not None:
            from gpuopt.bytecode.reader import read_bytecode

            found = read_bytecode(bytecode, source.name, allow_unregistered=is_lenient, implicit_module=is_wrapped)
            return *found, False
        reader = Reader(source, is_lenient)
        is_legacy = reader.token == "func"  # today's functions begin `func.func`
        if is_legacy:
            from gpuopt.legacy.reader import LegacyReader

            reader = LegacyReader(source)
        return read_module(reader, is_wrapped), reader.external_resources, is_legacy

    def _transform(self, source: Source, bytecode: bytes | None) -> Pages | bytes:
        options = self.options
        root, resources, is_legacy = self._read(source, bytecode)
        self._root = root
        if not options.skip_verifier:
            verify(root)
        pipeline = _stored_pipeline(resources, root) if options.run_reproducer else self.pipeline
        if is_legacy and [step.definition.name for step in pipeline.steps()[:1]] != [UPGRADE]:
            return [self._legacy_text(root, pipeline)]
        if options.verify_roundtrip and not is_legacy:
            _check_roundtrip(root)
        return self._output_after(pipeline, root, resources)

    def _output_after(self, pipeline: Pipeline, root: Op, resources: Resources) -> Pages | bytes:
        options, watch = self.options, self.watch
        if watch:
            watch.start(pipeline, root)
        PassManager(options.verify_each, [watch] if watch else ()).run(pipeline, root)
        if pipeline.items and not (options.verify_each and isinstance(pipeline.items[-1], Step)):
            verify(root)  # a nested pipeline has verified only the ops that it ran on
        if options.generated_reproducer:
            from gpuopt.driver.reproducer import write_reproducer

            write_reproducer(options.generated_reproducer, pipeline, root)
        output = self._output(root, resources)
        if watch:
            watch.ledger.end_phase("Output")
        return output

    def _output(self, root: Op, resources: Resources) -> Pages | bytes:
        options = self.options
        if not options.emit_bytecode:
            generic = self._needs_generic_form(root) if options.skip_verifier else options.generic
            return [*self._pages(root, generic, resources), "" if options.local_scope else "\n"]
        from gpuopt.bytecode.writer import write_bytecode

        version = NEWEST_VERSION if options.bytecode_version is None else options.bytecode_version
        return write_bytecode(
            root, version=version, elide_resources=options.elide_resources, external_resources=resources
        )

    def _legacy_text(self, root: Op, pipeline: Pipeline) -> str:
        from gpuopt.legacy.writer import print_legacy

        if pipeline.items or self.options.generic or self.options.no_implicit_module or self.options.emit_bytecode:
            raise root.plain_error(f"this file is in the syntax of 2019; run -{UPGRADE} on it first")
        return print_legacy(root)


def _stored_pipeline(resources: Resources, root: Op) -> Pipeline:
    stored = resources.pop("mlir_reproducer", {}).get("pipeline", "")
    if not stored.startswith('"'):
        raise root.plain_error("--run-reproducer needs a file that --mlir-pass-pipeline-crash-reproducer wrote")
    return parse_pipeline(unquote(stored))


def _check_roundtrip(root: Op) -> None:
    wanted = print_op(root, generic=True)
    for form, text in (("generic", wanted), ("custom", print_op(root))):
        again = read_module(Reader(Source(text, f"<{form} form>"), allow_unregistered=True), implicit_module=False)
        if print_op(again, generic=True) != wanted:
            raise root.plain_error(f"roundtrip testing failed: the {form} form reads back as different IR")
