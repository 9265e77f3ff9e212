"""One run of gpuopt: flags, files, splitting, expected diagnostics, dumps and batches."""
