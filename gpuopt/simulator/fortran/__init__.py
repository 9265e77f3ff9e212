"""What the simulator needs for CUDA Fortran: its arguments, its descriptors, its output and its words for faults."""
