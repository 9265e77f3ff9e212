"""The names that an affine expression may use."""

from __future__ import annotations

from gpuopt.ir.builtin.affine import AffineDim, AffineExpr, AffineSymbol
from gpuopt.ir.syntax import Use


class AffineScope:
    """Declared ones, or SSA values as they turn up."""

    def __init__(self, of_operands: bool) -> None:
        self.of_operands = of_operands
        self.names: dict[str, AffineExpr] = {}
        self.dims: list[Use] = []
        self.symbols: list[Use] = []

    def declare(self, use: Use, is_symbol: bool) -> AffineExpr:
        if use.name not in self.names:
            among = self.symbols if is_symbol else self.dims
            self.names[use.name] = (AffineSymbol if is_symbol else AffineDim)(len(among))
            among.append(use)
        return self.names[use.name]
