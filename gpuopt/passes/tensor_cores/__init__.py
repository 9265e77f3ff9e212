"""The passes that put matrix products on the tensor cores of NVIDIA's and AMD's GPUs, and lower the ops for them."""
