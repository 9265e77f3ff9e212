"""The ops of the shard dialect, by family."""
