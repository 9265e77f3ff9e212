"""A seeded generator of whole programs, and the check that passes keep what they print.

A long run, which writes a shrunk program for each finding:

    PYTHONPATH=test/unit .venv/bin/python -m generator 2000 --findings /tmp/findings
"""
