"""How a dialect, an op, a type or an attribute is declared."""
