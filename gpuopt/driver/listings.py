"""What `gpuopt` says of itself: its version, its help, its passes and its dialects."""

from __future__ import annotations

from gpuopt.driver.flags import FLAGS, Flag, Options
from gpuopt.ir import operation
from gpuopt.ir.plugins import load_installed_plugins
from gpuopt.ir.registry import dialect_names
from gpuopt.passes.options import Option
from gpuopt.passes.registry import PASSES

_ABOUT = """Read MLIR text, run passes on it, and print it, as mlir-opt does.

Each pass is a flag, and passes run in the order given: -cse -canonicalize='top-down=false'.
Every flag takes one dash or two. With no FILE, or with -, standard input is read."""


def listing(options: Options, version: str) -> str:
    """What the flags ask for instead of a run."""
    if options.version:
        build = "interpreted" if operation.__file__.endswith(".py") else "compiled"
        return f"gpuopt {version} (follows mlir-opt 22), {build}\n"
    if options.describe is not None:
        from gpuopt.driver.descriptions import describe

        return describe(options.describe)
    if options.help_list:
        return f"{_help_text()}\nPasses:\n{_passes_text()}"
    if options.help:
        return _help_text()
    if options.list_passes:
        return _passes_text()
    return f"Available Dialects: {','.join(dialect_names())}\n"


def _help_text() -> str:
    import click

    def option(flag: Flag) -> click.Parameter:
        dashes = "-" if len(flag.name) == 1 else "--"
        metavar = f"[={flag.value}]" if flag.bare else flag.value
        return click.Option([dashes + flag.name], help=flag.help, is_flag=not flag.value, metavar=metavar)

    options = list(map(option, FLAGS.values()))
    command = click.Command(
        "gpuopt", help=_ABOUT, params=options, add_help_option=False, options_metavar="[FLAGS] [PASSES] [FILE]..."
    )
    return command.get_help(click.Context(command, info_name="gpuopt", max_content_width=120)) + "\n"


def option_type(option: Option) -> str:
    one = "|".join(option.choices) or option.type
    return f"{one},..." if option.is_list else one


def _passes_text() -> str:
    load_installed_plugins()
    lines = []
    for name, each in sorted(PASSES.items()):
        lines.append(f"--{name}\n    {each.summary}")
        for option in each.options.values():
            default = option.spell(option.default)
            lines.append(f"      {option.name}=<{option_type(option)}>{default and f' (default: {default})'}")
    return "\n".join(lines) + "\n"
