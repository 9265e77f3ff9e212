"""Passes that simplify how buffers are made, viewed and indexed."""
