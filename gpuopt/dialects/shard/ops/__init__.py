"""The shard dialect's ops, by family."""
