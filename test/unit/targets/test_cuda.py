"""`--device=cuda`: what it hands to a mock of the driver, and, where there is a GPU, what comes of it."""

import ctypes
import struct
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

pytest.importorskip("llvmlite")
pytest.importorskip("cuda.bindings")

from mock_cuda import MockDriver, driver

from gpuopt.ir import CompileError
from gpuopt.parser import parse_module
from gpuopt.passes.gpu.kernel_compiler import KernelCompiler
from gpuopt.simulator import Fault, Program
from gpuopt.simulator.cuda import CudaDevice

EXAMPLE = Path(__file__).parents[3] / "examples/vector_add.mlir"
SIZES = """blocks(%bx, %by, %bz) in (%gx = %c4, %gy = %c2, %gz = %c1)
    threads(%tx, %ty, %tz) in (%sx = %c2, %sy = %c1, %sz = %c4)"""
CONSTANTS = "\n".join([f"%c{n} = arith.constant {n} : index" for n in (1, 2, 4)])
WINDOW = f"""func.func @main(%all: memref<4x6xf32>, %x: f32) {{
  {CONSTANTS}
  %part = memref.subview %all[1, 2] [2, 2] [1, 2] : memref<4x6xf32> to memref<2x2xf32, strided<[6, 2], offset: 8>>
  vector.print %c1 : index
  gpu.launch {SIZES} {{
    memref.store %x, %part[%tx, %by] : memref<2x2xf32, strided<[6, 2], offset: 8>>
    gpu.printf ""
    gpu.terminator
  }}
  vector.print %c2 : index
  return
}}"""


def on_gpu(text, mock=None):
    module = parse_module(text)
    return Program(module, device=CudaDevice(KernelCompiler(module), mock))


def window_expected():
    expected = np.arange(24, dtype=np.float32).reshape(4, 6)
    expected[1:3, 2::2] = 0.5
    return expected


def test_a_view_arrives_as_a_descriptor_and_its_buffer_comes_back():
    def kernel(parameters):
        x, _, start, offset, rows, columns, down, across = struct.unpack("<f7q", b"".join(parameters))
        for row, column in np.ndindex(rows, columns):
            ctypes.c_float.from_address(start + 4 * (offset + row * down + column * across)).value = x
        ctypes.CDLL(None).printf(b"from the kernel\n")

    mock, array = MockDriver(kernel, capability=(8, 6)), np.arange(24, dtype=np.float32).reshape(4, 6)
    program = on_gpu(WINDOW, mock)
    for _ in range(2):
        program.call("main", array, 0.5)
    assert (array == window_expected()).all()
    assert program.output == "1\nfrom the kernel\n2\n" * 2
    assert mock.launches == [((4, 2, 1), (2, 1, 4), None, 0)] * 2
    assert len(mock.modules) == 1 and ".target sm_86" in mock.modules[0]
    assert mock.memory == {}


def test_scalars_have_their_own_sizes_and_one_buffer_has_one_address():
    text = """gpu.module @m { gpu.func @k(%a: i1, %b: i16, %c: f16, %d: index, %e: vector<4xi32>, %f: memref<i8>,
      %g: memref<i8>) kernel { gpu.return } }"""
    seen, shared = [], np.zeros((), np.int8)
    on_gpu(text, MockDriver(seen.extend)).launch("k", 1, 1, True, -2, 1.5, 2**40, [1, 2, 3, 4], shared, shared)
    assert struct.unpack("<?heq4i", b"".join(seen[:5])) == (True, -2, 1.5, 2**40, 1, 2, 3, 4)
    assert len(seen) == 11 and seen[5:8] == seen[8:]


def test_clusters_and_large_shared_memory():
    mock = MockDriver()
    text = f"""func.func @main() {{
      {CONSTANTS}
      %bytes = arith.constant 65536 : i32
      gpu.launch clusters(%cx, %cy, %cz) in (%nx = %c2, %ny = %c1, %nz = %c1) {SIZES}
          dynamic_shared_memory_size %bytes {{ gpu.terminator }}
      return
    }}"""
    on_gpu(text, mock).call("main")
    assert mock.launches == [((4, 2, 1), (2, 1, 4), (2, 1, 1), 65536)]


def test_a_fault_of_the_kernel_is_blamed_on_its_launch():
    mock = MockDriver(lambda parameters: driver.CUresult.CUDA_ERROR_ILLEGAL_ADDRESS)
    with pytest.raises(Fault, match="7:3: error: gpu-error: cuCtxSynchronize answered CUDA_ERROR_ILLEGAL_ADDRESS"):
        on_gpu(WINDOW, mock).call("main", np.zeros((4, 6), np.float32), 0.5)
    assert mock.memory == {}


PAIR = "gpu.module @m { gpu.func @k(%a: memref<?xi8>, %b: memref<?xi32>) kernel { gpu.return } }"
PRINTS = 'gpu.module @m { gpu.func @k() kernel { gpu.printf "" gpu.return } }'


