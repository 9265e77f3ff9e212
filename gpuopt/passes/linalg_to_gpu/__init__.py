"""From linalg to host code and kernels. `pipeline.py` has the steps in their order."""
