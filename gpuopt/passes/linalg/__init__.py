"""Passes that transform and lower linalg ops. Each is built of functions on one op, which schedules can call too."""
