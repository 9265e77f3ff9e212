"""The grammar's actions for affine expressions, maps and sets."""

from __future__ import annotations

from gpuopt.ir.builtin.affine import AFFINE_OPERATORS, AffineConstant, AffineExpr, AffineMap, IntegerSet
from gpuopt.ir.syntax import Use
from gpuopt.parser.affine_scope import AffineScope
from gpuopt.parser.attributes import Scalar
from gpuopt.parser.machine import MAX_NESTING, Machine

Constraint = tuple[AffineExpr, bool]


def variables(p: Machine, dims: list[Scalar], symbols: list[Scalar] | None = None) -> AffineScope:
    scope = p.affine_scope = AffineScope(of_operands=False)
    for position, key in enumerate(dims + (symbols or [])):
        name, pos = key.token, key.pos
        if name in scope.names:
            raise p.plain_error(f"redefinition of identifier '{name}'", pos)
        scope.declare(Use(name, pos), is_symbol=position >= len(dims))
    return scope


def affine_map(p: Machine, scope: AffineScope, results: list[AffineExpr]) -> AffineMap:
    return AffineMap(len(scope.dims), len(scope.symbols), tuple(results))


def affine_set(p: Machine, scope: AffineScope, constraints: list[Constraint]) -> IntegerSet:
    exprs, equalities = zip(*(constraints or [(AffineConstant(0), True)]), strict=True)
    return IntegerSet(len(scope.dims), len(scope.symbols), exprs, equalities)


def at_least(p: Machine, lhs: AffineExpr, rhs: AffineExpr) -> Constraint:
    return lhs - rhs, False


def at_most(p: Machine, lhs: AffineExpr, rhs: AffineExpr) -> Constraint:
    return rhs - lhs, False


def equal_to(p: Machine, lhs: AffineExpr, rhs: AffineExpr) -> Constraint:
    return lhs - rhs, True


def _binary(p: Machine, kind: str, lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr:
    if kind != "+" and not rhs.is_symbolic and not (kind == "*" and lhs.is_symbolic):
        operand = "at least one of the multiply operands" if kind == "*" else f"right operand of {kind}"
        raise p.plain_error(f"non-affine expression: {operand} has to be either a constant or symbolic", p.start_of(1))
    expr = AFFINE_OPERATORS[kind](lhs, rhs)
    if expr.tree_height > MAX_NESTING:
        raise p.too_deep("affine expressions")
    return expr


def affine_add(p: Machine, lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr:
    return _binary(p, "+", lhs, rhs)


def affine_subtract(p: Machine, lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr:
    return _binary(p, "+", lhs, -rhs)


def affine_product(p: Machine, lhs: AffineExpr, operator: str, rhs: AffineExpr) -> AffineExpr:
    return _binary(p, operator, lhs, rhs)


def affine_negate(p: Machine, operand: AffineExpr) -> AffineExpr:
    return -operand


def affine_dim_operand(p: Machine, use: Use) -> AffineExpr:
    return _operand(p, use, is_symbol=False)


def affine_symbol_operand(p: Machine, use: Use) -> AffineExpr:
    return _operand(p, use, is_symbol=True)


def affine_constant(p: Machine, token: str) -> AffineExpr:
    value = p.integer_value(token, p.start_of(0))
    if value >> 63:
        raise p.plain_error("constant too large for index", p.start_of(0))
    return AffineConstant(value)


def affine_variable(p: Machine, name: str) -> AffineExpr:
    assert p.affine_scope
    if name not in p.affine_scope.names:
        raise p.plain_error("use of undeclared identifier", p.start_of(0))
    return p.affine_scope.names[name]


def _operand(p: Machine, use: Use, is_symbol: bool) -> AffineExpr:
    assert p.affine_scope
    if not p.affine_scope.of_operands:
        raise p.plain_error("unexpected ssa identifier", use.pos)
    return p.affine_scope.declare(use, is_symbol)
