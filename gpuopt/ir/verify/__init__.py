"""The verifier, and the dominance that it checks."""
