"""The builtin types and attributes, and the data layout."""
