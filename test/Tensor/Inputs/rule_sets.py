"""A pass that applies to each function the set of rules that its attributes name."""

import gpuopt
from gpuopt.passes.tensor.rule_sets import RULE_SETS
from gpuopt.rewrite.greedy import apply_greedily


@gpuopt.register_pass(on="func.func")
def apply_named_rules(function):
    """Apply the set that the attribute `rules` names, with the options that follow the name."""
    name, *options = function.get_attr("rules").value.split()
    apply_greedily(function, RULE_SETS[name](**dict.fromkeys(options, True)))
