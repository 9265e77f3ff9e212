"""What passes may ask of an op that they do not know, and what the ops of one such kind share."""
