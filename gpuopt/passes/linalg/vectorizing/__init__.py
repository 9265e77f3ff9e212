"""Turns ops on tensors and buffers into transfers and ops on vectors.

`entry.vectorize` picks among `generic`, `convolutions` and `layouts`; `children` has the rules that vectorize all that
they find. `space` makes masks for an op's loops, `transfers` reads and writes whole operands, and `extracts` handles
`tensor.extract` in a body.
"""
