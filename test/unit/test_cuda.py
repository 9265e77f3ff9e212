"""`--device=cuda`: what it hands to a mock of the driver, and, where there is a GPU, what comes of it."""

import ctypes
import struct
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

EXAMPLE = Path(__file__).parents[2] / "examples/vector_add.mlir"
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
