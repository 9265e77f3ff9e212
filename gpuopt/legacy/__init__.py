"""The syntax of May 2019, in which `gpu.launch_func` was introduced.

Such a file is read into today's IR, but for the launch, the LLVM types and function references,
which have stand-ins in `ir.py`. It is printed back as it was spelled, unless it is upgraded.
"""
