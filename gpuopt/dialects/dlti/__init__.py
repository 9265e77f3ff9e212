"""The dlti dialect: attributes that describe a target's data layout and devices."""

from typing import TYPE_CHECKING

from gpuopt.ir import Dialect

DIALECT = Dialect("dlti", __name__, attributes=["attributes"], verify_attribute="checks.verify_attribute")

if TYPE_CHECKING:
    from gpuopt.dialects.dlti.attributes import DataLayoutSpec as DataLayoutSpec
else:
    __getattr__ = DIALECT.member
