"""MLIR's bytecode: `reader` turns it into IR, and `writer` IR into it. A run that meets none imports neither."""

MAGIC = b"ML\xefR"
NEWEST_VERSION = 6
