"""Passes for CUDA Fortran."""
