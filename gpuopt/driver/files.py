"""Reading input as people save it, and writing output whole or not at all."""

from __future__ import annotations

import os
import stat
import sys
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterable, Iterator

from gpuopt.bytecode import MAGIC
from gpuopt.ir.diagnostics import CompileError
from gpuopt.ir.locations import FileLoc, Source
from gpuopt.ir.strings import to_bytes
from gpuopt.parser.machine import MAX_INPUT_BYTES

Pages = list[str]  # a text in parts
STDIO = "-"
SPLIT_MARKER = "// -----"
_PIECE = 1 << 18  # characters
_WRITE_BITS = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH


def display_name(path: str) -> str:
    return "<stdin>" if path == STDIO else path


def read_input(path: str) -> str | bytes:
    """The text of a file or of standard input, with `\\n` for line ends; or its bytes, if it is bytecode."""
    start = FileLoc(display_name(path), 0, 0)
    try:
        with open(0 if path == STDIO else path, "rb", closefd=path != STDIO) as file:
            size = os.fstat(file.fileno()).st_size
            chunks = []
            while size <= MAX_INPUT_BYTES and (chunk := file.read(max(size, 2**20))):
                chunks.append(chunk)
                size = max(size, sum(map(len, chunks)))
    except OSError as error:
        raise CompileError(f"cannot open input file '{path}': {error.strerror}") from None
    if size > MAX_INPUT_BYTES:
        raise CompileError(f"the input is larger than gpuopt's limit of {MAX_INPUT_BYTES >> 30} GiB", start)
    data = b"".join(chunks)
    if data.startswith(MAGIC):
        return data
    encoding = "utf-16" if data.startswith((BOM_UTF16_LE, BOM_UTF16_BE)) else "utf-8"
    try:
        text = data.removeprefix(BOM_UTF8).decode(encoding, "surrogateescape")
    except UnicodeDecodeError as error:
        raise CompileError(f"the file begins as UTF-16, but is not: {error.reason}", start) from None
    if "\0" in text:
        raise CompileError("this is a binary file, not MLIR text: it has NUL bytes", start)
    return text.replace("\r\n", "\n") if "\r" in text else text  # the search for one character is far quicker


def split_parts(text: str, name: str, marker: str) -> Iterator[Source]:
    """The input, or its parts between markers, each with the line number that it has in the file."""
    if not marker:
        yield Source(text, name)
        return
    start = FileLoc(name, 1, 1)
    for part in text.split(marker):
        yield Source(part, name, start)
        start = FileLoc(name, start.line + part.count("\n"), len(part.rpartition("\n")[2] + marker) + 1)


def _identity(path: str, stream: int) -> object:
    """What all names of one file share. It is None for a device or a pipe, which has no content to lose."""
    try:
        status = os.stat(stream if path == STDIO else path)
    except OSError:
        return None if path == STDIO else os.path.realpath(path)
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


def refuse_overwriting(inputs: Iterable[str], outputs: Iterable[tuple[str, str]]) -> None:
    """No output, given as its role and its path, may be an input or another output, under any name."""
    owners = {_identity(path, 0): f"the input '{display_name(path)}'" for path in inputs}
    for role, path in outputs:
        identity = _identity(path, 1)
        if identity is not None and identity in owners:
            raise CompileError(f"{role} would overwrite {owners[identity]}")
        owners[identity] = "standard output" if path == STDIO else f"'{path}', which {role} writes"


def _encoded(content: str | Pages | bytes) -> Iterable[bytes]:
    """Piece by piece, so that a model's weights are not held once more."""
    if isinstance(content, bytes):
        return [content]
    pages = [content] if isinstance(content, str) else content
    return (to_bytes(page[start : start + _PIECE]) for page in pages for start in range(0, len(page), _PIECE))


def write_output(path: str, content: str | Pages | bytes, make_folder: bool = False) -> None:
    """An existing file is replaced only once the new content is all on disk."""
    data = _encoded(content)
    if isinstance(content, bytes) and path == STDIO and sys.stdout.isatty():
        raise CompileError("the output is binary; name a file with -o, or pipe it")
    try:
        if path == STDIO:
            sys.stdout.flush()
            sys.stdout.buffer.writelines(data)
            sys.stdout.buffer.flush()
        elif os.path.exists(path) and not os.path.isfile(path):  # a device or a pipe
            with open(path, "wb") as file:
                file.writelines(data)
        else:
            if make_folder:
                os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
            _replace(os.path.realpath(path), data)
    except BrokenPipeError:
        pass  # the reader has all that it wants
    except OSError as error:
        raise CompileError(f"cannot open output file '{path}': {error.strerror}") from None


def _replace(path: str, data: Iterable[bytes]) -> None:
    # Renaming over a file needs no right to write it, and the superuser has that right whatever the mode says.
    if os.path.exists(path) and not (os.access(path, os.W_OK) and os.stat(path).st_mode & _WRITE_BITS):
        raise PermissionError(None, "it is read-only")
    scratch = os.path.join(os.path.dirname(path), f".gpuopt-{os.urandom(6).hex()}.tmp")
    try:
        with open(scratch, "xb") as file:
            file.writelines(data)
        if os.path.exists(path):
            os.chmod(scratch, stat.S_IMODE(os.stat(path).st_mode))
        os.replace(scratch, path)
    finally:
        if os.path.exists(scratch):
            os.unlink(scratch)
