"""The kinds of token, by number. The grammar's keywords are numbered after these, in its tables."""

NAMED = "END", "ERROR", "BARE_ID", "PERCENT_ID", "CARET_ID", "HASH_ID", "BANG_ID", "AT_ID", "STRING", "INTEGER", "FLOAT"
END, ERROR, BARE_ID, PERCENT_ID, CARET_ID, HASH_ID, BANG_ID, AT_ID, STRING, INTEGER, FLOAT = range(len(NAMED))
# These are looked for only where the grammar has a use for them.
CONTEXTUAL = "DIMENSIONS", "INTEGER_TYPE"
DIMENSIONS, INTEGER_TYPE = range(len(NAMED), len(NAMED) + len(CONTEXTUAL))
PUNCTUATION = "<", "(", "[", "{", "-", ">", ")", "]", "}", "+", "*", "=", ":", ",", "?", "|", "/"
LONG_PUNCTUATION = "->", "::", "...", "{-#", "#-}"

KINDS = NAMED + CONTEXTUAL + PUNCTUATION + LONG_PUNCTUATION
LESS, LEFT_PAREN, LEFT_BRACE, MINUS, RIGHT_PAREN, COMMA = map(KINDS.index, "<({-),")
ARROW, DOUBLE_COLON, ELLIPSIS, METADATA_START, METADATA_END = map(KINDS.index, LONG_PUNCTUATION)
# The kind of each ASCII character that is a token by itself; ERROR for the rest.
KIND_OF_CHARACTER = [KINDS.index(chr(code)) if chr(code) in PUNCTUATION else ERROR for code in range(128)]
