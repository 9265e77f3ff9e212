"""The fir dialect's ops, by family."""
