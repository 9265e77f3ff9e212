"""Streams, warps that wait for each other, and the order that atomics and fences give."""

import numpy as np
import pytest
from simulated import LEVELS, launch, lowered, main, outcome

from gpuopt.simulator import Fault, Program, grid, ordering

T = "memref<64xi32>"
BUFFERS = "".join([f"%{name} = gpu.alloc host_shared () : {T} gpu.memset %{name}, %i0 : {T}, i32\n" for name in "amf"])
START = BUFFERS + "%s = gpu.wait async %other = gpu.wait async\n"
PRINT = f"%x = memref.load %a[%c1] : {T} vector.print %x : i32\n"


def fill(token, after, index="%tx"):
    body = f"%high = arith.addi %tx, %c32 : index memref.store %t, %a[{index}] : {T}"
    return launch(body, 1, 32, f"{token} = gpu.launch async [{after}]")


def read(token, after):
    return f"{token} = gpu.memcpy async [{after}] %m, %a : {T}, {T}\n"


def task(work, after=""):
    return f"async.execute {after} {{ {work} async.yield }}\n"


STORE = f"memref.store %i1, %a[%c1] : {T}"
STREAMS = {
    "no wait": (fill("%k", "%s") + PRINT, False),
    "a wait": (fill("%k", "%s") + "gpu.wait [%k]\n" + PRINT, True),
    "a wait for another stream": (fill("%k", "%s") + "gpu.wait [%other]\n" + PRINT, False),
    "a copy after": (fill("%k", "%s") + read("%r", "%k") + "gpu.wait [%r]\n" + PRINT, True),
    "a copy beside": (fill("%k", "%s") + read("%r", "%other") + "gpu.wait [%k, %r]", False),
    "a copy after both": (fill("%k", "%s") + read("%r", "%other, %k") + "gpu.wait [%r]\n" + PRINT, True),
    "a free beside": (fill("%k", "%s") + f"%r = gpu.dealloc async [%other] %a : {T}\ngpu.wait [%k, %r]", False),
    "two writers": (fill("%k", "%s") + fill("%l", "%other") + "gpu.wait [%k, %l]", False),
    "two halves": (fill("%k", "%s") + fill("%l", "%other", "%high") + "gpu.wait [%k, %l]\n" + PRINT, True),
    "a store to what a copy reads": (read("%r", "%s") + STORE + "\ngpu.wait [%r]", False),
    "a task": ("%j = " + task(STORE) + PRINT, False),
    "a task that is awaited": ("%j = " + task(STORE) + "async.await %j : !async.token\n" + PRINT, True),
    "two tasks": ("%j = " + task(STORE) + "%k = " + task(PRINT), False),
    "a task after a task": ("%j = " + task(STORE) + "%k = " + task(PRINT, "[%j]"), True),
}


@pytest.mark.parametrize("passes", LEVELS[:2])
@pytest.mark.parametrize("name", STREAMS)
def test_work_that_does_not_wait_is_a_fault(name, passes):
    body, is_right = STREAMS[name]
    assert outcome(main(START + body), passes) == (("1\n", []) if is_right else ("", ["missing-wait"]))


def test_tokens_that_leave_a_task_order_the_work_after_it():
    text = main(
        BUFFERS
        + "%j = "
        + task(launch(f"memref.store %t, %a[%tx] : {T}", 1, 32))
        + "async.await %j : !async.token\n"
        + PRINT
    )
    for passes in "", ",convert-gpu-to-llvm":
        assert outcome(text, "gpu-kernel-outlining,func.func(gpu-async-region)" + passes) == ("1\n", [])


def atomic(kind, value, cell="%c0"):
    return f"memref.atomic_rmw {kind} {value}, %f[{cell}] : (i32, {T}) -> i32"


def spin(poll, until="ne"):
    """Counts its tries, which decides nothing."""
    return f"""scf.while (%n = %i0) : (i32) -> i32 {{
        %seen = {poll}
        %done = arith.cmpi {until}, %seen, %i0 : i32
        %true = arith.constant true
        %again = arith.xori %done, %true : i1
        scf.condition(%again) %n : i32
    }} do {{ ^bb0(%tries: i32): %more = arith.addi %tries, %i1 : i32 scf.yield %more : i32 }}\n"""


def only(number, body, who="%tx"):
    return f"%is{number} = arith.cmpi eq, {who}, %c{number} : index scf.if %is{number} {{ {body} }}\n"


SEND = f"memref.store %i8, %m[%c0] : {T} %old = {atomic('assign', '%i1')}"
RECEIVE = spin(atomic("addi", "%i0")) + f"%got = memref.load %m[%c0] : {T} memref.store %got, %a[%c1] : {T}"


