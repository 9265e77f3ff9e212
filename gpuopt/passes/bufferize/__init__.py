"""From tensors to buffers, and the passes that place and free buffers."""
