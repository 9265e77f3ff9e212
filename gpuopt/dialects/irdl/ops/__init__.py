"""The irdl dialect's ops, by family."""
