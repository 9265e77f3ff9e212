"""The passes for OpenMP and OpenACC."""
