"""The flags of `gpuopt`, and reading them as mlir-opt does.

A flag takes one dash or two, and the order of pass flags matters; click can do neither. It also
takes longer to import than mlir-opt takes to run. So this table is scanned here, and click is
given it to lay out the help.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from gpuopt.bytecode import NEWEST_VERSION
from gpuopt.driver.files import SPLIT_MARKER
from gpuopt.ir.diagnostics import CompileError
from gpuopt.passes.registry import PASSES

_NUMBER, _NUMBER_OR_NEVER = "N", "N or -1"
_SYNONYMS = {"h": "help", "help-hidden": "help", "help-list-hidden": "help_list", "p": "pipeline"}


class Flag:
    """`value` names its argument. A flag without one is a switch, which also takes `=false`."""

    def __init__(self, name: str, help: str, default: object, value: str, bare: str) -> None:
        self.name = name
        self.help = help
        self.default = default
        self.value = value
        self.bare = bare  # what it means without `=`, if its argument is optional

    def read(self, given: str | None, following: Iterator[str]) -> bool | int | str:
        """`given` is what follows `=`. Without that, the argument may be the next word."""
        if not self.value:
            return self._switch(given)
        text = given
        if text is None:
            text = self.bare or next(following, None)
        if text is None:
            raise CompileError(f"'--{self.name}' needs a value: {self.value}")
        if self.choices:
            return self._choice(text or self.bare)
        return self._number(text) if self.value in (_NUMBER, _NUMBER_OR_NEVER) else text

    def _switch(self, given: str | None) -> bool:
        if given is not None and given.lower() not in ("true", "false", "1", "0"):
            raise CompileError(f"'--{self.name}' is a switch, which may be true or false, but not '{given}'")
        return given is None or given.lower() in ("true", "1")

    def _choice(self, text: str) -> str:
        if text not in self.choices:
            raise CompileError(f"'--{self.name}' may be {' or '.join(self.choices)}, but not '{text}'")
        return text

    def _number(self, text: str) -> int:
        is_number = text.isascii() and text.isdigit() and len(text) < 20
        if not (is_number or (text == "-1" and self.value == _NUMBER_OR_NEVER)):
            raise CompileError(f"'--{self.name}' needs a whole number, not '{text}'")
        return int(text)

    @property
    def choices(self) -> list[str]:
        return self.value.split("|") if "|" in self.value else []


def flag(name: str, help: str, default: object = False, value: str = "", bare: str = "") -> Any:
    """Declares a field of `Options`, which has the type of the flag's value."""
    return Flag(name, help, default, value, bare)


