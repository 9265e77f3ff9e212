"""The program that `backend.py` runs: it links, optimizes and compiles each module that it is sent.

It imports nothing of gpuopt, so that it starts quickly. Any failure ends it, with the reason on standard error.
"""

from __future__ import annotations

import marshal
import os
import sys
import time
from functools import cache
from pathlib import Path
from threading import Thread
from typing import Any

_OLDEST_LLVM = 22


@cache
def _part_of_libdevice(llvm: Any, path: str, wanted: frozenset[str]) -> bytes:
    """Reading all of it takes longer than compiling most kernels, and a program's modules want much the same."""
    library = llvm.parse_bitcode(Path(path).read_bytes(), llvm.create_context())
    for function in library.functions:
        if not function.is_declaration:
            function.linkage = "external" if function.name in wanted else "internal"
    machine = llvm.Target.from_triple("nvptx64").create_target_machine(codemodel="default")
    passes = llvm.create_new_module_pass_manager()
    passes.add_global_dead_code_eliminate_pass()
    passes.run(library, llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options()))
    return bytes(library.as_bitcode())


def _link(llvm: Any, module: Any, path: str, context: Any) -> None:
    """Take from a library only what is called, and keep that private."""
    if Path(path).name.startswith("libdevice."):
        names = [function.name for function in module.functions if function.name.startswith("__nv_")]
        data = _part_of_libdevice(llvm, path, frozenset(names))
    else:
        data = Path(path).read_bytes()
    is_text = path.endswith(".ll")
    library = llvm.parse_assembly(data.decode(), context) if is_text else llvm.parse_bitcode(data, context)
    library.triple, library.data_layout = module.triple, module.data_layout
    own = {function.name for function in module.functions if not function.is_declaration}
    for function in library.functions:
        if not function.is_declaration and function.linkage == llvm.Linkage.external:
            function.linkage = "linkonce_odr"
    module.link_in(library)
    for function in module.functions:
        if not function.is_declaration and function.name not in own:
            function.linkage = "internal"


def _is_for_the_linker(variable: Any) -> bool:
    """Dynamic shared memory is declared too, but the launch supplies that."""
    return bool(variable.is_declaration) and str(variable.type) != "ptr addrspace(3)"


def _compile(
    llvm: Any, text: str, triple: str, chip: str, features: str, level: int, libraries: list[str], as_bitcode: bool
) -> tuple[bytes, list[str]]:
    machine = llvm.Target.from_triple(triple).create_target_machine(chip, features, level, codemodel="default")
    context = llvm.create_context()
    # The parser takes the alignments that the text leaves out from the layout.
    module = llvm.parse_assembly(
        f'target datalayout = "{machine.target_data}"\ntarget triple = "{triple}"\n{text}', context
    )
    module.verify()
    for function in module.functions:
        # Any of them may reach a barrier. The optimizer takes the mark from those that do not.
        if not function.name.startswith("llvm."):
            function.add_function_attribute("convergent")
    for path in libraries:
        _link(llvm, module, path, context)

    tuning = llvm.create_pipeline_tuning_options(speed_level=level)
    tuning.loop_vectorization = False  # threads are a GPU's lanes, and the vectorizer trips over its own costs there
    builder = llvm.create_pass_builder(machine, tuning)
    passes = builder.getModulePassManager()
    passes.add_global_dead_code_eliminate_pass()
    passes.run(module, builder)
    declared = [function.name for function in module.functions if function.is_declaration]
    declared += [variable.name for variable in module.global_variables if _is_for_the_linker(variable)]
    if as_bitcode:
        return module.as_bitcode(), [name for name in declared if not name.startswith("llvm.")]
    assembly = machine.emit_assembly(module)
    return assembly.encode(), [name for name in declared if not name.startswith("llvm.") or name in assembly]


def _end_with(parent: int) -> None:
    """Between modules the closed pipe would tell, but one module can take minutes."""
    while os.getppid() == parent:
        time.sleep(0.2)
    os._exit(1)


def main() -> None:
    Thread(target=_end_with, args=[os.getppid()], daemon=True).start()
    try:
        import llvmlite.binding as llvm

        if llvm.llvm_version_info[0] < _OLDEST_LLVM:
            sys.exit(f"this llvmlite has LLVM {llvm.llvm_version_info[0]}, which is too old: pip install 'gpuopt[ptx]'")
        llvm.set_option("gpuopt", "-nvvm-reflect-add=__CUDA_PREC_SQRT=1")  # else libdevice approximates square roots
        llvm.initialize_all_targets()
        llvm.initialize_all_asmprinters()
        while True:
            marshal.dump(_compile(llvm, *marshal.load(sys.stdin.buffer)), sys.stdout.buffer)
            sys.stdout.buffer.flush()
    except EOFError:
        pass
    except Exception as error:
        sys.exit(str(error).replace("error\n", "error: ", 1))


if __name__ == "__main__":
    main()
