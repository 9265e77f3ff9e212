"""The fir dialect's types, by family."""
