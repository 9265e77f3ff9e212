"""The rocdl dialect's ops, by family."""
