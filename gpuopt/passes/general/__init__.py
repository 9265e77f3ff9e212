"""Passes that know no particular dialect."""
