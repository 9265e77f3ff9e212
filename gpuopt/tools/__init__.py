"""The other commands, and what all commands share: flags, files and messages."""
