"""Many inputs in one run, on worker processes.

Workers only compute. The parent prints the messages and writes the files, in input order, so an
interrupt leaves each output whole or absent.
"""

from __future__ import annotations

import gc
import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from gpuopt.driver.command import RECURSION_LIMIT, diagnostics_of
from gpuopt.driver.files import STDIO, Pages, read_input, refuse_overwriting, write_output
from gpuopt.driver.flags import Options
from gpuopt.driver.job import Job, load_definitions, pipeline_of
from gpuopt.driver.messages import Span, show, show_spans, spans_of
from gpuopt.ir.diagnostics import CompileError
from gpuopt.passes.pipeline import Pipeline


class _Result(NamedTuple):
    output: Pages | bytes | None  # None if the input failed
    messages: list[Span]


_work: tuple[Options, Pipeline] | None = None  # a forked worker inherits it


def output_paths(inputs: list[str], folder: str) -> dict[str, str]:
    """Each input keeps its path below the folder that all the inputs share, so none collide."""
    if STDIO in inputs or not inputs:
        raise CompileError("--output-dir needs input files, not standard input")
    absolute = {os.path.abspath(path): path for path in inputs}
    shared = os.path.commonpath([os.path.dirname(path) for path in absolute])
    outputs = {path: os.path.join(folder, os.path.relpath(full, shared)) for full, path in absolute.items()}
    owners = {os.path.realpath(path): path for path in outputs}
    for path, output in outputs.items():
        if (owner := owners.setdefault(os.path.realpath(output), path)) != path:
            raise CompileError(f"the output for '{path}' would overwrite '{owner}' or its output")
    return outputs


def _end_with_parent() -> None:
    """However the parent ends, even by a signal that it cannot catch."""
    from multiprocessing import parent_process

    parent = parent_process()
    assert parent
    parent.join()
    os._exit(1)


def _start_worker(options: Options) -> None:
    from threading import Thread

    global _work
    Thread(target=_end_with_parent, daemon=True).start()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if _work is None:
        sys.setrecursionlimit(RECURSION_LIMIT)
        load_definitions(options)
        _work = options, pipeline_of(options)


def _process(path: str) -> _Result:
    assert _work
    messages: list[Span] = []
    try:
        job = Job(*_work, messages.extend)
        output = job.run(read_input(path), path)
    except (Exception, SystemExit) as error:
        return _Result(None, messages + [span for each in diagnostics_of(error) for span in spans_of(each, path)])
    finally:
        gc.collect(0)  # this file's IR
    return _Result(None if job.failed else output, messages)


def _results(paths: list[str], options: Options) -> Iterator[_Result]:
    yield _process(paths[0])  # here, so that the workers inherit what it imports and compiles
    rest = paths[1:]
    workers = min(options.jobs or _core_count(), len(rest))
    if workers < 2:
        yield from map(_process, rest)
        return
    import multiprocessing
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    pool = ProcessPoolExecutor(workers, context, _start_worker, (options,))
    try:
        yield from pool.map(_process, rest, chunksize=max(1, min(8, len(rest) // (8 * workers))))
    except BrokenExecutor:
        raise CompileError("a worker process died; try again with -j 1 to find the input") from None
    finally:
        for child in multiprocessing.active_children():
            child.terminate()
        pool.shutdown(cancel_futures=True)


@contextmanager
def _progress(total: int) -> Iterator[Callable[[list[Span]], None]]:
    """Gives a function that counts one file and shows its messages."""
    if not sys.stderr.isatty():
        yield show_spans
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress
    from rich.text import Text

    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    # No refresh thread: the workers are forked meanwhile.
    with Progress(*columns, console=Console(stderr=True), transient=True, auto_refresh=False) as progress:
        task = progress.add_task("gpuopt", total=total)

        def done(messages: list[Span]) -> None:
            if messages:
                progress.console.print(Text.assemble(*messages), end="", soft_wrap=True)
            progress.update(task, advance=1, refresh=True)

        yield done


def _core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def run_batch(options: Options, pipeline: Pipeline) -> int:
    global _work
    if options.output != STDIO or options.side_outputs or options.tree_dir:
        others = "-o, --html-report, a reproducer or a tree of dumps"
        raise CompileError(f"--output-dir cannot be used with {others}, which are for one input")
    outputs, failed = output_paths(options.inputs, options.output_dir), False
    kept = [*options.definitions, *outputs] if options.generate_checks else options.definitions
    refuse_overwriting(kept, [(f"the output for '{path}'", output) for path, output in outputs.items()])
    _work = options, pipeline
    with _progress(len(outputs)) as done:
        for path, (output, messages) in zip(outputs.values(), _results(list(outputs), options), strict=True):
            done(messages)
            try:
                if output is not None:
                    write_output(path, output, make_folder=True)
            except CompileError as error:
                show(error.diagnostics[0], "gpuopt")
                output = None
            failed |= output is None
    return int(failed)
