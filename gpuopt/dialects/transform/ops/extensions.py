"""The ops that match or ask through another dialect: dlti, sparse_tensor, pdl, irdl and smt. None can be run."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.transform.interfaces import Matcher, Query
from gpuopt.dialects.transform.ops.control import Enclosing, TopLevel
from gpuopt.dialects.transform.syntax import SIGNATURE, TO_RESULT
from gpuopt.dialects.transform.types import OPS, PARAMS
from gpuopt.ir import (
    NO_TERMINATOR,
    SINGLE_BLOCK,
    SYMBOL_TABLE,
    Attribute,
    Region,
    Result,
    Results,
    SymbolRef,
    Value,
    operand,
    operands,
    optional_operand,
    prop,
    region,
    result,
    results,
)
from gpuopt.ir.properties import ARRAY, SYMBOL_REF


class QueryTarget(Query, name="transform.dlti.query"):
    """What the data layout and target attributes around each op say under these keys."""

    target: Value = operand(OPS)
    keys: Sequence[Attribute] = prop(ARRAY)
    out: Result = result(PARAMS)
    syntax = f"$keys `at` $target {SIGNATURE}"


class MatchSparse(Matcher, name="transform.sparse_tensor.match.sparse_inout"):
    """Fails unless the op takes or gives a sparse tensor."""

    target: Value = operand(OPS)
    out: Result = result(OPS)
    syntax = f"$target attr-dict `:` {TO_RESULT}(type($target), type($out))"


class PDLMatch(Query, name="transform.pdl_match"):
    """The ops that a PDL pattern matches."""

    root: Value = operand(OPS)
    pattern_name: SymbolRef = prop(SYMBOL_REF)
    matched: Result = result(OPS)
    syntax = f"$pattern_name `in` $root {SIGNATURE}"


class WithPDLPatterns(Enclosing, TopLevel, name="transform.with_pdl_patterns", traits=NO_TERMINATOR | SYMBOL_TABLE):
    """Holds PDL patterns, and one transform that may name them."""

    root: Value | None = optional_operand(OPS)
    body: Region = region(1, 1)
    default_dialect = "transform"
    syntax = "($root^ `:` type($root))? attr-dict-with-keyword regions"

    def modifies_payload(self) -> bool:
        return True

    def verify_regions(self) -> None:
        others = [op for op in self.body.entry.ops if op.name != "pdl.pattern"]
        for op in others:
            if not isinstance(op, TopLevel):
                error = self.error("expects only pattern and top-level transform ops in its body")
                raise error.note(op.loc, "offending op")
        if len(others) > 1:
            error = self.error("expects only one non-pattern op in its body")
            raise error.note(others[0].loc, "first non-pattern op").note(others[1].loc, "second non-pattern op")
        if outer := self.enclosing(WithPDLPatterns):
            raise self.error("cannot be nested").note(outer.loc, "parent operation")
        if not others:
            raise self.error("expects at least one non-pattern op")


class IRDLCollectMatching(Query, name="transform.irdl.collect_matching", traits=NO_TERMINATOR | SYMBOL_TABLE):
    """The ops that meet an IRDL definition."""

    root: Value = operand(OPS)
    matched: Result = result(OPS)
    body: Region = region(1, 1)
    syntax = "`in` $root `:` functional-type(operands, results) attr-dict-with-keyword regions"


class ConstrainParams(Query, name="transform.smt.constrain_params", traits=SINGLE_BLOCK):
    """States constraints on parameters, for a solver."""

    params: Sequence[Value] = operands(PARAMS)
    outs: Results = results(PARAMS)
    body: Region = region(1, 1)
    implicit_terminator = "smt.yield"
    syntax = f"`(` $params `)` {SIGNATURE} $body"
