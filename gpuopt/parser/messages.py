"""Syntax errors in a user's words: mlir-opt's, by the place in the grammar where reading stopped."""

from __future__ import annotations

from gpuopt.ir.diagnostics import CompileError
from gpuopt.parser.lexer import Lexer

# An error stands at the end of the last good token, or with this prefix at the bad one.
_HERE = "@"
_ELEMENT_TYPE = 3  # its position in the rule of a shaped type, after the name, `<` and the dimensions

# By rule, and the position in it or the symbol that is expected.
_IN_RULE: dict[tuple[str, int | str], str] = {
    ("result_names", "'='"): "expected '=' after SSA name",
    ("result_name", "INTEGER"): "expected integer number of results",
    ("generic_op", "'('"): "expected '(' to start operand list",
    ("generic_op", "')'"): "expected ')' to end operand list",
    ("generic_op", "':'"): "expected ':' followed by operation type",
    ("properties", "'>'"): "expected '>' to close properties",
    ("regions", "')'"): "expected ')' to end region list",
    ("block_label", "':'"): "expected ':' after block name",
    ("block_argument", "':'"): "expected ':' and type for SSA operand",
    ("function_type", "'->'"): "expected '->' in function type",
    ("dictionary", "'}'"): "expected '}' in attribute dictionary",
    ("array", "']'"): "expected ',' or ']'",
    ("elements", 1): "@expected element literal of primitive type",
    ("elements", 2): "expected ']'",
    ("attribute_alias_definition", 1): "expected '=' in attribute alias definition",
    ("type_alias_definition", 1): "expected '=' in type alias definition",
    ("symbol_path", "AT_ID"): "@expected nested symbol reference identifier",
    ("number", 1): "expected constant integer or floating point value",
    ("dense_array", 1): "expected '<' after 'array'",
    ("dense_array", 3): "expected ':' after dense array type",
    ("dense_array", 5): "expected '>' to close an array attribute",
    ("dense_array", "list{scalar}"): "@expected integer literal",
    ("dense", 1): "expected '<' after 'dense'",
    ("sparse", 1): "Expected '<' after 'sparse'",
    ("dense_resource", 1): "expected '<' after 'dense_resource'",
    ("dense_resource", 2): "@expected identifier key for 'resource' entry",
    ("element", "','"): "expected ',' between complex elements",
    ("element", "')'"): "expected ')' after complex elements",
    ("element", "scalar"): "@expected element literal of primitive type",
    ("strided_layout", 1): "expected '<' after 'strided'",
    ("strided_layout", "']'"): "@expected a 64-bit signed integer or '?'",
    ("strided_layout", 5): "expected ','",
    ("strided_layout", 6): "expected 'offset' after comma",
    ("strided_layout", 7): "expected ':' after 'offset'",
    ("extent", 1): "@expected a 64-bit signed integer or '?'",
    ("distinct", 1): "expected '[' after 'distinct'",
    ("distinct", 2): "expected distinct ID",
    ("distinct", 3): "expected ']' to close distinct ID",
    ("distinct", 4): "expected '<' after distinct ID",
    ("distinct", 5): "expected attribute value",
    ("distinct", 6): "expected '>' to close distinct attribute",
    ("affine_map", 1): "expected '<' in affine map",
    ("affine_map", 3): "expected '->' or ':'",
    ("bare_affine_map", 1): "expected '->' or ':'",
    ("affine_map", 4): "expected '(' in affine map range",
    ("affine_map", 6): "expected ')' in affine map range",
    ("affine_map", 7): "expected '>' in affine map",
    ("affine_set", 1): "expected '<' in integer set",
    ("affine_set", 3): "expected '->' or ':'",
    ("affine_set", 4): "expected '(' in integer set constraint list",
    ("affine_set", 6): "expected ')' in integer set constraint list",
    ("affine_set", 7): "expected '>' in integer set",
    ("variables", "')'"): "expected ')' in dimensional identifier list",
    ("variables", "']'"): "expected ']' in symbol list",
    ("constraint", 1): "@expected '== affine-expr' or '>= affine-expr' at end of affine constraint",
    ("constraint", 2): "@expected '== affine-expr' or '>= affine-expr' at end of affine constraint",
    ("affine_sum", 2): "@missing right operand of binary operator",
    ("affine_product", 2): "@missing right operand of binary operator",
    ("affine_atom", "affine_atom"): "@expected affine expression",
    ("successors", 1): "expected list element",
    ("trailing_location", "'('"): "expected '(' in location",
    ("trailing_location", "')'"): "expected ')' in location",
    ("location_attribute", "'('"): "expected '(' in inline location",
    ("location_attribute", "')'"): "expected ')' in inline location",
    ("location", "')'"): "expected ')' after child location of NameLoc",
    ("location", 2): "expected integer line number in FileLineColRange",
    ("location", 4): "expected integer column number in FileLineColRange",
    ("location", 6): "expected either integer or `:` post `to` in FileLineColRange",
    ("callsite_location", "'('"): "expected '(' in callsite location",
    ("callsite_location", "'at'"): "expected 'at' in callsite location",
    ("callsite_location", "')'"): "expected ')' in callsite location",
    ("fused_location", "'>'"): "expected '>' after fused location metadata",
    ("fused_location", "'['"): "expected '[' in fused location",
    ("fused_location", "']'"): "expected ']' in fused location",
    ("memref_type", "list{attribute}"): "expected list element",
    ("memref_type", "'>'"): "expected ',' or '>' in memref type",
    **{
        (f"{name}_type", bracket): f"expected {bracket} in {name} type"
        for name in ("complex", "tuple", "vector", "tensor")
        for bracket in ("'<'", "'>'")
    },
    ("memref_type", "'<'"): "expected '<' in memref type",
}

