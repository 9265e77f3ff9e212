"""Checks the PTX that LLVM wrote for what `ptxas` and the driver would refuse, and mends its atomics."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from gpuopt.dialects import llvm
from gpuopt.dialects.llvm.types import space_of
from gpuopt.ir import Op
from gpuopt.ir.builtin.data_layout import round_up
from gpuopt.ir.symbols import symbols_of
from gpuopt.targets.binary.chips import number_of
from gpuopt.targets.binary.legalize import SHARED

_KIB = 1024
_STATIC_SHARED_BYTES, _CONSTANT_BYTES = 48 * _KIB, 64 * _KIB
_BARRIERS, _WARP = 16, 32
# Code for exactly one architecture may declare all the shared memory that a block can have.
_MORE_SHARED_BYTES = dict.fromkeys(["sm_90a", "sm_100a", "sm_101a", "sm_103a", "sm_110a"], 227 * _KIB)
_MORE_SHARED_BYTES |= dict.fromkeys(["sm_120a", "sm_121a"], 99 * _KIB)
_PARAMETER_BYTES, _PARAMETER_BYTES_FROM_PTX_81 = 4352, 32764

# `.visible .entry name(parameters) { body }`: the kind, the name, all up to the body, and the body.
_FUNCTION = re.compile(r"^(?:\.\w+ )?\.(entry|func) +(?:\([^)]*\) *)?([\w$]+)([^{};]*)\{$(.*?)^\}$", re.M | re.S)
# `.shared .align 4 .b8 name[256]`
_VARIABLE = re.compile(
    r"^\s*(?:\.(?:visible|weak|common) )?\.(?P<space>shared|const|param) (?:\.align (?P<alignment>\d+) )?"
    r"\.[a-z]+(?P<bits>\d+) (?:\.ptr (?:\.\w+ )*\d+ )?(?P<name>[\w$]+)(?:\[(?P<count>\d+)\])?",
    re.M,
)
# `bar.sync 1, 64`, or `bar.red.popc.u32 %r1, 1, %p1`: the number of the barrier, and of its threads if given.
_BARRIER = re.compile(r"^\s*bar(?:rier)?\.(?!warp|cluster)[\w.]+\s+(?:%\w+, (?=.*%p))?(%?-?\w+)(?:, (%?-?\w+))?", re.M)
# `.file 1 "name"`, up to the last quote.
_FILE_NAME = re.compile(r'(?<=^\t\.file\t).*(?="$)', re.M)
# The `atom` of `atom.global.add.f32`, which no scope follows.
_UNSCOPED_ATOMIC = re.compile(r"^(\s*atom)(?=\.(?:global\.)?(?:add|and|or|xor|exch|min|max|inc|dec)\.)", re.M)


class _Variable(NamedTuple):
    name: str
    size: int
    alignment: int


def _variables(text: str, space: str) -> Iterator[_Variable]:
    for found in _VARIABLE.finditer(text):
        if found["space"] == space:
            element = int(found["bits"]) // 8
            yield _Variable(found["name"], element * int(found["count"] or 1), int(found["alignment"] or element))


def _bytes_for(variables: Iterable[_Variable]) -> int:
    end = 0
    for variable in variables:
        end = round_up(end, variable.alignment) + variable.size
    return end


def _reached_from(kernel: str, mentions: dict[str, set[str]]) -> set[str]:
    """The names in a kernel and in all that it may call."""
    reached, pending = {kernel}, [kernel]
    while pending:
        new = mentions.get(pending.pop(), set()) - reached
        reached |= new
        pending += new
    return reached


def _check_function(function: Op, head: str, body: str, chip: str) -> None:
    """What LLVM passes on unchecked. The operands of a barrier are known only once constants are folded."""
    if found := re.search(r"^\.(maxntid|reqntid|maxnreg|minnctapersm|reqnctapercluster) .*(-|\b0\b)", head, re.M):
        raise function.error(f"needs positive numbers for PTX's '.{found[1]}'")
    if "\n.maxntid" in head and "\n.reqntid" in head:
        raise function.error("cannot have both 'nvvm.maxntid' and 'nvvm.reqntid'")
    if "::cluster" in body and number_of(chip) < 90:
        raise function.error(f"uses the shared memory of a cluster, which {chip} lacks")
    for barrier, threads in _BARRIER.findall(body):
        if barrier[0] != "%" and not 0 <= int(barrier) < _BARRIERS:
            raise function.error(f"uses barrier {barrier}, but a block has those from 0 to {_BARRIERS - 1}")
        if threads.isdecimal() and int(threads) % _WARP:
            raise function.error(f"has a barrier for {threads} threads, which is no multiple of {_WARP}")


def check_limits(ptx: str, module: Op, chip: str) -> None:
    """Sizes are taken from the text, since LLVM removes buffers and raises alignments."""
    symbols, functions = symbols_of(module), _FUNCTION.findall(ptx)
    if (size := _bytes_for(_variables(ptx, "const"))) > _CONSTANT_BYTES:
        raise module.error(f"has {size} bytes of constant memory, but {chip} allows {_CONSTANT_BYTES}")
    shared = {variable.name: (place, variable) for place, variable in enumerate(_variables(ptx, "shared"))}
    mentions = {name: set(re.findall(r"[\w$]+", body)) for _, name, _, body in functions}
    shared_limit = _MORE_SHARED_BYTES.get(chip, _STATIC_SHARED_BYTES)
    is_old = re.search(r"^\.version ([1-7]\.|8\.0)", ptx, re.M)
    parameter_limit = _PARAMETER_BYTES if is_old else _PARAMETER_BYTES_FROM_PTX_81
    for kind, name, parameters, body in functions:
        _check_function(symbols.get(name, module), parameters, body, chip)
        if kind != "entry":
            continue
        kernel = symbols.get(name, module)
        used = sorted([shared[each] for each in _reached_from(name, mentions) if each in shared])
        if (size := _bytes_for([variable for _, variable in used])) > shared_limit:
            problem = f"the kernel has {size} bytes of static shared memory, but {chip} allows {shared_limit}"
            raise kernel.plain_error(f"{problem}; a launch can ask for more with gpu.dynamic_shared_memory")
        if (size := _bytes_for(_variables(parameters, "param"))) > parameter_limit:
            raise kernel.plain_error(f"the kernel has {size} bytes of parameters, but may have {parameter_limit}")


def with_scopes(ptx: str, module: Op, chip: str) -> str:
    """LLVM writes an `atom` without its scope, which makes it atomic for one GPU and not for the whole system."""
    if number_of(chip) < 60:  # these have no scopes
        return ptx
    if all(op.syncscope or space_of(op.ptr) == SHARED for op in module.find(llvm.AtomicRMW)):
        return ptx
    return _UNSCOPED_ATOMIC.sub(r"\1.sys", ptx)


def with_readable_file_names(ptx: str) -> str:
    """`ptxas` ends a string at any quote, even after a backslash. It takes one that is written in octal."""
    return _FILE_NAME.sub(lambda name: name[0].replace('\\"', "\\042"), ptx)
