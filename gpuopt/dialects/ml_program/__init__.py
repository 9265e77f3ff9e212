"""The globals of the ml_program dialect, in which an exported model keeps its state. Its other ops pass through."""

from typing import TYPE_CHECKING

from gpuopt.ir import Dialect

DIALECT = Dialect("ml_program", __name__, ops=["ops"], partial=True)

if TYPE_CHECKING:
    from gpuopt.dialects.ml_program.ops import (
        Global as Global,
        GlobalAccess as GlobalAccess,
        GlobalLoad as GlobalLoad,
        GlobalLoadConst as GlobalLoadConst,
        GlobalStore as GlobalStore,
    )
else:
    __getattr__ = DIALECT.member
