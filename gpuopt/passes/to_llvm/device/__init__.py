"""Lowers the code in a `gpu.module`. One lowering serves all platforms; each of those is a table in its module."""