# By the symbol that is expected, wherever that is.
_FOR_SYMBOL = {
    "type": "expected non-function type",
    "plain_type": "expected non-function type",
    "function_type": "expected '('",
    "attribute": "expected attribute value",
    "literal": "expected attribute value",
    "dictionary": "expected '{' in attribute dictionary",
    "entry": "expected attribute name",
    "use": "expected SSA operand",
    "block_argument": "expected SSA operand",
    "result_name": "expected valid ssa identifier",
    "successor": "expected block name",
    "region": "expected '{' to begin a region",
    "operation": "expected operation name in quotes",
    "located_op": "expected operation name in quotes",
    "elements": "@expected element literal of primitive type",
    "scalar": "@expected integer literal",
    "extent": "@expected a 64-bit signed integer or '?'",
    "variables": "expected '(' in dimensional identifier list",
    "variable": "expected bare identifier",
    "affine_sum": "@expected affine expression",
    "constraint": "@expected affine expression",
    "location": "expected location instance",
    "section": "@expected identifier key in file metadata dictionary",
    "resource_group": "@expected identifier key for 'resource' entry",
    "resource": "@expected identifier key for 'resource' entry",
    "resource_value": "@expected a string, 'true' or 'false' as the resource's value",
    "INTEGER": "expected integer value",
}


def _bad_dimension(p: Lexer) -> str:
    if p.advance() == "[":
        if p.kind != "INTEGER":
            return "@invalid dimension"
        p.advance()
        if not p.accept("]"):
            return "missing ']' closing scalable dimension"
    return "expected 'x' in dimension list"


def _message(p: Lexer, expected: list[tuple[str, int, str]]) -> str:
    symbols = [
        symbol.removeprefix("list{").removesuffix("}") if symbol[0] != "'" else symbol for *_, symbol in expected
    ]
    rule, position, _ = expected[0]
    begins_dimension = p.kind in ("INTEGER", "?", "*") or (p.kind, rule) == ("[", "vector_type")
    if "type" in symbols and position == _ELEMENT_TYPE and begins_dimension:
        return _bad_dimension(p)
    if symbols[0] in ("affine_sum", "constraint") and p.token in ("+", "*", "mod", "floordiv", "ceildiv"):
        return "@missing left operand of binary operator"
    if (rule, p.token) == ("affine_atom", ")") and "affine_sum" in symbols:
        return "@no expression inside parentheses"
    if (rule, symbols[0]) == ("memref_type", "attribute") and p.token != ">":
        return _FOR_SYMBOL["attribute"]
    for rule, position, symbol in expected:
        if symbol != "location" and (found := _IN_RULE.get((rule, symbol)) or _IN_RULE.get((rule, position))):
            return found
    for symbol in symbols:
        if symbol in _FOR_SYMBOL:
            return _FOR_SYMBOL[symbol]
    return "expected " + (" or ".join(sorted({each for each in symbols if each[0] == "'"})) or "something else here")


def syntax_error(p: Lexer, expected: list[tuple[str, int, str]]) -> CompileError:
    message = _message(p, expected)
    return p.plain_error(message[1:]) if message.startswith(_HERE) else p.wrong_token(message)