class Options:
    """The command line. An option whose default is a list may be repeated."""

    output: str = flag("o", "Write to FILE instead of standard output.", "-", "FILE")
    pipeline: str | None = flag("pass-pipeline", "Run a pipeline, such as 'builtin.module(cse)'.", None, "PIPELINE")
    split_marker: str = flag(
        "split-input-file", "Treat the parts between '// -----' lines apart.", "", "MARKER", SPLIT_MARKER
    )
    output_marker: str = flag("output-split-marker", "What to print between the parts.", SPLIT_MARKER, "MARKER")
    verify_diagnostics: str = flag(
        "verify-diagnostics", "Check diagnostics against expected-* comments.", "", "all|only-expected", "all"
    )
    allow_unregistered: bool = flag("allow-unregistered-dialect", "Accept dialects that mlir-opt does not know.")
    no_implicit_module: bool = flag("no-implicit-module", "Do not wrap the input in a module.")
    verify_each: bool = flag("verify-each", "Verify after each pass (on by default).", True)
    verify_roundtrip: bool = flag("verify-roundtrip", "Check that the IR reads back as it is printed.")
    skip_verifier: bool = flag("mlir-very-unsafe-disable-verifier-on-parsing", "Do not verify the input.")
    verbosity: str = flag(
        "mlir-diagnostic-verbosity-level",
        "Show no milder diagnostics than these.",
        "remarks",
        "errors|warnings|remarks",
    )
    no_notes: bool = flag("mlir-disable-diagnostic-notes", "Show diagnostics without their notes.")
    notes_op: bool = flag("mlir-print-op-on-diagnostic", "Add the op to a diagnostic, in generic form.")
    notes_stack: bool = flag("mlir-print-stacktrace-on-diagnostic", "Add the Python stack to a diagnostic.")
    no_hints: bool = flag("no-hints", "Do not warn of what a pass has left undone.")
    fatal_hints: bool = flag("fatal-hints", "Make any hint an error, even with --no-hints.")
    generic: bool = flag("mlir-print-op-generic", "Print every op in generic form.")
    debug_info: bool = flag("mlir-print-debuginfo", "Print locations.")
    local_scope: bool = flag("mlir-print-local-scope", "Print attributes and locations in place, without aliases.")
    elide_above: int | None = flag("mlir-elide-elementsattrs-if-larger", "Elide constants of more elements.", None, "N")
    longest_resource: int | None = flag(
        "mlir-elide-resource-strings-if-larger", "Leave out resources of more characters.", None, "N"
    )
    hex_above: int | None = flag(
        "mlir-print-elementsattrs-with-hex-if-larger", "Print constants of more elements in hex.", None, "N or -1"
    )
    pretty_locations: bool = flag("mlir-pretty-debuginfo", "Print locations in a short form, which cannot be read.")
    skip_regions: bool = flag("mlir-print-skip-regions", "Print each region as {...}.")
    unique_names: bool = flag("mlir-print-unique-ssa-ids", "Give no two values the same number.")
    names_from_locations: bool = flag("mlir-use-nameloc-as-prefix", "Name values after their locations.")
    value_users: bool = flag("mlir-print-value-users", "List each value's users in a comment.")
    assume_verified: bool = flag("mlir-print-assume-verified", "Do not fall back on generic form for invalid IR.")
    emit_bytecode: bool = flag("emit-bytecode", "Write bytecode instead of text.")
    bytecode_version: int | None = flag("emit-bytecode-version", "Write this version of it, from 0 to 6.", None, "N")
    elide_resources: bool = flag("elide-resource-data-from-bytecode", "Leave the bytes of resources out of it.")
    single_threaded: bool = flag("mlir-disable-threading", "Accepted as in mlir-opt; one file always takes one core.")
    output_dir: str = flag("output-dir", "Write each input's result under DIR.", "", "DIR")
    jobs: int = flag("j", "With --output-dir, use N worker processes (default: one for each core).", 0, "N")
    plugins: list[str] = flag("load-plugin", "Run a Python file that declares passes or dialects.", [], "FILE")
    irdl_file: str = flag("irdl-file", "Load the dialects that FILE defines in irdl.", "", "FILE")
    generate_checks: bool = flag("generate-checks", "Print FileCheck lines for the output instead of it.")
    print_before: list[str] = flag("mlir-print-ir-before", "Dump the IR before these passes.", [], "PASS,...")
    print_after: list[str] = flag("mlir-print-ir-after", "Dump the IR after these passes.", [], "PASS,...")
    print_before_all: bool = flag("mlir-print-ir-before-all", "Dump the IR before each pass.")
    print_after_all: bool = flag("mlir-print-ir-after-all", "Dump the IR after each pass.")
    print_after_change: bool = flag("mlir-print-ir-after-change", "Dump the IR only after passes that change it.")
    print_after_failure: bool = flag("mlir-print-ir-after-failure", "Dump the IR only after a pass that fails.")
    module_scope: bool = flag("mlir-print-ir-module-scope", "Dump the whole module, whatever the pass ran on.")
    tree_dir: str = flag("mlir-print-ir-tree-dir", "Write the dumps to files under DIR.", "", "DIR")
    print_diff: bool = flag("print-ir-diff", "Show what each pass changed.")
    trace_rules: bool = flag("trace-rules", "Show which fold, pattern or conversion rule changed what.")
    dump_pipeline: bool = flag("dump-pass-pipeline", "Show the pipeline before it runs.")
    timing: bool = flag("mlir-timing", "Show where the time went.")
    timing_display: str = flag(
        "mlir-timing-display", "Times by place in the pipeline, or by name.", "tree", "tree|list"
    )
    timing_format: str = flag("mlir-output-format", "The format of the times.", "text", "text|json")
    statistics: bool = flag("mlir-pass-statistics", "Show what the passes have counted.")
    statistics_display: str = flag(
        "mlir-pass-statistics-display", "Counts by place in the pipeline, or by name.", "pipeline", "pipeline|list"
    )
    html_report: str = flag("html-report", "Write a page with each pass's IR, changes and time.", "", "FILE")
    reproducer: str = flag(
        "mlir-pass-pipeline-crash-reproducer", "If a pass fails, write input and pipeline.", "", "FILE"
    )
    local_reproducer: bool = flag("mlir-pass-pipeline-local-reproducer", "Write only that pass, and its input.")
    generated_reproducer: str = flag("mlir-generate-reproducer", "Write the output and the pipeline.", "", "FILE")
    run_reproducer: bool = flag("run-reproducer", "Run the pipeline that is stored in the input.")
    traceback: bool = flag("traceback", "Show the Python stack of a pass or plugin that raises.")
    list_passes: bool = flag("list-passes", "List the passes and their options.")
    show_dialects: bool = flag("show-dialects", "List the dialects that gpuopt models.")
    describe: str | None = flag("describe", "Describe an op, a type, an attribute or a dialect.", None, "NAME")
    version: bool = flag("version", "Show the version.")
    help: bool = flag("help", "Show this help.")
    help_list: bool = flag("help-list", "Show this help, and list the passes.")

    @property
    def wants_listing(self) -> bool:
        listings = self.help, self.help_list, self.version, self.list_passes, self.show_dialects
        return any(listings) or self.describe is not None

    @property
    def watches_passes(self) -> bool:
        dumps = self.print_before, self.print_after, self.print_before_all, self.print_after_all
        others = self.print_diff, self.dump_pipeline, self.timing, self.statistics, self.html_report, self.reproducer
        return any((*dumps, self.print_after_change, self.print_after_failure, self.trace_rules, *others))

    @property
    def has_rare_style(self) -> bool:
        switches = self.pretty_locations, self.skip_regions, self.unique_names, self.names_from_locations
        return any((*switches, self.value_users, self.hex_above is not None, self.longest_resource is not None))

    @property
    def side_outputs(self) -> list[tuple[str, str]]:
        """The files besides `-o` that are to be written, each after its role."""
        roles = {
            "--html-report": self.html_report,
            "the reproducer": self.reproducer,
            "--mlir-generate-reproducer": self.generated_reproducer,
        }
        return [(role, path) for role, path in roles.items() if path]

    @property
    def definitions(self) -> list[str]:
        """The files that declare passes or dialects."""
        return [*self.plugins, self.irdl_file] if self.irdl_file else self.plugins

    def __init__(self, arguments: Sequence[str] = ()) -> None:
        self.inputs: list[str] = []
        self.passes: list[tuple[str, str]] = []  # names and option texts; or unknown flags, until plugins load
        for field, each in FLAGS.items():
            setattr(self, field, [] if isinstance(each.default, list) else each.default)
        fields = {each.name: field for field, each in FLAGS.items()} | _SYNONYMS
        words = iter(arguments)
        for word in words:
            name, equals, given = word.removeprefix("-").removeprefix("-").partition("=")
            if word == "--":
                self.inputs += words
            elif word == "-" or not word.startswith("-"):
                self.inputs.append(word)
            elif word.startswith("-j") and word[2:].isdecimal():
                self.jobs = int(FLAGS["jobs"].read(word[2:], words))
            elif name not in fields:
                self.passes.append((name, given))
            else:
                value = FLAGS[fields[name]].read(given if equals else None, words)
                old = getattr(self, fields[name])
                setattr(self, fields[name], [*old, value] if isinstance(old, list) else value)
        self._check_bytecode_flags()

    def _check_bytecode_flags(self) -> None:
        if not self.emit_bytecode and (self.bytecode_version is not None or self.elide_resources):
            raise CompileError("--emit-bytecode-version and --elide-resource-data-from-bytecode need --emit-bytecode")
        if (self.bytecode_version or 0) > NEWEST_VERSION:
            raise CompileError(f"'--emit-bytecode-version' must be from 0 to {NEWEST_VERSION}")
        if self.emit_bytecode and self.generate_checks:
            raise CompileError("--generate-checks needs text, so it does not go with --emit-bytecode")


FLAGS = {field: each for field, each in vars(Options).items() if isinstance(each, Flag)}


def unknown_flag(name: str) -> CompileError:
    from gpuopt.passes.absent import ABSENT, suggestion

    if name in ABSENT:
        return CompileError(f"'--{name}' is {ABSENT[name]}; see --help and --list-passes")
    advice = suggestion(name, [*PASSES, *[each.name for each in FLAGS.values()]], "--")
    return CompileError(f"unknown flag or pass '--{name}'{advice or '; see --help and --list-passes'}")
