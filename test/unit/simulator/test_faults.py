"""Stack memory, allocators, poison, `printf`, leaks and rounding, before and after lowering."""

import ctypes
import itertools
from fractions import Fraction

import ml_dtypes
import numpy as np
import pytest
from simulated import LEVELS, launch, main, outcome

from gpuopt.simulator import Program
from gpuopt.simulator.formats import formatted
from gpuopt.simulator.rounding import fused_multiply_add, to_float, to_narrower_float

T = "memref<8xi32>"
SHOW = f"%x = memref.load %m[%c0] : {T} vector.print %x : i32\n"
STACK = f"%s = memref.alloca() : {T} memref.store %i1, %s[%c0] : {T}"
OUT = f"%o = gpu.alloc host_shared () : {T} gpu.memset %o, %i1 : {T}, i32 %one = memref.load %o[%c0] : {T}\n"
ESCAPE = f"""func.func @escape() -> {T} {{
    %c0 = arith.constant 0 : index %i1 = arith.constant 1 : i32 {STACK} return %s : {T} }}"""
FAULTS = {
    "use-after-free": [
        f"%m = func.call @escape() : () -> {T}\n{SHOW}",
        f"%m = memref.alloca_scope -> {T} {{ {STACK} memref.alloca_scope.return %s : {T} }}\n{SHOW}",
        OUT
        + launch(f"%m = func.call @escape() : () -> {T} %x = memref.load %m[%c0] : {T} memref.store %x, %o[%tx] : {T}"),
        f"%m = memref.alloc() : {T} memref.dealloc %m : {T} memref.dealloc %m : {T}",
    ],
    "bad-free": [
        f"{STACK} memref.dealloc %s : {T}",
        f"%m = memref.alloc() : {T} gpu.dealloc %m : {T}",
        f"%m = gpu.alloc () : {T} memref.dealloc %m : {T}",
        f"%m = memref.get_global @g : {T} memref.dealloc %m : {T}",
    ],
    "uninitialized-read": [
        f"%m = memref.alloc() : {T}\n{SHOW}",
        OUT + f"%d = gpu.alloc () : {T} gpu.memcpy %o, %d : {T}, {T}\n" + SHOW.replace("%m", "%o"),
        OUT + f"%m = memref.alloc() : {T} %x = memref.load %m[%c0] : {T} memref.store %x, %o[%c0] : {T}",
        f"""%m = memref.alloc() : {T} %x = memref.load %m[%c0] : {T} %y = arith.cmpi eq, %x, %i0 : i32
            scf.if %y {{ vector.print %i1 : i32 }}""",
    ],
    "poison": [
        OUT + "%n = arith.muli %one, %i32 : i32 %x = arith.shli %one, %n : i32 vector.print %x : i32",
        OUT + "%n = arith.constant 2147483647 : i32 %x = arith.addi %one, %n overflow<nsw> : i32 vector.print %x : i32",
        OUT + "%x = arith.subi %one, %i2 overflow<nuw> : i32 vector.print %x : i32",
        OUT
        + "%n = arith.subi %one, %i8 : i32 %f = arith.sitofp %n : i32 to f32 "
        + "%x = arith.fptoui %f : f32 to i32 vector.print %x : i32",
        OUT
        + launch(
            f"""%v = vector.load %o[%c0] : {T}, vector<4xi32> gpu.barrier
            %x = vector.extract %v[%tx] : i32 from vector<4xi32> memref.store %x, %o[%tx] : {T}""",
            1,
            8,
        ),
    ],
    "divergent-barrier": [
        OUT
        + launch(
            f"%low = arith.cmpi ult, %t, %i8 : i32 scf.if %low {{ %x = {each} memref.store %x, %o[%tx] : {T} }}", 1, 32
        )
        for each in ("gpu.subgroup_reduce add %t uniform : (i32) -> i32",)
    ],
    "misaligned": [
        """%bytes = gpu.alloc () : memref<64xi8>
        %m = memref.view %bytes[%c2][] : memref<64xi8> to memref<8xi32>\n"""
        + launch(f"memref.store %t, %m[%tx] : {T}")
    ],
}


