"""The passes on affine and scf loops. Each transformation is also a function of one loop."""
