"""A package for each dialect, all of one shape.

`__init__.py` has the `DIALECT`, which lists the rest: `ops`, `types`, `attributes`, `folds` and `patterns`, each a
module or, when long, a package by family; and `checks`, for the dialect's discardable attributes.

Importing this package imports no dialect: `gpuopt.ir.registry` does that on demand.
"""
