"""Runs a program before and after each pass: those of a few random sequences, or every one that applies."""

import gc
import random
import traceback
from collections import Counter
from typing import NamedTuple

import gpuopt
from generator.pipelines import (
    LOWERINGS,
    OPTIMIZATIONS,
    applying,
    choose,
    is_refusal,
    name_of,
    pipeline_of,
    whole_lowering,
)
from generator.programs import generate
from gpuopt.ir import CompileError
from gpuopt.ir.diagnostics import handling_diagnostics
from gpuopt.simulator import Program

# Each sequence starts from the source: how many optimizations it has, and then how many partial lowerings.
_SEQUENCES = [(5, 0), (2, 4)]
_STAYING = "builtin.module", "gpu.module", "gpu.launch_func"
# What no lowering takes, and the pass that must come first.
_PREPARATIONS = {"tensor<": "one-shot-bufferize", "xi32, affine_map": "normalize-memrefs"}
_TIMEOUT = 20


class Finding(NamedTuple):
    """`step` went wrong on the module `text`."""

    seed: int
    step: str
    problem: str
    text: str
    subgroup_size: int

    def __str__(self):
        return f"seed {self.seed}, {self.step}: {self.problem}"


def output_of(module, subgroup_size=32):
    with handling_diagnostics(lambda warning: None):
        program = Program(module, subgroup_size=subgroup_size, timeout=_TIMEOUT)
        program.call("main")
    return program.output


def transform(module, step):
    with handling_diagnostics(lambda hint: None):
        gpuopt.run_pipeline(module, pipeline_of(step))


def _not_lowered(module):
    ops = [op for op in module.walk() if op.dialect not in ("llvm", "nvvm", "rocdl") and op.name not in _STAYING]
    return sorted([op.name for op in ops], key=lambda name: name.startswith("builtin"))


class Tried(NamedTuple):
    text: str  # of the module afterwards
    problem: str | None
    has_changed: bool = False


def _locations(module, step):
    """They are not in its text. Only one pass is there to change them."""
    return [op.loc for op in module.walk()] if step == "strip-debuginfo" else []


def try_step(module, text, step, expected, subgroup_size):
    """Runs a pass on the module, whose text is given."""
    stage, locations = "the pass", _locations(module, step)
    try:
        transform(module, step)
        if name_of(step) == "convert-gpu-to-llvm" and (left := _not_lowered(module)):
            return Tried(text, f"the pass leaves {left[0]}")
        stage, after = "the run", gpuopt.to_text(module)
        if after == text and _locations(module, step) == locations:
            return Tried(text, None)
        return Tried(after, None if output_of(module, subgroup_size) == expected else "the output changes", True)
    except CompileError as error:
        return Tried(text, f"{stage} fails: {str(error).partition('error: ')[2]}")
    except Exception:
        return Tried(text, f"{stage} crashes: {traceback.format_exc(-3)}")


class Campaign:
    """Counts the programs that each pass has met and changed, and keeps the lowered ones that need no GPU."""

    def __init__(self, tries_every_pass=False):
        self.tries_every_pass = tries_every_pass
        self.met, self.changed, self.findings, self.for_the_host = Counter(), Counter(), [], []

    def check(self, seed):
        """Returns what it finds in the program of this seed."""
        gc.disable()  # one collection at the end costs less than many on the way
        try:
            self._check(seed)
        finally:
            gc.enable()
        return [finding for finding in self.findings if finding.seed == seed]

    def _check(self, seed):
        source, subgroup_size = generate(seed)
        try:
            original = gpuopt.parse(source)
            expected = output_of(original, subgroup_size)
        except Exception:
            self.findings.append(Finding(seed, "", f"the source fails: {traceback.format_exc(-2)}", source, 0))
            return
        rng, first_text, met, changed = random.Random(seed), gpuopt.to_text(original), set(), set()

        def run(steps):
            """Says whether all is well."""
            nonlocal module, text
            start = text
            for step in steps:
                before = text
                text, problem, has_changed = try_step(module, text, step, expected, subgroup_size)
                if problem and is_refusal(step, problem):
                    module, text = gpuopt.parse(start), start
                    return True
                met.add(name_of(step))
                if problem:
                    self.findings.append(Finding(seed, step, problem, before, subgroup_size))
                    return False
                if has_changed:
                    changed.add(name_of(step))
            return True

        names = {op.name for op in original.walk()}
        module, text = original.clone(), first_text
        for row in applying(OPTIMIZATIONS + LOWERINGS, names) if self.tries_every_pass else ():
            if row.name not in met and not (run(choose(rng, [row], names, subgroup_size)) and text == first_text):
                module, text = original.clone(), first_text
        for number, (optimizations, lowerings) in enumerate(() if self.tries_every_pass else _SEQUENCES):
            module, text = original.clone(), first_text
            tables = [OPTIMIZATIONS] * optimizations + [LOWERINGS] * lowerings
            is_well = all(run(choose(rng, rows, {op.name for op in module.walk()}, subgroup_size)) for rows in tables)
            if number == 0:  # half of the programs are lowered as they are, and half when optimized
                if not is_well or rng.random() < 0.5:
                    module, text = original.clone(), first_text
                steps = [step for sign, step in _PREPARATIONS.items() if sign in source]
                if run([*steps, whole_lowering(rng, subgroup_size, "gpu." in source)]) and "gpu." not in text:
                    self.for_the_host.append((seed, text, expected))
        self.met.update(met)
        self.changed.update(changed)
