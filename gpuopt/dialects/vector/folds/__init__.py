"""The vector dialect's folds."""
