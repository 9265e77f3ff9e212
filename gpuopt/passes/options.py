"""The options of a pass: what its keyword parameters take, and how their values are read and spelled."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from types import SimpleNamespace, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from gpuopt.ir.diagnostics import did_you_mean

_BOOLEANS = {"": True, "true": True, "1": True, "false": False, "0": False}


def _without_none(annotation: Any) -> Any:
    """`int` for `int | None`."""
    is_union = get_origin(annotation) in (Union, UnionType)
    return next(each for each in get_args(annotation) if each is not type(None)) if is_union else annotation


class Option:
    """A keyword parameter annotated `bool`, `int`, `str`, `Literal[...]` or a `Sequence` of those."""

    def __init__(self, parameter: str, annotation: Any, default: Any) -> None:
        self.parameter = parameter
        self.name = parameter.strip("_").replace("_", "-")
        self.default = default
        annotation = _without_none(annotation)
        self.is_list = (get_origin(annotation) or annotation) in (Sequence, list, tuple)
        if self.is_list:
            annotation = next(iter(get_args(annotation)), str)
        self.choices = [str(each) for each in get_args(annotation)] if get_origin(annotation) is Literal else []
        self.type: str = annotation.__name__ if annotation in (bool, int, float) else "str"

    def read(self, text: str) -> Any:
        """One value; raises ValueError with what was expected."""
        if self.choices and text not in self.choices:
            raise ValueError(f"one of {', '.join(self.choices)}{did_you_mean(text, self.choices)}")
        try:
            if self.type == "bool":
                return _BOOLEANS[text.lower()]
            if self.type == "int":
                return int(text, 0)
            return float(text) if self.type == "float" else text
        except (KeyError, ValueError):
            raise ValueError({"bool": "true or false", "int": "an integer"}.get(self.type, "a number")) from None

    def spell(self, value: Any) -> str:
        if self.is_list:
            return "{" + ",".join(map(str, value)) + "}" if value else ""
        if value is None:
            text = ""
        elif self.type == "bool":
            text = str(value).lower()
        else:
            text = str(value)
        return "{" + text + "}" if re.search(r"[\s,(){}]", text) else text


def options_of(function: Callable[..., None]) -> dict[str, Option]:
    defaults, written = function.__kwdefaults__ or {}, function.__annotations__
    # Only the options' annotations are evaluated: the op's may name what is imported for type checkers alone.
    options = SimpleNamespace(__annotations__={key: written[key] for key in defaults if key in written})
    annotations = get_type_hints(options, function.__globals__)
    found = [Option(key, annotations.get(key, type(value)), value) for key, value in defaults.items()]
    return {option.name: option for option in found}
