"""The scf dialect's canonical patterns. Those of one op are tried in the order of these modules."""

from gpuopt.dialects.scf import branch_patterns, loop_patterns, value_flow_patterns

__all__ = ["branch_patterns", "loop_patterns", "value_flow_patterns"]
