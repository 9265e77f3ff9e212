"""A module or package for each dialect: its ops, their syntax and checks, and its rules.

Importing this package imports no dialect: `gpuopt.ir.registry` does that on demand.
"""
