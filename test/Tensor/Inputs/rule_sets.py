"""A pass that applies to each function the set of rules that its attributes name."""

import gpuopt
from gpuopt.passes.transform.registry import meaning_of
from gpuopt.rewrite.greedy import apply_greedily


@gpuopt.register_pass(on="func.func")
def apply_named_rules(function):
    """Apply the set that the attribute `rules` names, with the options that follow the name."""
    name, *options = function.get_attr("rules").value.split()
    attributes = ", ".join([option if option == "aggressive" else f"{option} = true" for option in options])
    (_, op) = gpuopt.parse(f'"transform.apply_patterns.tensor.{name}"() <{{{attributes}}}> : () -> ()').walk()
    apply_greedily(function, meaning_of(op)(op))
