"""Training and evaluation loops, data providers and networks."""
