"""The ops by which the lanes of a warp exchange, compare and combine values."""

from __future__ import annotations

from gpuopt.dialects import llvm
from gpuopt.dialects.nvvm.attributes.enums import MATCH_KIND, REDUX_KIND, SHFL_KIND, VOTE_KIND
from gpuopt.dialects.nvvm.attributes.targets import needs_sm
from gpuopt.ir import Op, Result, Type, Value, f32, i1, i32, i64, operand, optional_operand, prop, result
from gpuopt.ir.constraints import one_of
from gpuopt.ir.properties import BOOL, FLAG

_WORD = one_of(i32, f32)


class Shfl(Op, name="nvvm.shfl.sync"):
    """The value of another lane of the warp."""

    kind: str = prop(SHFL_KIND)
    thread_mask: Value = operand(i32)
    val: Value = operand(_WORD)
    offset: Value = operand(i32)
    mask_and_clamp: Value = operand(i32)
    out: Result = result(_WORD | llvm.STRUCT.called("LLVM struct type"))
    return_value_and_is_valid: bool = prop(FLAG)
    syntax = "$kind $thread_mask `,` $val `,` $offset `,` $mask_and_clamp attr-dict `:` type($val) `->` type($out)"
    verify_context = needs_sm(30)

    def verify(self) -> None:
        type = self.out.type
        if not self.return_value_and_is_valid:
            if isinstance(type, llvm.StructType):
                needed = '"return_value_and_is_valid" attribute must be specified'
                raise self.error(f"{needed} when the return type is a struct type")
            self._expect("return type", type, self.val.type)
        elif isinstance(type, llvm.StructType) and len(type.members) == 2:
            self._expect("first element in the returned struct", type.members[0], self.val.type)
            self._expect("second element in the returned struct", type.members[1], i1)
        else:
            raise self.error("expected return type to be a two-element struct")

    def _expect(self, what: str, found: Type, wanted: Type) -> None:
        if found is not wanted:
            raise self.error(f"expected {what} to be of type '{wanted}' but got '{found}' instead")


class VoteSync(Op, name="nvvm.vote.sync"):
    """Combines a predicate over the lanes that the mask names, or gathers it as bits."""

    kind: str = prop(VOTE_KIND)
    mask: Value = operand(i32)
    pred: Value = operand(i1)
    out: Result = result(one_of(i32, i1))
    syntax = "$kind $mask `,` $pred attr-dict `->` type($out)"

    def verify(self) -> None:
        if self.kind == "ballot" and self.out.type is not i32:
            raise self.error("vote.sync 'ballot' returns an i32")
        if self.kind != "ballot" and self.out.type is not i1:
            raise self.error("vote.sync 'any', 'all' and 'uni' returns an i1")


class Redux(Op, name="nvvm.redux.sync"):
    """Combines a value over the lanes that the mask names."""

    kind: str = prop(REDUX_KIND)
    val: Value = operand(_WORD)
    mask_and_clamp: Value = operand(i32)
    out: Result = result(like="val", says="all of {res, val} have same type")
    abs: bool = prop(BOOL, default=False)
    nan: bool = prop(BOOL, default=False)
    syntax = "$kind $val `,` $mask_and_clamp attr-dict `:` type($val) `->` type($out)"
    verify_context = needs_sm(80)

    def verify(self) -> None:
        type = self.val.type
        wanted = f32 if self.kind in ("fmin", "fmax") else i32
        if type is not f32 and (self.abs or self.nan):
            raise self.error(f"{'abs' if self.abs else 'nan'} attribute is supported only for f32 type")
        if type is not wanted:
            raise self.error(
                f"'{self.kind}' redux kind unsupported with '{type}' type. Only supported type is '{wanted}'."
            )


def _is_word_and_flag(type: Type) -> bool:
    return isinstance(type, llvm.StructType) and type.members == (i32, i1)


class MatchSync(Op, name="nvvm.match.sync"):
    """The mask of the lanes that have the same value as this one."""

    kind: str = prop(MATCH_KIND)
    thread_mask: Value = operand(i32)
    val: Value = operand(one_of(i32, i64))
    out: Result = result(one_of(i32, llvm.STRUCT.called("LLVM struct type")))
    syntax = "$kind $thread_mask `,` $val attr-dict `:` type($val) `->` type($out)"

    def verify(self) -> None:
        if self.kind == "any" and self.out.type is not i32:
            raise self.error("match.sync 'any' returns an i32")
        if self.kind == "all" and not _is_word_and_flag(self.out.type):
            raise self.error(
                "match.sync 'all' returns a two element struct with first element as i32 and second element as i1"
            )


class ElectSync(Op, name="nvvm.elect.sync"):
    """True in one of the lanes that take part."""

    mask: Value | None = optional_operand(i32)
    out: Result = result(i1)
    syntax = "($mask^)? attr-dict `->` type($out)"
