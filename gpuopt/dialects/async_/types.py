"""The async dialect's types."""

from __future__ import annotations

from gpuopt.ir import DialectType, Type, parameter
from gpuopt.ir.declare.parameters import TYPE


class TokenType(DialectType, name="async.token"):
    """Stands for the completion of a region."""


class ValueType(DialectType, name="async.value"):
    """A value that will be ready later."""

    payload: Type = parameter(TYPE)
    syntax = "`<` $payload `>`"
