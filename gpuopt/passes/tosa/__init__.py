"""The passes that lower the tosa dialect to linalg, tensor, arith and scf."""
