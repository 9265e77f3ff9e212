"""What `gpuopt` says of itself: its help, its passes and its dialects."""

from __future__ import annotations

from gpuopt.driver.flags import FLAGS, Flag
from gpuopt.ir.plugins import load_installed_plugins
from gpuopt.ir.registry import dialect_names
from gpuopt.passes.options import Option
from gpuopt.passes.registry import PASSES

_ABOUT = """Read MLIR text, run passes on it, and print it, as mlir-opt does.

Each pass is a flag, and passes run in the order given: -cse -canonicalize='top-down=false'.
Every flag takes one dash or two. With no FILE, or with -, standard input is read."""


def _click_option(flag: Flag) -> dict[str, object]:
    return {"help": flag.help, "is_flag": not flag.value, "metavar": f"[={flag.value}]" if flag.bare else flag.value}


def help_text() -> str:
    import click

    options: list[click.Parameter] = [
        click.Option([("-" if len(each.name) == 1 else "--") + each.name], **_click_option(each))  # type: ignore[arg-type]
        for each in FLAGS.values()
    ]
    command = click.Command(
        "gpuopt", help=_ABOUT, params=options, add_help_option=False, options_metavar="[FLAGS] [PASSES] [FILE]..."
    )
    return command.get_help(click.Context(command, info_name="gpuopt", max_content_width=120)) + "\n"


def option_type(option: Option) -> str:
    one = "|".join(option.choices) or option.type
    return f"{one},..." if option.is_list else one


def passes_text() -> str:
    load_installed_plugins()
    lines = []
    for name, each in sorted(PASSES.items()):
        lines.append(f"--{name}\n    {each.summary}")
        for option in each.options.values():
            default = option.spell(option.default)
            lines.append(f"      {option.name}=<{option_type(option)}>{default and f' (default: {default})'}")
    return "\n".join(lines) + "\n"


def dialects_text() -> str:
    return f"Available Dialects: {','.join(dialect_names())}\n"
