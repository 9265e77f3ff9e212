"""Passes that rewrite arith, math and complex ops into simpler ones, or into calls."""
