"""The fir dialect's types."""
