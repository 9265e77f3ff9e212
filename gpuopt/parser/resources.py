"""The grammar's action for a file's `{-# ... #-}` section, which holds the bytes of its resources."""

from __future__ import annotations

from binascii import a2b_hex

from gpuopt.ir.builtin.elements import Resource
from gpuopt.ir.registry import UPSTREAM_DIALECTS
from gpuopt.parser.attributes import Scalar
from gpuopt.parser.machine import Machine

_Groups = list[tuple[Scalar, list[tuple[Scalar, Scalar]]]]


def hex_bytes(token: str) -> bytes | None:
    try:
        return a2b_hex(token[3:-1]) if token.startswith('"0x') else None
    except ValueError:
        return None


def file_metadata(p: Machine, sections: list[tuple[Scalar, _Groups]]) -> None:
    for section, groups in sections:
        if section.name not in ("dialect_resources", "external_resources"):
            raise p.plain_error(f"unknown key '{section.name}' in file metadata dictionary", section.pos)
        for group, entries in groups:
            if section.name == "external_resources":
                p.external_resources.setdefault(group.name, {}).update(
                    {key.name: value.token for key, value in entries}
                )
            elif group.name not in UPSTREAM_DIALECTS:
                raise p.plain_error(f"dialect '{group.name}' is unknown", group.pos)
            elif group.name != "builtin":
                raise p.plain_error(f"unexpected 'resource' section for dialect '{group.name}'", group.pos)
            else:
                for key, value in entries:
                    _fill(p, p.resources.setdefault(key.name, Resource(key.name)), value)
                entries.clear()  # the parser's stack would keep their text


def _fill(p: Machine, resource: Resource, value: Scalar) -> None:
    data, blob = hex_bytes(value.token), f"expected hex string blob for key '{resource.name}'"
    if data is None:
        raise p.plain_error(blob, value.pos)
    if len(data) < 4:
        raise p.plain_error(f"{blob} to encode alignment in first 4 bytes", value.pos)
    resource.alignment, resource.data = int.from_bytes(data[:4], "little"), data[4:]
    if resource.alignment.bit_count() > 1:
        power = f"but got non-power-of-2 value: {resource.alignment}"
        raise p.plain_error(f"{blob} to encode alignment in first 4 bytes, {power}", value.pos)
