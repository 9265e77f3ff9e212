"""The ops that set layouts for Intel's GPUs."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.transform.interfaces import Query, Transform, verify_list
from gpuopt.dialects.transform.syntax import SIGNATURE
from gpuopt.dialects.transform.types import OPS, SIZES, VALUES
from gpuopt.interfaces.views import INDEX_LIST
from gpuopt.ir import Result, Value, operand, operands, optional_operand, prop, result
from gpuopt.ir.properties import FLAG, I64, I64_ARRAY


def _numbers() -> tuple[int, ...]:
    field: tuple[int, ...] = prop(I64_ARRAY, optional=True, default=())
    return field


def _list(name: str) -> str:
    return f"`{name}` `=` {INDEX_LIST}(${name}, $static_{name})"


def _layout(prefix: str = "") -> str:
    return f"{_list(prefix + 'sg_layout')} {_list(prefix + 'sg_data')} ({_list(prefix + 'inst_data')}^)?"


class WithLists(Transform):
    """Each of its fields `static_x` goes with the operands `x`."""

    def verify(self) -> None:
        for key in self.declaration.fields:
            if key.startswith("static_"):
                name = key.removeprefix("static_")
                verify_list(self, name, getattr(self, name), getattr(self, key))


class GetDescOp(Query, name="transform.xegpu.get_desc_op"):
    """The op that makes the descriptor from which a value is loaded."""

    target: Value = operand(VALUES)
    out: Result = result(OPS)
    syntax = f"$target {SIGNATURE}"


class SetLayout(WithLists):
    target: Value = operand(OPS)
    sg_layout: Sequence[Value] = operands(SIZES)
    sg_data: Sequence[Value] = operands(SIZES)
    inst_data: Sequence[Value] = operands(SIZES)
    static_sg_layout: tuple[int, ...] = _numbers()
    static_sg_data: tuple[int, ...] = _numbers()
    static_inst_data: tuple[int, ...] = _numbers()
    slice_dims: tuple[int, ...] = _numbers()


class SetDescLayout(SetLayout, name="transform.xegpu.set_desc_layout"):
    """Gives a descriptor a layout."""

    transformed: Result = result(OPS)
    consumes = ("target",)
    syntax = f"$target {_layout()} (`slice_dims` `=` $slice_dims^)? {SIGNATURE}"


class SetOpLayoutAttr(SetLayout, name="transform.xegpu.set_op_layout_attr"):
    """Gives an operand or a result a layout."""

    index: int = prop(I64, optional=True, default=0)
    is_result: bool = prop(FLAG, "result")
    syntax = f"""$target (`result` $is_result^)? (`index` `=` $index^)? {_layout()} (`slice_dims` `=` $slice_dims^)?
        attr-dict `:` type(operands)"""


class SetLaunchThreads(WithLists, name="transform.xegpu.set_gpu_launch_threads"):
    """Sets the size of a launch's blocks."""

    target: Value = operand(OPS)
    threads: Sequence[Value] = operands(SIZES)
    static_threads: tuple[int, ...] = _numbers()
    syntax = f"$target {_list('threads')} attr-dict `:` type(operands)"


class InsertPrefetch(Transform, name="transform.xegpu.insert_prefetch"):
    """Prefetches a value some iterations ahead."""

    target: Value = operand(VALUES)
    dynamic_nb_prefetch: Value | None = optional_operand(SIZES)
    desc_op: Result = result(OPS)
    static_nb_prefetch: int = prop(I64, optional=True, default=1)
    syntax = f"$target `nb_prefetch` `=` ($dynamic_nb_prefetch^):($static_nb_prefetch)? {SIGNATURE}"


class ConvertLayout(WithLists, name="transform.xegpu.convert_layout"):
    """Converts a value from one layout to another."""

    target: Value = operand(VALUES)
    input_sg_layout: Sequence[Value] = operands(SIZES)
    input_sg_data: Sequence[Value] = operands(SIZES)
    input_inst_data: Sequence[Value] = operands(SIZES)
    target_sg_layout: Sequence[Value] = operands(SIZES)
    target_sg_data: Sequence[Value] = operands(SIZES)
    target_inst_data: Sequence[Value] = operands(SIZES)
    out: Result = result(OPS)
    static_input_sg_layout: tuple[int, ...] = _numbers()
    static_input_sg_data: tuple[int, ...] = _numbers()
    static_input_inst_data: tuple[int, ...] = _numbers()
    static_target_sg_layout: tuple[int, ...] = _numbers()
    static_target_sg_data: tuple[int, ...] = _numbers()
    static_target_inst_data: tuple[int, ...] = _numbers()
    syntax = f"$target {_layout('input_')} {_layout('target_')} {SIGNATURE}"
