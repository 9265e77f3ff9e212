"""The irdl dialect's types."""

from __future__ import annotations

from gpuopt.ir import DialectType
from gpuopt.ir.constraints import exactly


class AttributeType(DialectType, name="irdl.attribute"):
    """Of a constraint on a type or an attribute."""


class RegionType(DialectType, name="irdl.region"):
    """Of a constraint on a region."""


CONSTRAINT = exactly(AttributeType(), "IRDL handle to an `mlir::Attribute`")
REGION_CONSTRAINT = exactly(RegionType(), "IRDL handle to a region definition")
