"""Memory spaces and scopes, and the ways in which threads exchange values."""

from __future__ import annotations

from gpuopt.ir import Enum


def enum(mnemonic: str, cases: str | dict[str, int], words: str, bracketed: bool = True) -> Enum:
    """`#nvvm.MNEMONIC<case>`. `words` describe it in mlir-opt's errors."""
    return Enum(cases, name=f"nvvm.{mnemonic}", words=words, bracketed=bracketed)


SHFL_KIND = enum("shfl_kind", "bfly up down idx", "NVVM shuffle kind", bracketed=False)
VOTE_KIND = enum("vote_sync_kind", "any all ballot uni", "NVVM vote sync kind", bracketed=False)
REDUX_KIND = enum("redux_kind", "add and max min or umax umin xor fmin fmax", "NVVM redux kind", bracketed=False)
MEMORY_SPACE = Enum(
    {"generic": 0, "global": 1, "shared": 3, "constant": 4, "local": 5, "tensor": 6, "shared_cluster": 7},
    name="nvvm.memory_space",
)

MEM_SCOPE = enum("mem_scope", "cta cluster gpu sys", "NVVM Memory Scope kind")
REDUCTION = enum("reduction", "popc and or", "NVVM barrier reduction operation")
MATCH_KIND = enum("match_sync_kind", "any all", "NVVM match sync kind", bracketed=False)
