"""What the ops of each dialect say about the bounds of their results and of their regions' arguments."""
