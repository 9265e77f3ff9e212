"""The tables of passes and of ops' meanings do not depend on what was imported."""

import subprocess
import sys

from gpuopt.ir.registry import OUR_DIALECTS, find_op
from gpuopt.simulator.meanings import meanings


def test_the_upgrade_pass_needs_no_driver():
    program = """if True:
        import gpuopt
        module = gpuopt.parse("func.func @k() { return }")
        gpuopt.run_pipeline(module, "builtin.module(upgrade-legacy-syntax)")
        print(gpuopt.to_text(module))
    """
    assert "func.func @k()" in subprocess.check_output([sys.executable, "-c", program], text=True)


def test_each_op_with_a_meaning_exists():
    for dialect in OUR_DIALECTS:
        meanings.load(dialect)
    names = {name for name in (*meanings.steps, *meanings.flows) if name.partition(".")[0] in OUR_DIALECTS}
    assert [name for name in names if name not in OUR_DIALECTS and not find_op(name)] == []
    assert meanings.steps.keys().isdisjoint(meanings.flows)
