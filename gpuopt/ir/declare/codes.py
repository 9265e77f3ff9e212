"""What an instruction of an op's syntax does, by number."""

_KINDS = (
    "literal",
    "space",
    "field",
    "qualified",
    "type",
    "attr-dict",
    "functional-type",
    "custom",
    "ref",
    "group",
    "oilist",
)
CODES = {kind: code for code, kind in enumerate(_KINDS)}
LITERAL, SPACE, FIELD, QUALIFIED, TYPE, ATTR_DICT, FUNCTIONAL_TYPE, CUSTOM, REF, GROUP, CLAUSES = range(len(_KINDS))
# A field that is a property; and one that is a flag, which has no text: the group that it is in says that it is set.
PROPERTY, FLAG_FIELD = range(len(_KINDS), len(_KINDS) + 2)
