"""Running small programs in the simulator, at each level."""

import gpuopt
from gpuopt.ir.diagnostics import handling_diagnostics
from gpuopt.simulator import Fault, Program

LOWERINGS = ["convert-gpu-to-llvm", "convert-gpu-to-llvm{target=rocdl chipset=gfx1100}"]
LEVELS = ["", *LOWERINGS]
NUMBERS = 0, 1, 2, 4, 8, 16, 32, 64
CONSTANTS = "".join([f"%c{n} = arith.constant {n} : index %i{n} = arith.constant {n} : i32 " for n in NUMBERS])


def launch(body, blocks=1, threads=1, prefix="gpu.launch", buffers=""):
    """The body has `%b` and `%tx`, and that as the i32 `%t`."""
    sizes = f"blocks(%b, %by, %bz) in (%gx = %c{blocks}, %gy = %c1, %gz = %c1)"
    sizes += f" threads(%tx, %ty, %tz) in (%sx = %c{threads}, %sy = %c1, %sz = %c1)"
    return f"{prefix} {sizes} {buffers} {{ %t = arith.index_cast %tx : index to i32\n{body}\ngpu.terminator }}\n"


def main(body, before=""):
    return f"{before}\nfunc.func @main() {{ {CONSTANTS}\n{body}\nreturn }}"


def lowered(text, passes=""):
    module = gpuopt.parse(text)
    with handling_diagnostics(lambda hint: None):
        gpuopt.run_pipeline(module, f"builtin.module({passes})")
    return module


def outcome(text, passes="", **options):
    """What `@main` prints, and the kinds of its warnings and of its fault."""
    program, said = Program(lowered(text, passes), timeout=60, **options), []
    with handling_diagnostics(said.append):
        try:
            program.call("main")
        except Fault as fault:
            said += fault.diagnostics
    return program.output, [each.message.partition(":")[0] for each in said]
