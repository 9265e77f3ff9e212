"""The amx dialect: the matrix tiles of Intel's processors."""

from typing import TYPE_CHECKING

from gpuopt.ir import Dialect

DIALECT = Dialect("amx", __name__, ops=["ops"], types=["types"])

if TYPE_CHECKING:
    from gpuopt.dialects.amx.ops import (
        TileLoad as TileLoad,
        TileMulF as TileMulF,
        TileMulI as TileMulI,
        TileStore as TileStore,
        TileZero as TileZero,
    )
    from gpuopt.dialects.amx.types import TileType as TileType
else:
    __getattr__ = DIALECT.member
