"""The hlfir dialect's ops, by family."""