@pytest.mark.parametrize("passes", LEVELS)
@pytest.mark.parametrize("is_sender_first", [False, True])
@pytest.mark.parametrize("sender", [1, 32])
def test_a_spin_on_another_threads_flag_ends(sender, is_sender_first, passes):
    parts = [only(0, RECEIVE), only(sender, SEND)]
    body = "".join(parts[::-1] if is_sender_first else parts)
    body += f"%sum = gpu.subgroup_reduce add %i1 uniform : (i32) -> i32 gpu.barrier memref.store %sum, %m[%tx] : {T}"
    text = main(BUFFERS + launch(body, 1, 64) + PRINT + f"%y = memref.load %m[%c2] : {T} vector.print %y : i32")
    assert outcome(text, passes) == ("8\n32\n", [])


def test_a_block_may_wait_for_one_of_a_later_batch(monkeypatch):
    monkeypatch.setattr(grid, "_LANES", 1)
    assert outcome(main(BUFFERS + launch(only(0, RECEIVE, "%b") + only(2, SEND, "%b"), 4) + PRINT)) == ("8\n", [])


@pytest.mark.parametrize("passes", LEVELS)
@pytest.mark.parametrize("is_locked", [False, True])
def test_a_lock_in_a_function_orders_what_it_guards(is_locked, passes):
    lock = f"""func.func @lock(%f: {T}) {{
        %c0 = arith.constant 0 : index %i0 = arith.constant 0 : i32 %i1 = arith.constant 1 : i32
        {spin(atomic("assign", "%i1"), "eq")} return }}"""
    body = f"func.call @lock(%f) : ({T}) -> ()\n" + (COUNT + UNLOCK if is_locked else UNLOCK + COUNT)
    expected = ("16\n", []) if is_locked else ("", ["global-race"])
    assert outcome(main(BUFFERS + launch(body, 2, 8) + PRINT, lock), passes) == expected


COUNT = f"%v = memref.load %a[%c1] : {T} %w = arith.addi %v, %i1 : i32 memref.store %w, %a[%c1] : {T}\n"
UNLOCK = f"%old = {atomic('assign', '%i0')}\n"
LOCKED_COUNTS = {
    "after the loop": spin(atomic("assign", "%i1"), "eq") + COUNT + UNLOCK,
    "in the loop": spin(
        f"{atomic('assign', '%i1')} %free = arith.cmpi eq, %seen, %i0 : i32 scf.if %free {{ {COUNT} {UNLOCK} }}", "eq"
    ),
}


@pytest.mark.parametrize("name", LOCKED_COUNTS)
def test_the_polls_of_a_lock_leave_few_links(name, monkeypatch):
    links, add = [], ordering._Links.add
    monkeypatch.setattr(ordering._Links, "add", lambda *link: (links.append(link), add(*link)))
    assert outcome(main(BUFFERS + launch(LOCKED_COUNTS[name], 4, 32) + PRINT)) == ("128\n", [])
    assert len(links) < 10 * 128


@pytest.mark.parametrize("passes", LEVELS)
def test_a_lowered_all_reduce_in_a_loop_has_no_race(passes):
    body = f"""%sum = scf.for %lap = %c0 to %c2 step %c1 iter_args(%mine = %i1) -> i32 {{
        %all = gpu.all_reduce add %mine uniform {{}} : (i32) -> i32 scf.yield %all : i32 }}
        memref.store %sum, %a[%tx] : {T}"""
    assert outcome(main(BUFFERS + launch(body, 1, 64) + PRINT), passes) == ("4096\n", [])


def test_a_barrier_passes_on_what_one_thread_has_acquired():
    got = f"%got = memref.load %m[%c0] : {T} memref.store %got, %a[%c1] : {T}"
    receive = only(2, spin(atomic("addi", "%i0"))) + "gpu.barrier\n" + only(4, got)
    body = only(0, receive, "%b") + only(1, only(8, SEND), "%b")
    assert outcome(main(BUFFERS + launch(body, 2, 16) + PRINT)) == ("8\n", [])
    assert outcome(main(BUFFERS + launch(body.replace("gpu.barrier", ""), 2, 16) + PRINT)) == ("", ["global-race"])


@pytest.mark.parametrize("passes", LEVELS[:2])
@pytest.mark.parametrize("body", [only(0, RECEIVE), only(0, RECEIVE) + "gpu.barrier\n" + only(32, SEND)])
def test_a_wait_that_cannot_end_is_a_deadlock(body, passes):
    assert outcome(main(BUFFERS + launch(body, 1, 64)), passes) == ("", ["deadlock"])


def test_the_host_can_deadlock_too():
    assert outcome(main(BUFFERS + spin(f"memref.load %f[%c0] : {T}"))) == ("", ["deadlock"])


