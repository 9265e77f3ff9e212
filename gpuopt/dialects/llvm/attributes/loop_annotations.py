"""The hints on a loop that Flang's `!dir$` directives become: `#llvm.loop_annotation<unroll = <count = 4>>`."""

from __future__ import annotations

from typing import ClassVar

from gpuopt.ir import ArrayAttr, Attribute, DialectAttr, DictAttr, Parser
from gpuopt.ir.registry import find_reader

_LIST = "parallelAccesses"  # it comes last, and its items are between bare commas
# The attribute that a key holds, which may then be written without its name. A follow-up holds an annotation.
_NESTED = {"unrollAndJam": "loop_unroll_and_jam", _LIST: "access_group"} | {
    key: f"loop_{key}"
    for key in ("vectorize", "interleave", "unroll", "licm", "distribute", "pipeline", "peeled", "unswitch")
}


def _value(p: Parser, key: str) -> Attribute:
    nested = "loop_annotation" if key.startswith("followup") else _NESTED.get(key)
    reader = find_reader("#", f"llvm.{nested}") if nested and p.token == "<" else None
    return p.nested(reader) if reader else p.attribute()


class _Hints(DialectAttr):
    entries: DictAttr
    keys: ClassVar[str]  # in the order in which they are printed

    @classmethod
    def parse(cls, p: Parser) -> Attribute:
        def entry() -> tuple[str, Attribute]:
            if p.token not in cls.keys.split():
                raise p.error(f"duplicate or unknown struct parameter name: {p.token}")
            key = p.advance()
            p.expect("=")
            return key, ArrayAttr(tuple(p.separated(lambda: _value(p, key)))) if key == _LIST else _value(p, key)

        return cls(DictAttr.of(dict(p.delimited("<", entry, ">"))))

    @property
    def alias(self) -> str:
        return self.mnemonic.partition(".")[2]

    def body(self) -> str:
        given = [(key, value.text) for key in self.keys.split() if (value := self.entries.get(key))]
        return f"<{', '.join([f'{key} = {text[1:-1] if key == _LIST else text}' for key, text in given])}>"


class AccessGroupAttr(_Hints, name="llvm.access_group"):
    keys = "id"


class LoopAnnotationAttr(_Hints, name="llvm.loop_annotation"):
    keys = f"""disableNonforced vectorize interleave unroll unrollAndJam licm distribute pipeline peeled unswitch
        mustProgress isVectorized startLoc endLoc {_LIST}"""


class LoopVectorizeAttr(_Hints, name="llvm.loop_vectorize"):
    keys = "disable predicateEnable scalableEnable width followupVectorized followupEpilogue followupAll"


class LoopInterleaveAttr(_Hints, name="llvm.loop_interleave"):
    keys = "count"


class LoopUnrollAttr(_Hints, name="llvm.loop_unroll"):
    keys = "disable count runtimeDisable full followupUnrolled followupRemainder followupAll"


class LoopUnrollAndJamAttr(_Hints, name="llvm.loop_unroll_and_jam"):
    keys = "disable count followupOuter followupInner followupRemainderOuter followupRemainderInner followupAll"


class LoopLICMAttr(_Hints, name="llvm.loop_licm"):
    keys = "disable versioningDisable"


class LoopDistributeAttr(_Hints, name="llvm.loop_distribute"):
    keys = "disable followupCoincident followupSequential followupFallback followupAll"


class LoopPipelineAttr(_Hints, name="llvm.loop_pipeline"):
    keys = "disable initiationinterval"


class LoopPeeledAttr(_Hints, name="llvm.loop_peeled"):
    keys = "count"


class LoopUnswitchAttr(_Hints, name="llvm.loop_unswitch"):
    keys = "partialDisable"
