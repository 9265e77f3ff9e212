"""The xegpu dialect's ops, by family."""
