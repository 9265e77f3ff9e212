"""Exact reasoning about integers that are related linearly: the bounds of indices, and the dependences of loops.

`linear`, `omega` and `systems` are the solver, and know nothing of the IR. `facts` turns values into constraints,
`bounds` asks about one value, and `dependences` about two memory accesses.
"""
