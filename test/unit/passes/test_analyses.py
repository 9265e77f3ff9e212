"""Aliases, alignment, liveness, and the interfaces that they ask."""

import pytest

import gpuopt
from gpuopt.analysis.aliases import Aliases
from gpuopt.analysis.alignment import is_aligned
from gpuopt.analysis.liveness import Liveness
from gpuopt.interfaces.loops import LoopLike
from gpuopt.interfaces.speculation import is_pure

M = "memref<4xf32>"
PRELUDE = """
memref.global @g : M
memref.global @h : M
func.func private @keep(M)
func.func @second(%a: M, %b: M) -> M { return %b : M }
func.func @fresh() -> M { %m = memref.alloc() : M  return %m : M }
"""
TWO = "%a = memref.alloc() : M  %b = memref.alloc() : M "
LOADED = "%y = memref.load %table[] : memref<M>"


def probed(text):
    """The operands of the op `user.probe`."""
    module = gpuopt.parse((PRELUDE + text).replace("M", M), allow_unregistered=True)
    return next(op for op in module.walk() if op.name == "user.probe").operands


def in_function(body):
    # The probe is given copies, so that it does not make the buffers escape.
    head = "func.func @f(%p: M, %q: M, %c: i1, %n: index, %table: memref<M>) {"
    values = probed(f'{head} {body} "user.probe"(%x, %y) : (M, M) -> () return }}')
    values[0].users[0].erase()
    return values


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("%x = memref.alloc() : M  %y = memref.alloca() : M", False),
        ("%x = memref.alloc() : M  %y = memref.cast %x : M to M", True),
        ("%x = memref.alloc() : M  %y = memref.cast %p : M to M", False),
        ("%x = memref.cast %q : M to M  %y = memref.cast %p : M to M", True),
        ("%x = memref.get_global @g : M  %y = memref.get_global @g : M", True),
        ("%x = memref.get_global @g : M  %y = memref.get_global @h : M", False),
        ("%x = memref.get_global @g : M  %y = memref.cast %p : M to M", True),
        (TWO + "%x = arith.select %c, %a, %b : M  %y = memref.cast %b : M to M", True),
        (TWO + "%x = arith.select %c, %a, %b : M  %y = memref.alloc() : M", False),
        (TWO + "%x = call @second(%a, %b) : (M, M) -> M  %y = memref.cast %b : M to M", True),
        (TWO + "%x = call @second(%a, %b) : (M, M) -> M  %y = memref.cast %a : M to M", False),
        ("%x = call @fresh() : () -> M  %y = call @fresh() : () -> M", False),
        (TWO + "cf.br ^next(%a, %b : M, M) ^next(%x: M, %y: M):", False),
        (TWO + "%x, %y = scf.for %i = %n to %n step %n iter_args(%u = %a, %v = %b) -> (M, M) {"
         "scf.yield %u, %v : M, M }", False),
        (TWO + "%x, %y = scf.for %i = %n to %n step %n iter_args(%u = %a, %v = %b) -> (M, M) {"
         "scf.yield %v, %u : M, M }", True),
        ("%x = memref.alloc() : M " + LOADED, False),
        ("%x = memref.alloc() : M  memref.store %x, %table[] : memref<M> " + LOADED, True),
        ("%x = memref.alloc() : M  call @keep(%x) : (M) -> () " + LOADED, True),
        ("%x = memref.alloc() : M  %i = memref.extract_aligned_pointer_as_index %x : M -> index " + LOADED, True),
    ],
)  # fmt: skip
def test_aliases_in_a_function(body, expected):
    first, second = in_function(body)
    assert Aliases().may_alias(first, second) == Aliases().may_alias(second, first) == expected


@pytest.mark.parametrize(
    ("visibility", "arguments", "trust", "expected"),
    [
        ("private", "%a, %b", False, False),
        ("private", "%a, %a", False, True),
        ("", "%a, %b", False, True),
        ("", "%a, %b", True, False),
        ("", "%a, %a", True, True),
    ],
)
def test_parameters_alias_if_a_caller_makes_them(visibility, arguments, trust, expected):
    callee = f'func.func {visibility} @f(%x: M, %y: M) {{ "user.probe"(%x, %y) : (M, M) -> () return }}'
    caller = f"func.func @main() {{ {TWO} call @f({arguments}) : (M, M) -> () return }}"
    assert Aliases(trust).may_alias(*probed(callee + caller)) == expected


