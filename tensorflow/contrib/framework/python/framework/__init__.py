"""Helpers for checkpoints, graphs and tensors."""