@pytest.mark.parametrize("first", [0, 1, 7, 12, 15, 16])
def test_arrays_that_overlap_do_so_on_the_gpu(first):
    def kernel(parameters):
        _, a, _, _, _, _, b, *_ = struct.unpack("<10q", b"".join(parameters))
        assert b % 4 == 0
        ctypes.c_int8.from_address(a).value = 5
        ctypes.c_int32.from_address(b + 4).value += 256

    def arguments(memory):
        return memory.view(np.int8)[first:20], memory[2:4]

    memory, expected, mock = np.zeros(6, np.int32), np.zeros(6, np.int32), MockDriver(kernel)
    a, b = arguments(expected)
    a[0] = 5
    b[1] += 256
    on_gpu(PAIR, mock).launch("k", 1, 1, *arguments(memory))
    assert memory.tolist() == expected.tolist()
    assert mock.memory == {}


@pytest.mark.parametrize("written", [0, 1])
def test_an_array_that_is_also_passed_as_read_only_comes_back(written):
    def kernel(parameters):
        ctypes.c_int32.from_address(*struct.unpack("<q", parameters[1])).value = 7

    array = np.zeros(2, np.int32)
    arguments = [array[:], array[:]]
    arguments[1 - written].flags.writeable = False
    on_gpu(PAIR.replace("i8", "i32"), MockDriver(kernel)).launch("k", 1, 1, *arguments)
    assert array.tolist() == [7, 0]


def test_modules_with_equal_ptx_have_their_own_globals():
    def kernel(parameters):
        count = mock.running.globals["n"] = mock.running.globals.get("n", 0) + 1
        mock.printf(b"%d\n" % count)

    body = r"""
    memref.global "private" @n : memref<i32> = dense<0>
    gpu.func @k() kernel {
      %g = memref.get_global @n : memref<i32>
      %one = arith.constant 1 : i32
      %v = memref.load %g[] : memref<i32>
      %w = arith.addi %v, %one : i32
      memref.store %w, %g[] : memref<i32>
      gpu.printf "%d\n", %w : i32
      gpu.return
    }"""
    text = f"gpu.module @a {{ {body} }} gpu.module @b {{ {body} }}"
    mock = MockDriver(kernel)
    for program in Program(text), on_gpu(text, mock):
        for name in "aba":
            program.launch(name + "::k", 1, 1)
        assert program.output == "1\n1\n2\n"
    assert mock.modules == [mock.modules[0]] * 2


def test_the_drivers_log_says_why_it_refuses_the_ptx():
    mock = MockDriver(complaint=b"line 5; fatal: Unsupported .version\nptxas fatal: aborted")
    with pytest.raises(Fault, match="INVALID_PTX\n.*says: line 5; fatal: Unsupported .version\n.*says: ptxas fatal"):
        on_gpu(PRINTS, mock).launch("k", 1, 1)


def test_any_thread_may_launch_and_keeps_its_own_context():
    mock = MockDriver(lambda parameters: mock.printf(b"x"))
    mock.cuCtxPushCurrent("the caller's")
    program = on_gpu(PRINTS, mock)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: program.launch("k", 1, 1), range(8)))
    program.launch("k", 1, 1)
    assert (program.output, len(mock.modules), mock.stack) == ("x" * 9, 1, ["the caller's"])


def test_the_printf_buffer_is_enlarged_and_where_that_is_too_late_a_hint_says_so():
    lines = [b"%d\n" % number for number in range(10_000)]

    def kernel(parameters):
        for line in lines:
            mock.printf(line)

    mock = MockDriver(kernel)
    for _ in range(2):  # the second finds the context as the first has left it
        program = on_gpu(PRINTS, mock)
        program.launch("k", 1, 1)
        assert program.output == b"".join(lines).decode()
    mock.printf_bytes = 1 << 20
    with pytest.warns(UserWarning, match="its first lines may be lost"):
        program.launch("k", 1, 1)


def test_a_type_that_numpy_lays_out_otherwise_is_refused():
    program = on_gpu("gpu.module @m { gpu.func @k(%a: memref<2xvector<3xf32>>) kernel { gpu.return } }", MockDriver())
    with pytest.raises(CompileError, match="cannot be passed to a kernel on a real GPU"):
        program.launch("k", 1, 1, np.zeros((2, 3), np.float32))


def test_no_gpu_and_no_driver_are_told_apart():
    with pytest.raises(CompileError, match="found no GPU .CUDA_ERROR_NO_DEVICE"):
        on_gpu(WINDOW, MockDriver(status=driver.CUresult.CUDA_ERROR_NO_DEVICE))

    def fail_to_load(flags):
        raise RuntimeError("Failed to dlopen libcuda.so.1")

    mock = MockDriver()
    mock.cuInit = fail_to_load
    with pytest.raises(CompileError, match="found no NVIDIA driver"):
        on_gpu(WINDOW, mock)


@pytest.fixture
def hardware():
    try:
        CudaDevice(None)
    except CompileError as error:
        pytest.skip(error.diagnostics[0].message)


@pytest.mark.gpu
def test_the_example_prints_on_a_gpu_what_it_does_in_the_simulator(hardware, command):
    real, simulated = command("gpuopt-run", EXAMPLE, "--device=cuda"), command("gpuopt-run", EXAMPLE)
    assert (real.returncode, real.stdout) == (0, simulated.stdout)


@pytest.mark.gpu
def test_a_gpu_writes_through_a_view(hardware):
    array = np.arange(24, dtype=np.float32).reshape(4, 6)
    on_gpu(WINDOW).call("main", array, 0.5)
    assert (array == window_expected()).all()
