"""The vector dialect's attributes."""

from __future__ import annotations

from gpuopt.ir import Enum

COMBINING_KIND = Enum(
    "add mul minui minsi minnumf maxui maxsi maxnumf and or xor maximumf minimumf",
    name="vector.kind",
    words="Kind of combining function for contractions and reductions",
    title="::mlir::vector::CombiningKind",
)
ITERATOR_TYPE = Enum("parallel reduction", name="vector.iterator_type", title="::mlir::vector::IteratorType")

PUNCTUATION_TEXT = {"no_punctuation": "", "newline": "\n", "comma": ", ", "open": "( ", "close": " )"}
PUNCTUATION = Enum(
    " ".join(PUNCTUATION_TEXT),
    name="vector.punctuation",
    words="Punctuation for separating vectors or vector elements",
    title="::mlir::vector::PrintPunctuation",
)
