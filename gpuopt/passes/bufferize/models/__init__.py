"""How the ops of each dialect are bufferized. A module is imported when an op of its dialect is met."""
