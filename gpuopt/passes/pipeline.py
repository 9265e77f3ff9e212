"""Pipelines, and their text: `builtin.module(cse,func.func(canonicalize{top-down=false}))`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from gpuopt.ir.diagnostics import CompileError, did_you_mean
from gpuopt.passes.registry import Pass, find_pass
from gpuopt.passes.table import ANY, FUNCTION, MODULE

_MAX_DEPTH = 100


class Step:
    """A pass, and the options that it was given, by parameter."""

    def __init__(self, definition: Pass, options: str = "") -> None:
        self.definition = definition
        self.options: dict[str, Any] = {}
        for item in _split(options, " \t\n"):
            name, _, text = item.partition("=")
            self._set(name, text)

    def _set(self, name: str, text: str) -> None:
        known, owner = self.definition.options, f"pass '{self.definition.name}'"
        option = known.get(name) or known.get(name.replace("_", "-"))
        if option is None:
            advice = did_you_mean(name, known) or f"; its options are: {', '.join(known) or 'none'}"
            raise CompileError(f"{owner} has no option '{name}'{advice}")
        try:
            if option.is_list:
                items = [option.read(_unwrap(item)) for item in _split(_unwrap(text), ",")]
                self.options[option.parameter] = (*self.options.get(option.parameter, ()), *items)
            else:
                self.options[option.parameter] = option.read(_unwrap(text))
        except ValueError as wanted:
            raise CompileError(f"option '{name}' of {owner} is '{text}', but must be {wanted}") from None

    def __str__(self) -> str:
        """With every option. As in mlir-opt, one that has no value leaves only its space."""
        texts = []
        for name, option in sorted(self.definition.options.items()):
            value = self.options.get(option.parameter, option.default)
            has_value = bool(value) if option.is_list else value is not None
            texts.append(f"{name}={option.spell(value)}" if has_value else "")
        return self.definition.name + ("{" + " ".join(texts) + "}" if texts else "")


class Pipeline:
    """Steps to run on each op named `anchor`. A nested pipeline runs on the ops directly in it."""

    def __init__(self, anchor: str = MODULE) -> None:
        self.anchor = anchor
        self.items: list[Step | Pipeline] = []

    def add(self, step: Step) -> None:
        """Append a step, nested if it runs on another kind of op."""
        anchor = step.definition.anchor
        if anchor in (ANY, self.anchor):
            self.items.append(step)
            return
        nested = Pipeline(anchor)
        nested.add(step)
        self.items.append(nested)

    def steps(self) -> list[Step]:
        return [step for item in self.items for step in ([item] if isinstance(item, Step) else item.steps())]

    def groups(self) -> list[Step | list[Pipeline]]:
        """The items as mlir-opt arranges them: neighbouring nested pipelines are one for each kind of op, by name."""
        groups: list[Step | list[Pipeline]] = []
        for is_named, run in groupby(self.items, lambda item: isinstance(item, Pipeline) and item.anchor_text != ANY):
            merged: dict[str, Pipeline] = {}
            for item in run:
                if is_named and isinstance(item, Pipeline):
                    merged.setdefault(item.anchor, Pipeline(item.anchor)).items += item.items
                else:
                    groups.append(item if isinstance(item, Step) else [item])
            if merged:
                groups.append([merged[anchor] for anchor in sorted(merged)])
        return groups

    @property
    def anchor_text(self) -> str:
        return ANY if self.anchor == FUNCTION else self.anchor

    def __str__(self) -> str:
        return f"{self.anchor_text}({','.join(map(str, self.items))})"


def parse_pipeline(text: str) -> Pipeline:
    match = re.fullmatch(r"\s*([\w.]+)\s*\((.*)\)\s*", text, re.DOTALL)
    if not match:
        raise CompileError(
            "expected pass pipeline to be wrapped with the anchor operation type, e.g. 'builtin.module(...)'"
        )
    return _parse_items(match[1], match[2], 0)


def _parse_items(anchor: str, text: str, depth: int) -> Pipeline:
    if depth > _MAX_DEPTH:
        raise CompileError(f"the pass pipeline is nested more than {_MAX_DEPTH} deep")
    pipeline = Pipeline(anchor)
    for item in _split(text, ","):
        match = re.fullmatch(r"([\w.-]+)\s*(?:\((.*)\)|\{(.*)\})?", item, re.DOTALL)
        if not match:
            raise CompileError(f"expected a pass or a nested pipeline, but found '{item}'")
        if match[2] is not None:
            pipeline.items.append(_parse_items(match[1], match[2], depth + 1))
            continue
        step = Step(find_pass(match[1]), match[3] or "")
        wanted = step.definition.anchor
        if anchor != ANY and wanted not in (ANY, FUNCTION, anchor):
            restricted = f"Can't add pass '{step.definition.title}' restricted to '{wanted}'"
            raise CompileError(f"{restricted} on a PassManager intended to run on '{anchor}', did you intend to nest?")
        pipeline.items.append(step)
    return pipeline


def _split(text: str, separators: str) -> Iterator[str]:
    """The parts of `text` between separators that are outside all brackets and quotes."""
    closers: list[str] = []
    start = 0
    for position, char in enumerate(text):
        if closers and char == closers[-1]:
            closers.pop()
        elif closers and closers[-1] in "'\"":
            continue
        elif char in "({['\"":
            closers.append({"(": ")", "{": "}", "[": "]"}.get(char, char))
        elif char in ")}":
            raise CompileError(f"encountered an extra '{char}' in '{text}'")
        elif char in separators and not closers:
            if part := text[start:position].strip():
                yield part
            start = position + 1
    if closers:
        raise CompileError(f"missing closing {closers[-1]} in '{text}'")
    if part := text[start:].strip():
        yield part


def _unwrap(text: str) -> str:
    return text[1:-1] if len(text) > 1 and text[0] + text[-1] in ("{}", "''", '""') else text
