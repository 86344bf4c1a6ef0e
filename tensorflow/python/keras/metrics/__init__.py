"""Measures of a model that accumulate over batches."""

from tensorflow.python.keras import public_names

__getattr__ = public_names.getter(__name__, "tensorflow.keras.metrics")
