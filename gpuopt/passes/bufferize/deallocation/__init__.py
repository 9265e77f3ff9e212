"""The passes that free buffers: they insert `bufferization.dealloc`, simplify it, and lower it."""
