"""The tables of passes and of ops' meanings do not depend on what was imported."""

import subprocess
import sys

from gpuopt.simulator import ops
from gpuopt.simulator.meanings import Meanings


def test_the_upgrade_pass_needs_no_driver():
    program = """if True:
        import gpuopt
        module = gpuopt.parse("func.func @k() { return }")
        gpuopt.run_pipeline(module, "builtin.module(upgrade-legacy-syntax)")
        print(gpuopt.to_text(module))
    """
    assert "func.func @k()" in subprocess.check_output([sys.executable, "-c", program], text=True)


def test_each_op_has_one_meaning():
    tables = [getattr(module, "meanings", Meanings()) for module in vars(ops).values()]
    assert sorted([name for table in tables for name in table]) == sorted(ops.MEANINGS)
