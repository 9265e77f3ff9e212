"""The grammar's actions for affine expressions, maps and sets."""

from __future__ import annotations

from gpuopt.ir.builtin.affine import (
    AFFINE_OPERATORS,
    AffineConstant,
    AffineDim,
    AffineExpr,
    AffineMap,
    AffineSymbol,
    IntegerSet,
)
from gpuopt.ir.syntax import Use
from gpuopt.parser.attributes import Key
from gpuopt.parser.driver import ACTIONS, MAX_NESTING, Driver, action

Constraint = tuple[AffineExpr, bool]


class AffineScope:
    """The names that an expression may use: declared ones, or SSA values as they turn up."""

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


@action
def variables(p: Driver, dims: list[Key], symbols: list[Key] | None = None) -> AffineScope:
    scope = p.affine_scope = AffineScope(of_operands=False)
    for position, (name, pos) in enumerate(dims + (symbols or [])):
        if name in scope.names:
            raise p.plain_error(f"redefinition of identifier '{name}'", pos)
        scope.declare(Use(name, pos), is_symbol=position >= len(dims))
    return scope


@action
def affine_map(p: Driver, scope: AffineScope, results: list[AffineExpr]) -> AffineMap:
    return AffineMap(len(scope.dims), len(scope.symbols), tuple(results))


@action
def affine_set(p: Driver, scope: AffineScope, constraints: list[Constraint]) -> IntegerSet:
    exprs, equalities = zip(*(constraints or [(AffineConstant(0), True)]), strict=True)
    return IntegerSet(len(scope.dims), len(scope.symbols), exprs, equalities)


@action
def at_least(p: Driver, lhs: AffineExpr, rhs: AffineExpr) -> Constraint:
    return lhs - rhs, False


@action
def at_most(p: Driver, lhs: AffineExpr, rhs: AffineExpr) -> Constraint:
    return rhs - lhs, False


@action
def equal_to(p: Driver, lhs: AffineExpr, rhs: AffineExpr) -> Constraint:
    return lhs - rhs, True


def _binary(p: Driver, kind: str, lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr:
    if kind != "+" and not rhs.is_symbolic and not (kind == "*" and lhs.is_symbolic):
        operand = "at least one of the multiply operands" if kind == "*" else f"right operand of {kind}"
        raise p.plain_error(f"non-affine expression: {operand} has to be either a constant or symbolic", p.spans[1])
    expr = AFFINE_OPERATORS[kind](lhs, rhs)
    if expr.depth > MAX_NESTING:
        raise p.too_deep("affine expressions")
    return expr


ACTIONS.update(
    affine_add=lambda p, lhs, rhs: _binary(p, "+", lhs, rhs),
    affine_subtract=lambda p, lhs, rhs: _binary(p, "+", lhs, -rhs),
    affine_multiply=lambda p, lhs, rhs: _binary(p, "*", lhs, rhs),
    affine_floordiv=lambda p, lhs, rhs: _binary(p, "floordiv", lhs, rhs),
    affine_ceildiv=lambda p, lhs, rhs: _binary(p, "ceildiv", lhs, rhs),
    affine_mod=lambda p, lhs, rhs: _binary(p, "mod", lhs, rhs),
    affine_negate=lambda p, operand: -operand,
    affine_dim_operand=lambda p, use: _operand(p, use, is_symbol=False),
    affine_symbol_operand=lambda p, use: _operand(p, use, is_symbol=True),
)


@action
def affine_constant(p: Driver, token: str) -> AffineExpr:
    value = p.integer_value(token, p.spans[0])
    if value >> 63:
        raise p.plain_error("constant too large for index", p.spans[0])
    return AffineConstant(value)


@action
def affine_variable(p: Driver, name: str) -> AffineExpr:
    assert p.affine_scope
    if name not in p.affine_scope.names:
        raise p.plain_error("use of undeclared identifier", p.spans[0])
    return p.affine_scope.names[name]


def _operand(p: Driver, use: Use, is_symbol: bool) -> AffineExpr:
    assert p.affine_scope
    if not p.affine_scope.of_operands:
        raise p.plain_error("unexpected ssa identifier", use.pos)
    return p.affine_scope.declare(use, is_symbol)