def test_a_spin_that_gives_up_lets_the_others_run_first():
    patient = spin(atomic("addi", "%i0")).replace(
        "scf.condition(%again)",
        "%most = arith.constant 100000000 : i32 %early = arith.cmpi slt, %n, %most : i32\n"
        "%both = arith.andi %again, %early : i1 scf.condition(%both)",
    )
    assert outcome(main(BUFFERS + launch(only(0, patient + STORE) + only(32, SEND), 1, 64) + PRINT)) == ("1\n", [])


@pytest.mark.parametrize("passes", LEVELS[:2])
@pytest.mark.parametrize(("ticket", "expected"), [(3, ("4\n", [])), (2, ("", ["global-race"]))])
def test_only_the_last_block_to_arrive_may_read_what_all_wrote(ticket, expected, passes):
    body = f"""memref.store %i1, %m[%b] : {T}
        %ticket = {atomic("addi", "%i1")}
        %wanted = arith.constant {ticket} : i32
        %is_last = arith.cmpi eq, %ticket, %wanted : i32
        scf.if %is_last {{
          %parts = vector.load %m[%c0] : {T}, vector<4xi32>
          %sum = vector.reduction <add>, %parts : vector<4xi32> into i32
          memref.store %sum, %a[%c1] : {T}
        }}"""
    assert outcome(main(BUFFERS + launch(body, 4) + PRINT), passes) == expected


def handover(release, acquire, before="", after=""):
    return f"""gpu.module @m {{ llvm.func @k(%data: !llvm.ptr, %flag: !llvm.ptr) attributes {{gpu.kernel}} {{
        %zero = llvm.mlir.constant(0 : i32) : i32
        %one = llvm.mlir.constant(1 : i32) : i32
        %block = nvvm.read.ptx.sreg.ctaid.x : i32
        %is_first = llvm.icmp "eq" %block, %zero : i32
        llvm.cond_br %is_first, ^wait, ^send
      ^wait:
        %seen = llvm.load {acquire.format("%flag")} {{alignment = 4 : i64}} : !llvm.ptr -> i32
        %is_set = llvm.icmp "ne" %seen, %zero : i32
        llvm.cond_br %is_set, ^receive, ^wait
      ^receive:
        {after}
        %got = llvm.load %data : !llvm.ptr -> i32
        %next = llvm.add %got, %one : i32
        llvm.store %next, %data : i32, !llvm.ptr
        llvm.return
      ^send:
        llvm.store %one, %data : i32, !llvm.ptr
        {before}
        llvm.store {release.format("%one, %flag")} {{alignment = 4 : i64}} : i32, !llvm.ptr
        llvm.return
    }} }}"""


RELAXED = "{} atomic monotonic"


@pytest.mark.parametrize(
    ("parts", "is_ordered"),
    [
        (("{} atomic release", "{} atomic acquire"), True),
        (("{} atomic release", RELAXED), False),
        ((RELAXED, "{} atomic acquire"), False),
        ((RELAXED, RELAXED, "llvm.fence release", "llvm.fence acquire"), True),
        ((RELAXED, RELAXED, "llvm.fence acquire", "llvm.fence release"), False),
        (("volatile {}", "volatile {}", *["nvvm.memory.barrier #nvvm.mem_scope<gpu>"] * 2), True),
        (("volatile {}", "volatile {}", *["nvvm.memory.barrier #nvvm.mem_scope<cta>"] * 2), False),
        (('{} atomic syncscope("block") release', "{} atomic acquire"), False),
    ],
)
def test_a_flag_orders_data_if_it_is_released_and_acquired(parts, is_ordered):
    program, data = Program(handover(*parts)), np.zeros(1, np.int32)
    if is_ordered:
        program.launch("k", 2, 1, data, np.zeros(1, np.int32))
        assert data.tolist() == [2]
    else:
        with pytest.raises(Fault, match="global-race"):
            program.launch("k", 2, 1, data, np.zeros(1, np.int32))


@pytest.mark.parametrize(("other", "said"), [("%c1", []), ("%c32", ["global-race"])])
def test_a_warp_barrier_orders_only_its_warp(other, said):
    body = f"""memref.store %t, %m[%tx] : {T}
        %all = arith.constant -1 : i32
        nvvm.bar.warp.sync %all : i32
        %theirs = arith.xori %tx, {other} : index
        %v = memref.load %m[%theirs] : {T}"""
    assert outcome(main(BUFFERS + launch(body, 1, 64)))[1] == said


def test_a_deadlock_names_the_loop_and_who_waits_for_it():
    module = lowered(main(BUFFERS + launch(only(0, RECEIVE) + "gpu.barrier", 1, 2)))
    with pytest.raises(Fault, match=r"(?s)deadlock: thread \(0, 0, 0\).*note: thread \(1, 0, 0\) .* waits here"):
        Program(module).call("main")