@pytest.mark.parametrize("passes", LEVELS[:2])
@pytest.mark.parametrize(("kind", "body"), [(kind, body) for kind, bodies in FAULTS.items() for body in bodies])
def test_a_bug_is_found_at_each_level(kind, body, passes):
    assert outcome(main(body, f"{ESCAPE} memref.global @g : {T} = dense<0>"), passes) == ("", [kind])


@pytest.mark.parametrize("passes", LEVELS[:2])
@pytest.mark.parametrize(
    "body",
    [
        f"%m = memref.alloc() : {T} %unused = memref.load %m[%c0] : {T} vector.print %i1 : i32",
        f"{STACK} %m = memref.alloc() : {T} memref.copy %s, %m : {T} to {T}\n{SHOW}",
        f"""{STACK} %v = vector.load %s[%c0] : {T}, vector<4xi32> %w = arith.muli %v, %v : vector<4xi32>
            %x = vector.extract %w[0] : i32 from vector<4xi32> vector.print %x : i32""",
        OUT
        + """%bad = arith.shli %one, %i64 : i32 %no = arith.cmpi eq, %one, %i0 : i32
            %x = arith.select %no, %bad, %one : i32 vector.print %x : i32""",
        f"%m = gpu.alloc host_shared () : {T}\n"
        + launch(f"%old = memref.atomic_rmw assign %i1, %m[%c0] : (i32, {T}) -> i32", 1, 8)
        + SHOW,
    ],
)
def test_bad_data_that_decides_nothing_is_no_fault(body, passes):
    assert outcome(main(body), passes) == ("1\n", [])


FLOATS = "memref<8xf32>"
CHOICE = f"""%bad = ub.poison : i1 %is_one = arith.cmpi eq, %t, %i1 : i32
    %c = arith.select %is_one, %bad, %is_one : i1 %m = arith.select %c, %p, %o : {T}"""
TWO_OUT = OUT + f"%p = gpu.alloc host_shared () : {T}\n"


@pytest.mark.parametrize(
    ("body", "kinds"),
    [
        (f"%m = ub.poison : {FLOATS} linalg.softmax dimension(0) ins(%m : {FLOATS}) outs(%m : {FLOATS})", ["poison"]),
        (f"%m = ub.poison : {FLOATS} linalg.exp ins(%m : {FLOATS}) outs(%m : {FLOATS})", ["poison"]),
        (TWO_OUT + launch(f"{CHOICE} memref.store %t, %m[%tx] : {T}", 1, 4), ["poison"]),
        (TWO_OUT + launch(f"{CHOICE} scf.if %is_one {{}} else {{ memref.store %t, %m[%tx] : {T} }}", 1, 4), []),
    ],
)
def test_a_memref_that_is_poison_is_a_fault_where_it_is_used(body, kinds):
    assert outcome(main(body)) == ("", kinds)


@pytest.mark.parametrize("passes", LEVELS[:2])
def test_leaks_are_what_was_neither_freed_nor_on_the_stack(passes):
    body = f"{STACK} %kept = gpu.alloc () : {T} %m = memref.alloc() : {T} memref.copy %s, %m : {T} to {T}\n{SHOW}"
    body += launch(f"memref.store %t, %kept[%tx] : {T}")
    assert outcome(main(body), passes, leaks=True) == ("1\n", ["leak", "leak"])
    assert outcome(main(f"{body} memref.dealloc %m : {T} gpu.dealloc %kept : {T}"), passes, leaks=True)[1] == []


def test_a_result_is_no_leak(recwarn):
    text = (
        f"func.func @f(%a: {T}) -> {T} {{ %m = memref.alloc() : {T} memref.copy %a, %m : {T} to {T} return %m : {T} }}"
    )
    assert Program(text, leaks=True).call("f", np.arange(8, dtype=np.int32)).tolist() == list(range(8))
    assert not recwarn


@pytest.mark.parametrize("passes", LEVELS)
def test_a_shuffle_is_valid_only_within_its_width(passes):
    body = '%r, %ok = gpu.shuffle idx %t, %i0, %i4 : i32 gpu.printf "%d", %ok : i1'
    assert outcome(main(launch(body, 1, 8)), passes) == ("11110000", [])


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ('"%d %d", %c1, %c2 : index, index', ("", ["bad-format"])),
        ('"%ld", %i1 : i32', ("", ["bad-format"])),
        ('"%d %ld %d", %c1, %c2, %c4 : index, index, index', ("1 2 4", [])),
    ],
)
def test_a_conversion_must_find_its_own_argument(arguments, expected):
    assert outcome(main(launch(f"gpu.printf {arguments}"))) == expected


