"""Benchmarks. They also run on TensorFlow 1.14, so they keep to Python 3.7."""
