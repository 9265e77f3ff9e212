"""The gpu dialect's device ops in SPIR-V: ids, barriers, shuffles, reductions and `printf`."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import gpu, spirv
from gpuopt.dialects.spirv.attributes.enums import GROUP_OPERATION, SCOPE
from gpuopt.ir import UNIT, Decline, FloatType, IntegerAttr, Op, Rules, Value, VectorType, element_of, i1, i8, i32
from gpuopt.ir.strings import to_bytes
from gpuopt.passes.gpu.formats import checked_conversions
from gpuopt.passes.to_spirv.lowering import Lowering, is_bool

rules = Rules()

_BY_DIMENSION: dict[type[Op], str] = {
    gpu.ThreadId: "LocalInvocationId",
    gpu.BlockId: "WorkgroupId",
    gpu.GlobalId: "GlobalInvocationId",
    gpu.BlockDim: "WorkgroupSize",
    gpu.GridDim: "NumWorkgroups",
}
_OF_SUBGROUP: dict[type[Op], str] = {
    gpu.LaneId: "SubgroupLocalInvocationId",
    gpu.SubgroupId: "SubgroupId",
    gpu.SubgroupSize: "SubgroupSize",
    gpu.NumSubgroups: "NumSubgroups",
}


def _as_index(rw: Lowering, value: Value) -> Value:
    return rw.resize(value, rw.types.index, signed=False)


def _fixed_workgroup_size(op: Op) -> Sequence[int]:
    function = op.enclosing(spirv.Func)
    abi = function.get_attr(spirv.ENTRY_POINT_ABI) if function else None
    return (abi.workgroup_size or ()) if isinstance(abi, spirv.EntryPointABI) else ()


@rules.on(*_BY_DIMENSION)
def dimension_index(op: gpu.DimensionIndex, new: Op, rw: Lowering) -> Value:
    axis = "xyz".index(op.dimension)
    if isinstance(op, gpu.BlockDim) and axis < len(sizes := _fixed_workgroup_size(op)):
        return rw.constant(sizes[axis], rw.types.index)
    # Vulkan's built-in variables have 32 bits; OpenCL's are as wide as its pointers.
    ids = VectorType((3,), i32 if "Shader" in rw.env else rw.types.index)
    return _as_index(rw, rw(spirv.CompositeExtract.of(rw.builtin(_BY_DIMENSION[type(op)], ids), axis)))


@rules.on(*_OF_SUBGROUP)
def subgroup_index(op: Op, new: Op, rw: Lowering) -> Value:
    return _as_index(rw, rw.builtin(_OF_SUBGROUP[type(op)], i32))


def _lane(rw: Lowering) -> Value:
    return rw.builtin(_OF_SUBGROUP[gpu.LaneId], i32)


@rules.on(gpu.Barrier)
def barrier(op: Op, new: Op, rw: Lowering) -> Op:
    """It orders only the kinds of memory that it names."""
    semantics = ["AcquireRelease", "WorkgroupMemory"]
    if rw.writes_buffers:
        semantics.append("CrossWorkgroupMemory" if rw.types.is_opencl else "UniformMemory")
    return spirv.ControlBarrier("Workgroup", "Workgroup", semantics)


def _in_subgroup(rw: Lowering, name: str, *operands: Value) -> Value:
    scope = {"execution_scope": SCOPE.encode("Subgroup")}
    return rw(spirv.named(f"GroupNonUniform{name}").create(operands, [operands[0].type], scope))


_SHUFFLES = {"xor": "ShuffleXor", "idx": "Shuffle", "up": "ShuffleUp", "down": "ShuffleDown"}


@rules.on(gpu.Shuffle)
def shuffle(op: gpu.Shuffle, new: gpu.Shuffle, rw: Lowering) -> Sequence[Value]:
    size = rw.env.target.limits.subgroup_size
    if op.width.const != size:
        raise Decline(f"the width must be the constant {size}, the subgroup_size in the target's resource limits")
    found = _in_subgroup(rw, _SHUFFLES[op.mode], new.value, new.offset)
    if op.mode == "up":
        return found, rw.compare("SGreaterThanEqual", rw(spirv.ISub(_lane(rw), new.offset)), rw.constant(0, i32))
    if op.mode == "down":
        return found, rw.compare("ULessThan", rw(spirv.IAdd(_lane(rw), new.offset)), new.width)
    if op.offset.const in range(size):
        return found, rw.constant(True, i1)
    return found, rw.compare("ULessThan", new.offset, new.width)  # a lane's own bits are all below the width


@rules.on(gpu.Rotate)
def rotate(op: gpu.Rotate, new: gpu.Rotate, rw: Lowering) -> Sequence[Value]:
    size = rw.env.target.limits.subgroup_size
    if op.width > size:
        raise Decline(f"the width is more than {size}, the subgroup_size in the target's resource limits")
    offset, width = rw.constant(op.offset, i32), rw.constant(op.width, i32)
    found = _in_subgroup(rw, "RotateKHR", new.value, offset, width)
    return found, rw.constant(True, i1) if op.width == size else rw.compare("ULessThan", _lane(rw), width)


@rules.on(gpu.SubgroupBroadcast)
def broadcast(op: gpu.SubgroupBroadcast, new: gpu.SubgroupBroadcast, rw: Lowering) -> Value:
    if new.lane is None:
        raise Decline("only a broadcast from a specific lane is supported")
    return _in_subgroup(rw, "Shuffle" if new.lane.const is None else "Broadcast", new.src, new.lane)


_INTEGER_REDUCTIONS = {"add": "IAdd", "mul": "IMul", "minsi": "SMin", "minui": "UMin", "maxsi": "SMax", "maxui": "UMax"}


def _reduction_name(kind: str, value: Value, uniform: bool) -> str:
    if kind in ("and", "or", "xor"):
        return f"GroupNonUniform{'Logical' if is_bool(value) else 'Bitwise'}{kind.capitalize()}"
    if is_bool(value):
        raise Decline(f"SPIR-V has no '{kind}' of booleans")
    name = f"F{kind[:3].capitalize()}" if isinstance(element_of(value.type), FloatType) else _INTEGER_REDUCTIONS[kind]
    if not uniform:
        return f"GroupNonUniform{name}"
    return f"KHR.Group{name}" if kind == "mul" else f"Group{name}"


@rules.on(gpu.AllReduce, gpu.SubgroupReduce)
def reduction(op: gpu.AllReduce | gpu.SubgroupReduce, new: Op, rw: Lowering) -> Value:
    if op.op is None:
        raise Decline("SPIR-V has only the named reductions; name one in place of the region")
    cluster = op.cluster_size if isinstance(op, gpu.SubgroupReduce) else None
    if isinstance(op, gpu.SubgroupReduce) and op.cluster_stride > 1:
        raise Decline("SPIR-V has no clusters with a stride")
    if isinstance(op, gpu.AllReduce) and rw.env.flavour == "Shader":
        raise Decline("Vulkan has no reduction over a workgroup; --emit=spirv expands those")
    (value,) = new.operands
    uniform = op.uniform and not cluster
    name = _reduction_name(op.op, value, uniform)
    if op.op[-2:] in ("si", "ui"):
        value = rw.extended(value, op.value.type, op.op.endswith("si"))
    attrs = {
        "execution_scope": SCOPE.encode("Workgroup" if isinstance(op, gpu.AllReduce) else "Subgroup"),
        "group_operation": GROUP_OPERATION.encode("ClusteredReduce" if cluster else "Reduce"),
    }
    cluster_size = [rw.constant(cluster, i32)] if cluster else []
    found = rw(spirv.named(name).create([value, *cluster_size], [value.type], attrs))
    if op.op not in ("minimumf", "maximumf"):
        return found
    # The instruction passes over a NaN, but a sum keeps it.
    nans = rw(spirv.Select(rw(spirv.IsNan(value)), value, rw.constant(0, value.type)))
    total = rw(spirv.named(_reduction_name("add", value, uniform)).create([nans, *cluster_size], [value.type], attrs))
    return rw(spirv.Select(rw(spirv.IsNan(total)), total, found))


@rules.on(gpu.Printf)
def printf(op: gpu.Printf, new: gpu.Printf, rw: Lowering) -> Sequence[Value]:
    """The format is a constant array, whose every byte must be a symbol."""
    if not rw.types.is_opencl:
        raise Decline("only OpenCL has printf; target an environment with the Kernel capability")
    checked_conversions(op)
    name, data = rw.names.numbered("printfMsg"), to_bytes(op.format) + b"\0"
    text = spirv.ArrayType(len(data), i8)
    parts = [spirv.SpecConstant(rw.names.unique(f"{name}_sc{n}"), IntegerAttr(byte, i8)) for n, byte in enumerate(data)]
    whole = spirv.SpecConstantComposite(rw.names.unique(f"{name}_scc"), [part.sym_name for part in parts], text)
    variable = spirv.GlobalVariable(name, spirv.PointerType(text, "UniformConstant"), whole.sym_name)
    rw.declare(*parts, whole, variable.set_attrs({"Constant": UNIT}))
    format = rw(spirv.Bitcast(rw(spirv.AddressOf.of(variable)), spirv.PointerType(i8, "UniformConstant")))
    rw.insert(spirv.CLPrintf(format, new.args, i32))
    return ()
