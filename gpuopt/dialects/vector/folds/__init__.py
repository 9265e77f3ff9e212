"""The vector dialect's folds, by family."""
