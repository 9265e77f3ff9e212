"""Compiles the kernels of a program one by one, as they are launched, and leaves the program as it is."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import builtin, gpu, nvvm
from gpuopt.ir import Op, Value
from gpuopt.ir.operation import ValueMap
from gpuopt.passes.gpu.assembly import CodeOptions, assembly_of
from gpuopt.passes.gpu.outlining import gpu_kernel_outlining
from gpuopt.targets.binary import respell_symbols

_HOST_INDEX_BITS = 64


def _kernels_and_launches(program: Op) -> list[gpu.Func | gpu.Launch | gpu.LaunchFunc]:
    """In an order that outlining keeps, but for the kernels that it adds."""
    return [op for op in program.walk() if isinstance(op, (gpu.Func, gpu.Launch, gpu.LaunchFunc))]


class KernelCompiler:
    def __init__(self, program: Op) -> None:
        assert isinstance(program, builtin.Module)
        copies: ValueMap = {}
        outlined = program.clone(copies)
        pairs = list(zip(_kernels_and_launches(program), _kernels_and_launches(outlined), strict=True))
        gpu_kernel_outlining(outlined)
        originals = {copy: value for value, copy in copies.items()}
        # For each kernel of the program: its copy, and the program's values that this takes.
        self._kernels: dict[Op, tuple[Op | None, Sequence[Value]]] = {
            op: (copy, op.parameters) for op, copy in pairs if isinstance(op, gpu.Func)
        }
        launches = [op for op, _ in pairs if not isinstance(op, gpu.Func)]
        calls = [op for op in _kernels_and_launches(outlined) if not isinstance(op, gpu.Func)]
        for launch, call in zip(launches, calls, strict=True):
            if isinstance(launch, gpu.Launch) and isinstance(call, gpu.LaunchFunc):
                self._kernels[launch] = call.find_kernel(), [originals[value] for value in call.kernel_operands]
        self._ptx: dict[tuple[gpu.Module, str], str] = {}

    def __call__(self, kernel: gpu.Launch | gpu.Func, chip: str) -> tuple[str, str, Sequence[Value]]:
        """The PTX, the name of the entry in it, and the values that the entry takes."""
        function, parameters = self._kernels.get(kernel, (None, ()))
        module = function.enclosing(gpu.Module) if function else None
        if not isinstance(function, gpu.Func) or module is None:
            raise kernel.error("could not be outlined, so it cannot run on a real GPU")
        if (module, chip) not in self._ptx:
            target = nvvm.TargetAttr(chip=chip)
            respell_symbols(module, target)  # here and not on the copy, so that `function` has its entry's name
            code = CodeOptions(index_bitwidth=_HOST_INDEX_BITS)
            self._ptx[module, chip] = assembly_of([module.clone()], target, code)
        return self._ptx[module, chip], function.sym_name, parameters