def test_printf_writes_what_the_c_library_does():
    snprintf, room = ctypes.CDLL(None).snprintf, ctypes.create_string_buffer(512)
    numbers = dict.fromkeys("diuxXo", (0, 8, -77)) | dict.fromkeys(
        "feEgG", (0.0, -1.5, 1e-7, 123456789.0, np.inf, -np.nan)
    )
    for flags, size, (letter, values) in itertools.product(
        ["", "#", "0", "+", " ", "-", "#0", "+0", "-0"], ["", "9", ".0", "9.3"], numbers.items()
    ):
        for value in values:
            format = f"[%{flags}{size}{letter}]"
            snprintf(room, len(room), format.encode(), ctypes.c_double(value) if isinstance(value, float) else value)
            assert formatted(format, lambda *wanted, value=value: value) == room.value.decode(), format


def nearest(exact, dtype):
    """By trying the neighbours of a close guess."""
    guess = np.array([float(exact)]).astype(dtype)
    bits = guess.view(f"u{guess.itemsize}")
    near = np.concatenate([bits - 1, bits, bits + 1])
    ranked = [(abs(Fraction(float(x)) - exact), int(b) & 1, x) for x, b in zip(near.view(dtype), near, strict=True)]
    return min(ranked, key=lambda each: each[:2])[2]


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64, ml_dtypes.bfloat16])
def test_fma_rounds_once(dtype):
    rng, digits = np.random.default_rng(3), ml_dtypes.finfo(dtype).nmant
    a, b = (1 + rng.integers(1, 4, (2, 300)) * 2.0 ** -rng.integers(digits // 2, digits // 2 + 3, (2, 300))).astype(
        dtype
    )
    c = (rng.choice([-1, 1], 300) * 2.0 ** -rng.integers(1, 3 * digits, 300)).astype(dtype)
    exact = [Fraction(float(x)) * Fraction(float(y)) + Fraction(float(z)) for x, y, z in zip(a, b, c, strict=True)]
    with np.errstate(all="ignore"):
        assert fused_multiply_add(a, b, c).tolist() == [float(nearest(each, dtype)) for each in exact]


def test_conversions_to_a_small_float_round_once():
    bf16 = np.dtype(ml_dtypes.bfloat16)
    assert float(to_float(np.array([1 + 2.0**-8 + 2.0**-52]), bf16)[0]) == 1 + 2.0**-7
    assert float(to_float(np.array([2**62 + 2**54 + 1]), bf16)[0]) == 2.0**62 + 2.0**55
    given, half = np.array([1 + 2.0**-11, -1 - 2.0**-11], np.float32), np.dtype(np.float16)
    modes = {"upward": [1, 0], "downward": [0, -1], "toward_zero": [0, 0], "to_nearest_away": [1, -1]}
    for mode, steps in modes.items():
        assert ((to_narrower_float(given, half, mode) - [1, -1]) * 2**10).tolist() == steps


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("in_kernel", [False, True])
@pytest.mark.parametrize(
    ("stored", "shown", "expected"),
    [
        ("%v", "%c0", ("1\n", [])),
        ("%v", "%c1", ("", ["uninitialized-read"])),
        ("%sum", "%c0", ("", ["uninitialized-read"])),
    ],
)
def test_a_vector_may_copy_what_nothing_has_written(level, in_kernel, stored, shown, expected):
    work = f"""%v = vector.transfer_read %from[%c0], %i0 : {T}, vector<8xi32>
      {"%sum = arith.addi %v, %v : vector<8xi32>" if stored == "%sum" else ""}
      vector.transfer_write {stored}, %m[%c0] : vector<8xi32>, {T}
    """
    body = f"""%from = gpu.alloc host_shared () : {T} %m = gpu.alloc host_shared () : {T}
      memref.store %i1, %from[%c0] : {T}
      {launch(work) if in_kernel else work} {SHOW.replace("%c0", shown)}"""
    assert outcome(main(body), level) == expected
