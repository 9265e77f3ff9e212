"""Misuses the Python API in many ways. Any exception is fine; `test_safety.py` watches for a signal.

usage: misuse.py CALLS SEED | misuse.py free | misuse.py deep
"""

import contextlib
import gc
import random
import sys
import warnings

import gpuopt
from gpuopt import ir
from gpuopt.dialects import arith, cf, func, gpu, memref, scf

TEXT = """
func.func @f(%x: index, %c: i1) -> index {
  %dead = arith.addi %x, %x : index
  %r = scf.for %i = %x to %x step %x iter_args(%a = %x) -> index {
    %s = arith.muli %a, %i : index
    scf.yield %s : index
  }
  cf.cond_br %c, ^done(%r : index), ^done(%x : index)
^done(%v: index):
  return %v : index
}
"""
MODULE = gpuopt.parse(TEXT)
CALLABLES = [getattr(gpuopt, name) for name in gpuopt.__all__ if name != "register_pass"]
CALLABLES += [value for value in map(vars(ir).get, ir.__all__) if callable(value)]
CALLABLES += [arith.AddI, arith.Constant, scf.For, cf.CondBranch, func.Func, gpu.LaunchFunc, memref.Load]


def things():
    """A module, the objects in and around it, and arguments of every wrong kind."""
    module = MODULE.clone()
    _, function, erased, loop, inner, _, branch, _ = module.walk()
    erased.erase()
    value, block = loop.result, loop.parent
    objects = [module, function, erased, loop, inner, branch, inner.clone(), value, erased.result, *block.args]
    objects += [block, loop.body, ir.Block(), function.body, ir.Region(), ir.Rules(), value.uses[0]]
    objects += [ir.Builder(), ir.Builder().move_before(inner), ir.Rewriter(), ir.Rewriter().move_after(loop)]
    objects += [ir.i32, ir.IntegerAttr(1), ir.MemRefType((2,), ir.f32), function.attrs]
    objects += [kind.__new__(kind) for kind in (arith.AddI, ir.Value, ir.Block, ir.Region, ir.Rewriter, ir.OpOperand)]
    junk = [None, None, None, 0, -1, 2**70, "x", "builtin.module(cse)", 1.5, [], [None], (value,), [block], {}]
    return module, objects, [*objects, *junk, {"x": None}, {value: None}, arith.AddI, object(), print]


def misuse(rng):
    module, objects, arguments = things()
    given = rng.choices(arguments, k=rng.choice([0, 1, 1, 1, 2, 2, 3, 5]))
    target = rng.choice(objects)
    name = rng.choice([name for name in dir(type(target)) if name[0] != "_"] + ["__init__"])
    actions = [
        lambda: rng.choice(CALLABLES)(*given),
        lambda: target(*given),
        lambda: getattr(type(target), name)(*given),
        lambda: getattr(target, name)(*given),
        lambda: setattr(target, name, given[0]),
        lambda: delattr(target, name),
    ]
    if isinstance(target, ir.Attribute) or not is_compiled():  # those are shared; these are only Python's own slots
        del actions[4:]
    afterwards = [gpuopt.verify, gpuopt.to_text, str, ir.Op.clone]
    afterwards.append(lambda root: gpuopt.run_pipeline(root, "builtin.module(canonicalize,convert-gpu-to-llvm)"))
    for step in [lambda root: rng.choice(actions)(), *rng.sample(afterwards, 2)]:
        with contextlib.suppress(Exception):
            step(module)


def is_compiled():
    return not ir.operation.__file__.endswith(".py")


def free(count):
    """A long block, a long chain of erased ops, and a long list of blocks are each dropped at once."""
    for erases in (False, True):
        block = ir.Block([ir.i32])
        value = block.args[0]
        for _ in range(count):
            op = arith.AndI(value, value)
            block.insert(op)
            value = op.out
        if erases:
            block.erase()
        del block, op, value
        gc.collect()
    ir.Region(*[ir.Block() for _ in range(count)])
    gc.collect()


def deep(depth):
    """Far deeper than the parser would allow."""
    op, attr = scf.ExecuteRegion([], ir.Region(ir.Block())), ir.UNIT
    for _ in range(depth):
        outer = scf.ExecuteRegion([], ir.Region(ir.Block()))
        outer.regions[0].entry.insert(op)
        outer.regions[0].entry.insert(scf.Yield())
        op = outer
    sys.setrecursionlimit(20_000)  # as `gpuopt.parse` does
    greedily = lambda op: gpuopt.rewrite_greedily(op, ir.Rules())  # noqa: E731
    for use in gpuopt.verify, gpuopt.to_text, str, ir.Op.walk, ir.Op.clone, ir.Op.erase, greedily:
        with contextlib.suppress(RecursionError):
            use(op)
            raise AssertionError(f"{use} has no limit")
    with contextlib.suppress(RecursionError):
        for _ in range(depth):
            attr = ir.ArrayAttr((attr,))
    assert str(attr).startswith("[[[")
    del op, outer
    gc.collect()


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    if sys.argv[1] == "free":
        gc.disable()
        free(300_000 if is_compiled() else 20_000)  # at two small C frames for each, twice a stack of 8 MiB
    elif sys.argv[1] == "deep":
        deep(50_000 if is_compiled() else 5000)
    else:
        generator = random.Random(int(sys.argv[2]))
        for _ in range(int(sys.argv[1]) // (1 if is_compiled() else 20)):
            misuse(generator)
    print("survived", file=sys.stderr)