def test_a_value_lives_around_a_loop_that_uses_it_in_a_region():
    function = gpuopt.parse("""func.func @f(%x: i32, %c: i1) {
          %y = arith.addi %x, %x : i32
          cf.br ^loop
        ^loop:
          scf.if %c { vector.print %y : i32 }
          cf.cond_br %c, ^loop, ^out
        ^out:
          return
        }""").block.first
    (entry, loop, out), liveness = function.body.blocks, Liveness()
    x, c = entry.args
    assert set(liveness.live_in(loop)) == set(liveness.live_out(loop)) == {c, entry.first.result}
    assert liveness.live_in(out) == []
    assert liveness.is_dead_after(x, entry.first) and not liveness.is_dead_after(c, loop.last)


@pytest.mark.parametrize(
    ("op", "expected"),
    [
        ("arith.addi %x, %x : index", True),
        ("arith.remsi %x, %x : index", False),
        ("arith.remsi %x, %two : index", True),
        ("arith.divsi %x, %minus : index", False),
        ("arith.divui %x, %minus : index", True),
        ("affine.apply affine_map<()[s] -> (7 mod s)>()[%x]", False),
        ("scf.for %i = %x to %x step %two {}", False),
        ("affine.for %i = 0 to %x {}", True),
        ("affine.for %i = 0 to %x { arith.divui %x, %i : index }", False),
    ],
)
def test_speculation(op, expected):
    constants = "%two = arith.constant 2 : index  %minus = arith.constant -1 : index"
    function = gpuopt.parse(f"func.func @f(%x: index) {{ {constants} {op} return }}").block.first
    assert is_pure(function.body.entry.last.prev) == expected


@pytest.mark.parametrize(
    ("loop", "trips"),
    [
        ("scf.for %i = %one to %six step %two {}", 3),
        ("scf.for %i = %six to %one step %two {}", 0),
        ("scf.for %i = %one to %n step %two {}", None),
        ("scf.parallel (%i, %j) = (%one, %two) to (%six, %six) step (%one, %two) {}", 10),
        ("scf.forall (%i, %j) in (3, %two) {}", 6),
        ("affine.parallel (%i, %j) = (0, 0) to (4, symbol(%two)) {}", 8),
    ],
)
def test_trip_counts(loop, trips):
    constants = " ".join(f"%{name} = arith.constant {n} : index" for name, n in {"one": 1, "two": 2, "six": 6}.items())
    (found,) = gpuopt.parse(f"func.func @f(%n: index) {{ {constants} {loop} return }}").find(LoopLike)
    assert found.trip_count == trips


@pytest.mark.parametrize(("shift", "expected"), [(16, True), (4, False)])
@pytest.mark.parametrize(
    "view",
    [
        "memref.cast %v : M to M",
        "memref.distinct_objects %v : M",
        "memref.transpose %v (i) -> (i) : M to M",
        "memref.reshape %v(%shape) : (M, memref<1xindex>) -> M",
        "memref.reinterpret_cast %v to offset: [0], sizes: [4], strides: [1] : M to M",
    ],
)
def test_a_shift_in_bytes_shows_through_any_view(view, shift, expected):
    (buffer,) = probed(f"""func.func @f(%bytes: memref<64xi8>, %shape: memref<1xindex>) {{
        %shift = arith.constant {shift} : index
        %v = memref.view %bytes[%shift][] : memref<64xi8> to M
        %x = {view}
        "user.probe"(%x) : (M) -> ()
        return
    }}""")
    assert is_aligned(buffer, [0], 16) is expected


def test_a_view_of_another_dialect_may_start_anywhere():
    raw = "memref<4xf32, #amdgpu.address_space<fat_raw_buffer>>"
    cast = f"%x = amdgpu.fat_raw_buffer_cast %p : M to {raw}"
    whole, view = probed(f'func.func @f(%p: M) {{ {cast} "user.probe"(%p, %x) : (M, {raw}) -> () return }}')
    assert is_aligned(whole, [0], 16) and not is_aligned(view, [0], 16)
