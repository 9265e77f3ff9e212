"""The smt dialect: formulas and the commands of a solver. They are read, checked and printed."""

from gpuopt.ir import Dialect

DIALECT = Dialect("smt", __name__, ops=["ops.logic", "ops.theories"], types=["types"], attributes=["attributes"])

__getattr__ = DIALECT.member
