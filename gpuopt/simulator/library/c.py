"""The C library's heap, bytes and output, which a kernel has too."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from gpuopt.simulator import pointers
from gpuopt.simulator.allocation import allocate_bytes, free, own_place
from gpuopt.simulator.faults import Fault
from gpuopt.simulator.library.table import Call, library
from gpuopt.simulator.masks import narrow
from gpuopt.simulator.memory import Buffer, Storage
from gpuopt.simulator.ops.llvm.memory import copy_bytes, fill_bytes
from gpuopt.simulator.ops.printing import print_formatted
from gpuopt.simulator.threads import Threads
from gpuopt.simulator.values import Array, bits_of


@library.of("malloc|_mlir_memref_to_llvm_alloc", "i:p", is_for_host=False)
@library.of("(_mlir_memref_to_llvm_)?aligned_alloc|calloc", "ii:p", is_for_host=False)
def _allocate(call: Call, t: Threads, *sizes: Array) -> int:
    is_cleared = call.name[0] == "calloc"
    size = int(t.pick(bits_of(sizes[0] * sizes[1] if is_cleared else sizes[-1])).max())
    buffer = allocate_bytes(t, call.op.result, own_place(t), "heap", size)
    if is_cleared:
        buffer.written = None
    return t.machine.addresses.of_buffer(buffer)


def free_at(call: Call, t: Threads, pointer: Array, storage: Storage) -> None:
    for address in np.unique(t.pick(pointer)).tolist():
        mask = narrow(t.mask, pointer == address)
        if not address or mask is None:
            continue
        with t.only(mask):
            target = t.machine.addresses.find(address)
            if isinstance(target, Buffer) and target.address == address:
                free(t, call.op, target, storage)
            elif t.machine.checks:
                what = (
                    f"a pointer into the middle of {target}" if isinstance(target, Buffer) else "what was not allocated"
                )
                raise Fault("bad-free", f"{t.who()} frees {what}", call.op.loc)


@library.of("(_mlir_memref_to_llvm_)?free", "p:", is_for_host=False)
def _free(call: Call, t: Threads, pointer: Array) -> None:
    free_at(call, t, pointer, "heap")


@library.of("memcpy|memmove", "ppi:p?", is_for_host=False)
@library.of("memset", "pii:p?", is_for_host=False)
def _bytes(call: Call, t: Threads, target: Array, source: Array, length: Array) -> Array:
    (fill_bytes if call.name[0] == "memset" else copy_bytes)(t, call.op, target, source, length)
    return target


def for_each_string(call: Call, t: Threads, pointer: Array) -> Iterator[str]:
    """Yields each string that active lanes point to, with only those lanes active."""
    for address in np.unique(t.pick(pointer)).tolist():
        mask = narrow(t.mask, pointer == address)
        assert mask is not None
        with t.only(mask):
            yield pointers.string_at(t, call.op, address)


@library.of("printf", "p[ifp]*:i?", is_for_host=False)
def _printf(call: Call, t: Threads, format: Array, *arguments: Array) -> int:
    for text in for_each_string(call, t, format):
        print_formatted(t, call.op, text, arguments, call.types[1:])
    return 0


@library.of("puts", "p:i?")
def _puts(call: Call, t: Threads, pointer: Array) -> int:
    t.machine.write(pointers.string_at(t, call.op, int(pointer[0])) + "\n")
    return 0


@library.of("abort", ":", is_for_host=False)
def _abort(call: Call, t: Threads) -> None:
    raise Fault("assertion-failed", f"{t.who()} aborts", call.op.loc)
